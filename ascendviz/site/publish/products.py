"""The products that a README says its operator supports."""

import re

from bs4 import Tag

from ascendviz.site.audit.op_list import read_mark
from ascendviz.site.audit.tables import text_of

# READMEs spell the same product in several ways. The first pattern that matches names it.
_PRODUCTS = {
    r"950|910_95": "Ascend 950PR/950DT",
    r"Atlas\s*A3": "Atlas A3",
    r"200I": "Atlas 200I/500 A2",
    r"Atlas\s*A2": "Atlas A2",
    r"Atlas\s*推理系列": "Atlas 推理系列",
    r"Atlas\s*训练系列": "Atlas 训练系列",
    r"Kirin\s*X90": "Kirin X90",
    r"Kirin\s*9030": "Kirin 9030",
}


def supported(readme: Tag) -> list[str]:
    for table in readme.find_all("table"):
        rows = [[text_of(cell) for cell in row.find_all(["th", "td"])] for row in table.find_all("tr")]
        header, *body = [row for row in rows if len(row) >= 2] or [["", ""]]
        if "产品" in header[0] and "支持" in header[1]:
            return [product_name(row[0]) for row in body if row[0] and read_mark(row[1])]
    return []


def product_name(written: str) -> str:
    """Give a product its short name.

    >>> product_name("Atlas A2 训练系列产品/Atlas A2 推理系列产品"), product_name("Atlas 200I/500 A2推理产品")
    ('Atlas A2', 'Atlas 200I/500 A2')
    """
    return next((name for pattern, name in _PRODUCTS.items() if re.search(pattern, written)), written)
