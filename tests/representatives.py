"""The operators on which the slower tests of every operator run."""

from ascendviz.operators.registry import entries, lookup

_ONE_IN = 20


def representatives():
    """Every operator written by hand, and a few of each framework, whose own tests go through the rest."""
    chosen = [entry for entry in entries() if not entry.framework]
    for framework in dict.fromkeys(entry.framework for entry in entries() if entry.framework):
        chosen += [entry for entry in entries() if entry.framework == framework][1::_ONE_IN]
    return [lookup(entry.name) for entry in chosen]
