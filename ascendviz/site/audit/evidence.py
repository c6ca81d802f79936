"""What an operator's files say about its flags and its execution unit."""

import re
from dataclasses import dataclass

from ascendviz.site.audit.checkout import Checkout, without_cmake_comments

_STRONG = {
    "op_kernel": re.compile(r"op_kernel(_aicpu)?/.*\.(cpp|h)"),
    "op_host": re.compile(r"op_host/(?!op_api/).*\.cpp"),
    "op_api": re.compile(r"(op_host/)?op_api/(.*/)?aclnn_[^/]*\.(cpp|h)|docs/aclnn[^/]*\.md"),
    "op_graph": re.compile(r"op_graph/.*_proto\.h"),
}
FOLDERS = {
    "op_kernel": ("op_kernel/", "op_kernel_aicpu/"),
    "op_host": ("op_host/",),
    "op_api": ("op_api/", "op_host/op_api/"),
    "op_graph": ("op_graph/",),
}
_UNITS = {"AI Core": re.compile(r"op_kernel/.*\.(cpp|h)"), "AI CPU": re.compile(r"op_kernel_aicpu/.*\.(cpp|h)")}


@dataclass(frozen=True)
class Evidence:
    files: list[str]  # relative to the operator's folder
    generates_aclnn: bool

    def proof(self, flag: str) -> str | None:
        """Name a file that shows the flag should be ticked."""
        return next(filter(_STRONG[flag].fullmatch, self.files), None)

    def allows(self, flag: str) -> bool:
        """Tell whether anything at all could justify a tick."""
        return self.suggests(flag) or any(file.startswith(FOLDERS[flag]) for file in self.files)

    def suggests(self, flag: str) -> bool:
        """Choose the mark for a new row."""
        return self.proof(flag) is not None or (flag == "op_api" and self.generates_aclnn)

    def units(self) -> dict[str, str]:
        """Map each unit that has kernel sources to one of them."""
        found = {unit: next(filter(pattern.fullmatch, self.files), None) for unit, pattern in _UNITS.items()}
        return {unit: file for unit, file in found.items() if file}


def gather(checkout: Checkout, folder: str) -> Evidence:
    files = checkout.files(folder)
    scripts = (checkout.skim(f"{folder}/{file}") for file in files if file.split("/")[-1] == "CMakeLists.txt")
    generated = any(re.search(r"\bACLNNTYPE\s+aclnn\b", without_cmake_comments(text)) for text in scripts)
    return Evidence(files, generated)
