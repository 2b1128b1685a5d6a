"""AVA-ActiveSpeaker (Roth et al. 2020): face tracks in films, labelled frame by frame."""
