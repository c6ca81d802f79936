"""The operators and the vectors on which the slower tests run."""

from ascendviz.operators.registry import entries, lookup
from tests import vectors

_ONE_IN = 20
_MANY_TILES = 64


def representatives():
    """Every operator written by hand, and a few of each framework, whose own tests go through the rest."""
    chosen = [entry for entry in entries() if not entry.framework]
    for framework in dict.fromkeys(entry.framework for entry in entries() if entry.framework):
        chosen += [entry for entry in entries() if entry.framework == framework][1::_ONE_IN]
    return [lookup(entry.name) for entry in chosen]


def representative_vectors():
    """For each template of each file of tiling vectors, one vector with few tiles and one with many."""
    kinds = {}
    for name in vectors.names("tiling"):
        for vector in vectors.load("tiling", name):
            if "error" not in (expect := vector["expect"]):
                tiles = sum(cores * each for cores, each in expect["tiles_per_core"])
                kinds.setdefault((name, expect["template"], tiles > _MANY_TILES), []).append(vector)
    return [alike[len(alike) // 2] for alike in kinds.values()]
