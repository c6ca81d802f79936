"""The layout of a profiled launch: its tag or, under ND, the one whose channels are as many as the sums."""

from dataclasses import replace

from ascendviz.core.launch import Launch, Recovered, no_fit
from ascendviz.operators.bn_training_reduce.rules import RANKS


def recover(launch: Launch) -> Recovered:
    x = launch.inputs["x"]
    fits = [f for f, ranks in RANKS.items() if len(x.shape) in ranks and x.shape[f.index("C")] == launch.output.size]
    if x.format in fits:
        fits = [x.format]
    if not fits:
        raise no_fit(launch)
    return Recovered({}, {"x": replace(x, format=fits[0])}, {"data_format": fits[0]} if len(fits) > 1 else {})
