"""A corpus without media, and stored results on it whose errors are known."""

import numpy as np
import tomli_w

import visdiar
from visdiar import Store, Turns
from visdiar.formats import write_turns
from visdiar.report import compare, write_comparison, write_site
from visdiar.results.entry import Whereabouts
from visdiar.results.result import Cost, Method
from visdiar.running import evaluate


def conversation(seconds, seed=0, turn=3.0, people=("Ana", "Ben")):
    """People take turns of about `turn` seconds, with a pause after each."""
    edges = np.cumsum(np.random.default_rng(seed).uniform(0.5, 1.5, round(seconds / turn)))
    edges = np.append(0, edges * seconds / edges[-1]).round(2)
    who = np.arange(len(edges) - 1) % len(people)
    return Turns.from_arrays(edges[:-1], (edges[:-1] + 0.8 * np.diff(edges)).round(2), who, people)


def shortened(turns, share):
    """The turns without the last `share` of each, which is then their DER."""
    ends = turns.ends - share * (turns.ends - turns.starts)
    return Turns.from_arrays(turns.starts, ends, turns.who, turns.people)


def write_corpus(folder, references=None, meetings=10, seconds=120, **keys):
    references = references or {f"m{i}": conversation(seconds, i) for i in range(meetings)}
    recordings = []
    for i, (id, turns) in enumerate(references.items()):
        write_turns(folder / f"{i}.rttm", {id: turns})
        recordings.append(
            {
                "id": id,
                "reference": f"{i}.rttm",
                "scored": [[0.0, float(seconds)]],
                "group": f"g{i % 2}",
                "person": [{"name": name} for name in turns.people],
            }
        )
    manifest = {"name": "talks", "publish_reference": True, **keys, "recording": recordings}
    (folder / "dataset.toml").write_text(tomli_w.dumps(manifest), encoding="utf-8")
    return visdiar.load_protocol(folder)


def cost(cpu_seconds, memory=100):
    return Cost(
        cpu_seconds=cpu_seconds,
        training_cpu_seconds=0,
        media_seconds=1200,
        peak_memory_mb=memory,
        hardware="Abacus",
    )


def enter(folder, protocol, name, missed=0.1, *, outputs=None, kept=True, method=None, **more):
    """Store a result that misses a share of every turn: one share, or one for each meeting."""
    shares = np.broadcast_to(missed, len(protocol.tests))
    examples = sorted(protocol.tests, key=lambda each: each.id)
    outputs = outputs or {
        each.id: shortened(each.reference, share)
        for each, share in zip(examples, shares, strict=True)
    }
    method = Method(**{"system": name, "inputs": ("video",), "named": True, **(method or {})})
    result = evaluate(protocol, outputs, name=name, method=method, **more)
    where = Whereabouts(folder=protocol.manifest)
    return Store(folder).save(result, outputs if kept else None, whereabouts=where, replace=True)


def site_text(folder):
    """Every file of a site, by its path."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "</script><script>alert(2)</script>",
    "=HYPERLINK(A1)",
    r"\input{x} 5% $a_b$ & # ^~",
    "../../outside",
    "javascript:alert(3)",
    "[a](javascript:alert(4)) | *b* `c`",
    '" onfocus="alert(5)\' {{ 7 * 7 }}',
]


def hostile_site(folder):
    """A site and a comparison in which every name, id and description is one of `HOSTILE`."""
    references = {id: conversation(120, people=HOSTILE[:2]) for id in HOSTILE}
    protocol = write_corpus(folder / "corpus", references, name=HOSTILE[4], description=HOSTILE[0])
    for i, text in enumerate(HOSTILE):
        words = dict.fromkeys(("description", "authors", "paper", "code"), text)
        method = {**words, "parameters": {text: text}, "training": [text]}
        more = {"notes": [text], "command": text, "cost": cost(i + 1)}
        enter(folder / "results", protocol, text, 0.1 * i, method=method, **more)
    store, site = Store(folder / "results"), folder / "site"
    write_site(store, site)
    write_comparison(compare(store, *HOSTILE[:2]), site / "pair.html")
    return site
