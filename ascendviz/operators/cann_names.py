"""Which operator a name means in CANN's own files: test tables, profiles and checkouts."""

from collections.abc import Collection

from ascendviz.operators.registry import entries, is_known, lookup


def meant_by_cann(name: str, attributes: Collection[str] = ()) -> str:
    """Return the name to look up. CANN knows no teaching operator, so only its attributes can call for one.

    >>> meant_by_cann("Add"), meant_by_cann("add", ["tile_length"]), meant_by_cann("relu"), meant_by_cann("Conv2D")
    ('math/add', 'add', 'relu', 'Conv2D')
    """
    if not is_known(name) or not (operator := lookup(name)).is_teaching:
        return name
    if any(attribute.name in attributes for attribute in operator.attributes):
        return name
    return next((entry.name for entry in entries() if entry.ir_name == operator.name), name)
