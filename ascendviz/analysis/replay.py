"""Trying the classic faults, to see whether one of them gives the very values that the device gave."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ascendviz.analysis.blame import MAX_TILES, SlabBlame, TileBlame
from ascendviz.analysis.machine import WINDOW_FAULTS, Machine
from ascendviz.analysis.methods import Tally
from ascendviz.analysis.reference import BLOCK_SIZE, Reference
from ascendviz.core.boxes import whole
from ascendviz.operators.arrays import part

TILES_REPLAYED = 4


def window_faults(blame: TileBlame, actual: np.ndarray, reference: Reference, tally: Tally) -> Iterator[str]:
    """Yield the faults that explain the first few wrong tiles in full."""
    plan = blame.plan
    if blame.has_windows and plan.schedule.full_tile <= BLOCK_SIZE:
        tiles = [plan.schedule.tile(*place) for place in islice(blame.counts, TILES_REPLAYED)]
        for fault in WINDOW_FAULTS:
            results = (result for tile in tiles for result in Machine(plan).results(tile, reference.inputs, fault))
            if not any(tally.mismatches(part(actual, box).ravel(), y.ravel()).any() for _, box, y in results):
                yield fault


def sum_faults(blame: SlabBlame, actual: np.ndarray, reference: Reference, wrong: np.ndarray) -> Iterator[str]:
    """A sum does not show which chunk spoiled it, so see if the wrong slabs hold what they would without tails."""
    plan = blame.plan
    if plan.has_tails and sum(plan.tile_counts) <= MAX_TILES and not plan.first_tile.is_tail:
        replayed = Machine(plan, "skipped_tail").run(reference.inputs)[blame.output]
        expected = reference.expected(blame.output, whole(actual.shape))
        actual, replayed, expected = (np.asarray(side, np.float64) for side in (actual, replayed, expected))
        miss, effect = np.abs(actual - replayed), np.abs(expected - replayed)
        fits = miss <= 0.01 * effect + 1e-3 * np.abs(expected)
        boxes = [box for slab in blame.slabs for box in slab.boxes]
        if np.ravel(miss < 0.01 * effect)[wrong].all() and all(part(np.asarray(fits), box).all() for box in boxes):
            yield "skipped_tail"
