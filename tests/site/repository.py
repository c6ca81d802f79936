"""A small made-up CANN repository, with one example of each fault and of each way of writing a README."""

import base64

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
VARIABLES = """\
# set(OP_CATEGORY_LIST "retired")
set(OPS_CATEGORY_LIST
  "shape"  # "unused"
  "signal"
  experimental
  "examples"
)
"""
HEADER = """\
# 算子列表

> 说明：目录结构见[目录说明](./layout.md#目录)。

<table><thead>
  <tr><th rowspan="2">算子分类</th><th rowspan="2">算子目录</th><th colspan="2">算子实现</th>
    <th>aclnn调用</th><th>图模式调用</th><th rowspan="2">算子执行硬件单元</th><th rowspan="2">说明</th></tr>
  <tr><th>op_kernel</th><th>op_host</th><th>op_api</th><th>op_graph</th></tr></thead>
<tbody>
"""
PRODUCTS = """\
## 产品支持情况

|产品|是否支持|
|:--|:--:|
|<term>Ascend 950PR/Ascend 950DT</term>|√|
|<term>Atlas A2 训练系列产品/Atlas A2 推理系列产品</term>|x|
"""
RICH = rf"""# Ripple

{PRODUCTS}
## 功能说明

- 算子功能：给信号加上波纹。
- 计算公式：

  $$
  y_i = \begin{{cases}} a*x_i*b & x_i > 0 \\
  - x_i & x_i < 0 \end{{cases}}
  $$

  - 其中$x_i$是输入，共N*C*H个。
    - 第三层。

## 参数说明

<table style="undefined;table-layout: fixed; width: 980px"><colgroup><col style="width: 100px"></colgroup>
  <tr><th>参数名</th><th>输入/输出/属性</th><th>描述</th><th>数据类型</th></tr>
  <tr><td>x</td><td><span>输入</span></td><td>公式中的`x`，$x^2$</td><td rowspan="2">FLOAT32、fp16</td></tr>

    <tr><td>y</td><td>输出</td><td>vector<dtype></td></tr>
</table>
## 调用说明

[样例](examples/run.cpp)，[接口](docs/aclnnRipple&aclnnInplaceRipple.md#原型)，[邻居](../echo/README.md#功能说明)，
[目录](../echo)，[旧章节](../echo/README.md#没有)，[失效](examples/gone.cpp)，[官网](https://example.org/a)。

![图](docs/wave.png)
"""
HOSTILE = """\
# Sly <img src=x onerror="window.ran=1"> &lt;script&gt;window.ran=1&lt;/script&gt;

<script>window.ran = 1</script>

## &lt;img src=x onerror=window.ran=1&gt;

<div id="__config" onclick="window.ran=1" style="position:fixed">sly</div>
<iframe src="../../../secret.txt"></iframe><svg onload="window.ran=1"></svg>

<a href="javascript:window.ran=1">a</a> [b](../../../secret.txt) [c](leak.txt) [d](../../.git/config) [e](page.html)
![f](leak.png) ![g](https://example.org/track.png) ![h](active.svg) $\\text{<img src=x onerror=window.ran=1>}$

<table><tr><td>[i](javascript:window.ran=1//)</td></tr></table>

--8<-- "../../../secret.txt"
{{ config }}
"""
SECRET = "the-secret-outside"


def row(folder, marks="✗✗✗✗", *, unit="AI Core", text="说明。", category=None, name=None, href=None, extra=()):
    own_category, own_name = folder.split("/")
    link = f'<a href="{href or f"../../{folder}/README.md"}">{name or own_name}</a>'
    cells = [category or own_category, link, *marks, unit, text, *extra]
    return "  <tr>\n" + "".join(f"\t<td>{cell}</td>\n" for cell in cells) + "  </tr>\n"


def op_list(rows):
    return HEADER + "".join(rows) + "</tbody>\n</table>\n"


def parameters(*rows):
    cells = "".join(f"<tr><td>{name}</td><td>{role}</td><td>{dtypes}</td></tr>\n" for name, role, dtypes in rows)
    return f"<table>\n<tr><th>参数名</th><th>输入/输出</th><th>数据类型</th></tr>\n{cells}</table>\n"


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def small(root, rows, files):
    return write(root, {"cmake/variables.cmake": VARIABLES, "docs/zh/op_list.md": op_list(rows), **files})


ROWS = [
    row("signal/ripple", "✓✓✓✓", text='加上波纹，见<a href="../../CONTRIBUTING.md">贡献指南</a>。'),
    row("signal/echo", "√××√", unit="AI CORE/AI CPU"),
    row("signal/garbled"),
    row("signal/sly", text='<img src=x onerror="window.ran=1">&lt;script&gt;window.ran=1&lt;/script&gt;'),
    row("signal/unclosed"),
    row("shape/blank", "✗ ✗✗", unit=" ", text=" "),
    row("shape/gone"),
    row("shape/folder", href="../../shape/folder"),
    row("shape/twice"),
    row("shape/twice"),
    row("shape/renamed", name="old_name"),
    row("shape/moved", category="signal"),
    row("shape/wide", extra=["说明。"]),
    row("shape/wrong_flags", "✗✗✓✗"),
    row("shape/wrong_unit", "✓✗✗✗"),
    row("shape/wrong_dtype", "✗✓✗✗"),
]
STUBS = ("blank", "folder", "twice", "renamed", "moved", "wide", "wrong_flags", "wrong_unit")
FILES = {
    "CONTRIBUTING.md": "# 贡献指南\n",
    "docs/zh/layout.md": "# 目录\n\n$\\nosuch$\n",
    ".git/config": SECRET,
    "experimental/trial/README.md": "# Trial\n",
    "examples/add_example/README.md": "# AddExample\n",
    "signal/CMakeLists.txt": "",
    "signal/common/a.h": "",
    "signal/wave_utils/a.h": "",
    **{f"shape/{name}/README.md": f"# {name}\n\n本目录仅包含接口。\n" for name in STUBS},
    "shape/wide/README.md": "# Wide\n\nTwice, twice and twice as wide. 乘以一个矩形阵列。\n",
    "shape/moved/README.md": "# Moved\n\n批量矩阵乘法。\n",
    "shape/renamed/README.md": "# Renamed\n\n先转置矩阵，乘法在后。\n",
    "signal/ripple/README.md": RICH,
    "signal/ripple/op_kernel/arch35/ripple.h": "",
    "signal/ripple/op_host/ripple_def.cpp": 'this->Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT16});',
    "signal/ripple/op_graph/ripple_proto.h": "",
    "signal/ripple/examples/run.cpp": "#include <vector>\nint main() {}\n",
    "signal/ripple/docs/aclnnRipple&aclnnInplaceRipple.md": "# aclnnRipple\n\n## 原型\n\n[返回](../README.md)\n",
    "signal/ripple/docs/wave.png": PIXEL,
    "signal/echo/README.md": (
        "\ufeff# Echo\n\n<table><tr><td>产品</td><td>是否支持</td></tr>\n"
        "<tr><td>Atlas A2 训练系列产品</td><td>v</td></tr></table>\n\n## 功能说明\n\n制造回声效果。\n\n"
        "| 参数名 | 描述 |\n|--|--|\n| x | 取`|x|`之后 |\n"
    ).replace("\n", "\r\n"),
    "signal/echo/op_kernel/echo.cpp": "",
    "signal/echo/op_kernel_aicpu/echo.cpp": "",
    "signal/echo/op_graph/CMakeLists.txt": "",
    "signal/garbled/README.md": "# 乱码\n".encode("gbk"),
    "signal/unclosed/README.md": "$\\nosuch{x}$\n\n<table><tr><td>甲<tr><td>乙</td></tr></table>\n\n$$\nx\n\n## 尾声\n",
    "signal/sly/README.md": HOSTILE,
    "signal/sly/page.html": "<script>window.ran = 1</script>",
    "signal/sly/active.svg": '<svg xmlns="http://www.w3.org/2000/svg" onload="window.ran=1"/>',
    "shape/unlisted/README.md": "# Unlisted\n\n## 功能说明\n\n- 算子功能：把`x`折成a<b的形状。其余不变。\n",
    "shape/unlisted/op_kernel_aicpu/unlisted.cpp": "",
    "shape/unlisted/CMakeLists.txt": "add_modules_sources(OPTYPE unlisted ACLNNTYPE aclnn)",
    "shape/strided_slice/op_graph/strided_slice_proto.h": "",
    "shape/wrong_flags/op_graph/wrong_flags_proto.h": "",
    "shape/wrong_unit/op_kernel_aicpu/wrong_unit.cpp": "",
    "shape/wrong_dtype/README.md": "# WrongDtype\n\n" + parameters(("x", "输入", "FLOAT")),
    "shape/wrong_dtype/op_host/wrong_dtype_def.cpp": 'this->Input("x").DataType({ge::DT_FLOAT, ge::DT_BF16});',
}


def faulty(parent):
    root = small(parent / "ops-demo", ROWS, FILES)
    write(parent, {"secret.txt": SECRET, "elsewhere/README.md": SECRET})
    for link in ("signal/sly/leak.txt", "signal/sly/leak.png"):
        (root / link).symlink_to(parent / "secret.txt")
    (root / "signal/elsewhere").symlink_to(parent / "elsewhere")
    return root


BARS = """\
# 算子列表

| 算子分类 | 算子目录 | 算子执行位置 | 说明 |
| --- | --- | --- | --- |
| shape | [a](../shape/a/README.md) | AI Core | **先通信**，取 \\|x\\| |
| shape | [c](../shape/c/README.md) | AI Core | 说明 | 多余 |
"""


def with_bars(root):
    """As in ops-transformer: the list is a Markdown table at docs/op_list.md, and CMake names no categories."""
    readmes = {f"{folder}/README.md": "# X\n" for folder in ("shape/a", "shape/b", "shape/c", "shape/3rd", "tools/d")}
    return write(root, {"docs/op_list.md": BARS, "cmake/variables.cmake": "", **readmes})


def snapshot(root):
    return {path: path.lstat().st_mtime_ns for path in [root, *root.rglob("*")]}
