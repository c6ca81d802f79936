"""What the operators written by hand are called in PyTorch and aclnn, so that a search loads none of them."""

from ascendviz.core.operator import Counterparts
from ascendviz.core.text import Text

_NOT_PYTORCHS_POOLING = Text(
    "This is TensorFlow's form of pooling; PyTorch's max_pool2d runs the V3 operators, whose indices differ.",
    "这是 TensorFlow 形式的池化；PyTorch 的 max_pool2d 使用 V3 算子，索引的含义不同。",
)

COUNTERPARTS = {
    "Add": Counterparts(
        difference=Text(
            "Add is a teaching operator; CANN's own, which broadcasts, is math/add.",
            "Add 是教学算子；CANN 自带的、支持广播的加法是 math/add。",
        )
    ),
    "BNTrainingReduce": Counterparts(aclnn=("aclnnBatchNormReduce",)),
    "LogSoftmaxV2": Counterparts(("torch.log_softmax", "torch.nn.LogSoftmax"), ("aclnnLogSoftmax",)),
    "MatMulV3": Counterparts(
        ("torch.mm", "torch.matmul", "torch.addmm", "torch.nn.Linear"), ("aclnnMm", "aclnnMatmul", "aclnnAddmm")
    ),
    "MaxPoolGrad": Counterparts(difference=_NOT_PYTORCHS_POOLING),
    "MaxPoolGradWithArgmax": Counterparts(difference=_NOT_PYTORCHS_POOLING),
    "MaxPoolGradWithArgmaxV3": Counterparts(
        ("torch.ops.aten.max_pool2d_with_indices_backward",), ("aclnnMaxPool2dWithIndicesBackward",)
    ),
    "MaxPoolWithArgmax": Counterparts(difference=_NOT_PYTORCHS_POOLING),
    "MaxPoolWithArgmaxV3": Counterparts(
        ("torch.nn.functional.max_pool2d", "torch.nn.MaxPool2d"), ("aclnnMaxPool2dWithIndices",)
    ),
    "RmsNorm": Counterparts(("torch_npu.npu_rms_norm",), ("aclnnRmsNorm",)),
    "SoftmaxV2": Counterparts(("torch.softmax", "torch.nn.Softmax"), ("aclnnSoftmax",)),
    "StridedSlice": Counterparts(aclnn=("aclnnStridedSlice", "aclnnSlice")),
    "SwiGlu": Counterparts(("torch_npu.npu_swiglu",), ("aclnnSwiGlu",)),
}
