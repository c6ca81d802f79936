"""Add on arrays."""

from ascendviz.core.reference import Reference

REFERENCE = Reference(lambda case, inputs: {"y": inputs["x1"] + inputs["x2"]})
