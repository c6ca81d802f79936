"""One tile of Add."""

import numpy as np

from ascendviz.core.boxes import Box
from ascendviz.core.plan import Plan
from ascendviz.operators.add.reference import run
from ascendviz.operators.add.rules import INPUTS
from ascendviz.operators.kernels.tile_reads import Take

READS = INPUTS


def compute(plan: Plan, box: Box, take: Take) -> dict[str, np.ndarray]:
    return run(plan.case, {name: take(name, box) for name in READS})
