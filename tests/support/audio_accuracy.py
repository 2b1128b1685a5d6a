"""How well the audio systems do on AMI's real clips, and on conversations composed from them."""

import numpy as np

from composed_speech import headset_example, room_example, solo_stretches
from visdiar import Settings, Turns, load_protocol, samples
from visdiar.running import ready
from visdiar.scoring import rates, tally_recording
from visdiar_baselines.audio.audio1 import Audio1
from visdiar_baselines.audio.audio4 import Audio4


def pooled(references, outputs, named=False):
    pairs = zip(references, outputs, strict=True)
    return rates(tally_recording(*pair, None, Settings(), named=named) for pair in pairs)


def one_label(turns):
    return turns.renamed(dict.fromkeys(turns.people, "speech"))


def audio1_on_clips(clips, prefix=""):
    """Detection F, DER, and the DER of one label on the same detected speech."""
    protocol = load_protocol(clips)
    examples = [each for each in protocol.tests if each.id.startswith(prefix)]
    recordings = ready(protocol, [each.recording for each in examples])
    return _audio1([each.reference for each in examples], recordings)


def audio1_on_composed(clips, folder, seeds):
    """The same, on five minutes for each seed of the four people with the most solo speech."""
    voices = dict(list(solo_stretches(clips).items())[:4])
    examples = [room_example(folder, voices, 300, seed) for seed in seeds]
    return _audio1([each.reference for each in examples], [each.recording for each in examples])


def _audio1(references, recordings):
    outputs = [Audio1().predict(each) for each in recordings]
    detected = list(map(one_label, outputs))
    return {
        "detection": pooled(map(one_label, references), detected)["f"],
        "der": pooled(references, outputs)["der"],
        "one label": pooled(references, detected)["der"],
    }


def audio4_on_simulated(clips, folder, seconds):
    """F by name of `audio4` and of an energy threshold, on four people who are not trained on."""
    voices = list(solo_stretches(clips).items())
    train = [headset_example(folder, dict(voices[4:8]), seconds, seed) for seed in (100, 101)]
    test = [headset_example(folder, dict(voices[:4]), seconds, seed) for seed in (102, 103)]
    system = Audio4()
    system.fit(train)

    def f(examples, outputs):
        return pooled([each.reference for each in examples], outputs, named=True)["f"]

    # The rival gets the threshold that is best on the test recordings themselves.
    energies = [_energies(each.recording) for each in test]
    rival = max(
        f(
            test,
            [Turns.from_mask(edges, level > threshold, names) for edges, level, names in energies],
        )
        for threshold in range(-40, 0)
    )
    return {"audio4": f(test, [system.predict(each.recording) for each in test]), "energy": rival}


def _energies(recording):
    """Each channel's energy over one second, ten times a second, in dB below its own peak."""
    power = [(samples(each.headset).reshape(-1, 1600) ** 2).mean(1) for each in recording.people]
    level = 10 * np.log10([np.convolve(each, np.ones(10), "same") for each in power]).T
    return recording.edges(10), level - np.percentile(level, 99, axis=0), recording.names
