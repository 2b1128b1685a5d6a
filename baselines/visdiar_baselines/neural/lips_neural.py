"""Speech from lip motion and LR-ASD's evidence together. Ours.

Their log odds are added, and the decoder of `lips` makes turns of the sum.
"""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from visdiar import Floats, Recording

from ..features.lip_motion import STEP
from ..features.sound import room_cues
from ..inference.odds import probability
from ..inference.windows import middles
from ..lips import Lips
from .logits import speech_odds
from .lr_asd import Listening, Pretrained

LIPS = 2.0
"""The weight of lip activity, beside 1 for each of the network's two heads."""
SCALE = 4.0
"""The sum at which a step's evidence is about half of the strongest."""


class LipsNeural(Pretrained, Lips):
    """Lip motion and a pretrained network together; needs no training."""

    suits: ClassVar = {"speech": 60}
    disclosures: ClassVar = {
        **Lips.disclosures,
        "findwho": "Its cues were chosen while seeing a prototype's scores on ten of these clips, "
        "and its training rule was developed on them.",
    }

    threshold: Annotated[float, Field(ge=0, le=1)] = 0.48
    """The combined evidence, from 0 to 1, above which a step speaks for speech."""
    overlap: Annotated[float, Field(ge=0, le=1)] = 0.35
    """The evidence that a person loses while another leads, so that a smile is not speech."""

    def activity(self, recording: Recording) -> Floats:
        times, lips = middles(recording.edges(1 / STEP)), super().activity(recording)
        lips, seen = lips.clip(0.02, 0.98), speech_odds(recording, self.weights, "visual", times)
        # The second head stays high for seconds after speech. It may deny speech freely, but it
        # confirms only as much as the visual head sees at that moment.
        context = np.minimum(self._context(recording, times), seen.clip(0))
        cues = LIPS * np.log(lips / (1 - lips)), seen, context
        evidence = probability(np.nansum(cues, axis=0) / SCALE)
        return np.where(np.isnan(cues).all(axis=0), np.nan, evidence)

    def _context(self, recording: Recording, times: Floats) -> Floats:
        """The evidence of the audio-visual head, which unlike the other weighs several seconds."""
        return speech_odds(recording, self.weights, "deaf", times)


class LipsNeuralAv(Listening, LipsNeural):
    """`lips-neural` that also matches each face with the sound."""

    suits: ClassVar = {"speech": 65}

    def _context(self, recording: Recording, times: Floats) -> Floats:
        deaf = super()._context(recording, times)
        if not recording.audio:
            return deaf
        heard = speech_odds(recording, self.weights, recording.audio, times)
        return np.where(np.isnan(room_cues(recording, times)[:, :1]), deaf, heard)
