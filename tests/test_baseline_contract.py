"""One contract for every registered system, the same that `bench check` holds entrants to."""

from dataclasses import replace

import pytest

import visdiar
from visdiar import registry
from visdiar.running import check, configure


def shortened(protocol, seconds):
    def cut(examples):
        return tuple(replace(e, recording=replace(e.recording, end=seconds)) for e in examples[:2])

    fold = protocol.folds[0]
    return replace(protocol, folds=(replace(fold, train=cut(fold.train), test=cut(fold.test)),))


@pytest.mark.parametrize("name", registry.names("system"))
def test_it_keeps_the_contract(name):
    demo = visdiar.load_protocol("demo/meeting")
    # A network on every face of six whole meetings would take minutes.
    protocol = shortened(demo, 12.0) if configure(name).needs_faces else demo
    try:
        findings = check(name, protocol, cuts=2, jobs=1)
    except visdiar.MissingData as error:
        pytest.skip(str(error))
    assert len(findings) >= 3 and [each for each in findings if each.breach] == []
