"""FindWho (Liu and Xu, Beihang University): short clips of real conversations."""
