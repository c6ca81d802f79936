"""What is surprising in more than one framework."""

from ascendviz.core.record import Quirk
from ascendviz.core.text import Text

EMPTY_REFUSED = Quirk(
    "empty_refused", Text("The tiling treats an empty tensor as an error.", "切分把空张量视为错误。"), "measured"
)
UNUSED_WORKSPACE = Quirk(
    "unused_workspace",
    Text(
        "The host asks for workspace, in which the kernel stores nothing.",
        "Host 侧申请了 workspace，但 kernel 并不在其中存放数据。",
    ),
    "measured",
)
DOCUMENTS_LAG = Quirk(
    "documents_lag",
    Text(
        "CANN's op_list or README omits or denies its kernel for the vector cores of Ascend 950, which exists.",
        "CANN 的 op_list 或 README 遗漏或否认了它在 Ascend 950 向量核上的 kernel，而该 kernel 确实存在。",
    ),
    "read",
)
