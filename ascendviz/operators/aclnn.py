"""The aclnn functions that a test table may name, so that a row loads only its own operator."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ascendviz.core.case import Tensor
from ascendviz.core.text import Text

# From a function's first tensor and its own arguments to the operator's, with notes on how the two differ.
Translation = Callable[[Tensor, Mapping[str, Any]], tuple[dict[str, Any], list[Text]]]


@dataclass(frozen=True)
class Function:
    name: str
    operator: str
    translate: Translation | None = None  # None: it takes the operator's own attributes


def _slice(x: Tensor, arguments: Mapping[str, Any]) -> tuple[dict[str, Any], list[Text]]:
    from ascendviz.operators.strided_slice.one_axis import as_strided_slice

    return as_strided_slice(x, arguments)


FUNCTIONS = (
    Function("aclnnBatchNormReduce", "BNTrainingReduce"),
    Function("aclnnLogSoftmax", "LogSoftmaxV2"),
    Function("aclnnSoftmax", "SoftmaxV2"),
    Function("aclnnSlice", "StridedSlice", _slice),
    Function("aclnnStridedSlice", "StridedSlice"),
)
