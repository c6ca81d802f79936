"""One tensor in a raw .bin or a .npy file. Files are mapped, not read, and never unpickled."""

import warnings
from math import prod
from pathlib import Path

import numpy as np

from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import UnusableError
from ascendviz.core.harness import Stored
from ascendviz.core.text import Text
from ascendviz.files.dump_names import dtype_in_name
from ascendviz.files.paths import unreadable
from ascendviz.operators.arrays import numpy_dtype

_PICKLES = (".pt", ".pth", ".pkl", ".pickle")
_WIDENED = {"float16": "float32", "bfloat16": "float32", "float32": "float64", "complex64": "complex128"}
_FLOATS_BY_BYTES = {1: ["int8"], 2: ["float16", "bfloat16"], 4: ["float32"], 8: ["float64"]}


def stored_as(case: Case, name: str, tensor: Tensor) -> Stored:
    plain = Stored(tensor.shape, tensor.dtype, "ND", "ND")
    return case.harness.stored.get(name, plain) if case.harness else plain


def read_dump(path: Path, name: str, tensor: Tensor, stored: Stored, *, is_golden: bool = False) -> np.ndarray:
    """Return the tensor in its logical shape. A golden output may have another dtype than the case's."""
    if path.suffix.lower() in _PICKLES:
        message = Text(
            f"{path} is a pickle, which can run code and is never loaded. Dump {name} as .bin or .npy.",
            f"{path} 是 pickle 文件，可能执行代码，因此一律不加载。请把 {name} 保存为 .bin 或 .npy。",
        )
        raise UnusableError(name, message)
    if stored.dtype not in ELEMENT_BYTES:
        raise UnusableError(
            name, Text(f"Cannot read {name} as {stored.dtype}.", f"无法按 {stored.dtype} 读取 {name}。")
        )
    try:
        is_npy = path.suffix.lower() == ".npy"
        array = (_from_npy if is_npy else _from_bin)(path, name, stored, is_golden)
    except OSError as error:
        raise unreadable(path, error) from None
    if stored.format == "ND" or (is_npy and array.shape == tensor.shape):
        return array.reshape(tensor.shape)
    images, _, rows, columns, _ = _checked_blocks(name, tensor, stored)
    nhwc = array.reshape(stored.shape).transpose(0, 2, 3, 1, 4).reshape(images, rows, columns, -1)
    channels = tensor.shape[stored.logical_format.index("C")]
    return nhwc[..., :channels].transpose(["NHWC".index(axis) for axis in stored.logical_format])


def as_stored(array: np.ndarray, name: str, stored: Stored) -> np.ndarray:
    """Return what a dump of this array holds."""
    array = array.astype(numpy_dtype(stored.dtype), copy=False)
    if stored.format == "ND":
        return array
    images, groups, rows, columns, lanes = _checked_blocks(name, Tensor(array.shape, stored.dtype), stored)
    nhwc = array.transpose([stored.logical_format.index(axis) for axis in "NHWC"])
    padded = np.zeros((images, rows, columns, groups * lanes), array.dtype)
    padded[..., : nhwc.shape[-1]] = nhwc
    return padded.reshape(images, rows, columns, groups, lanes).transpose(0, 3, 1, 2, 4)


def _checked_blocks(name: str, tensor: Tensor, stored: Stored) -> tuple[int, ...]:
    layout = stored.logical_format
    if stored.format == "NC1HWC0" and layout in ("NHWC", "NCHW") and (len(tensor.shape), len(stored.shape)) == (4, 5):
        sizes, lanes = dict(zip(layout, tensor.shape, strict=True)), max(1, stored.shape[-1])
        if stored.shape == (sizes["N"], ceil_div(sizes["C"], lanes), sizes["H"], sizes["W"], lanes):
            return stored.shape
    source, target = f"{stored.format} {list(stored.shape)}", f"{layout} {list(tensor.shape)}"
    message = Text(
        f"Cannot convert {name} between {source} and {target}; only NC1HWC0 of matching sizes is converted.",
        f"无法在 {source} 与 {target} 之间转换 {name}；只支持尺寸相符的 NC1HWC0。",
    )
    raise UnusableError(name, message)


def _from_bin(path: Path, name: str, stored: Stored, is_golden: bool) -> np.ndarray:
    size = prod(stored.shape)
    with path.open("rb") as file:
        if named := _named_dtype(path, name, stored, is_golden):
            stored = stored._replace(dtype=named)
        elif is_golden and size:
            stored = stored._replace(dtype=_golden_dtype(stored.dtype, path.stat().st_size / size))
        dtype = numpy_dtype(stored.dtype)
        if (found := path.stat().st_size) != size * dtype.itemsize:
            raise UnusableError(name, _wrong_size(path, name, stored, found) + _likely(stored, found, file.read(6)))
        return np.memmap(file, dtype, "r", shape=(size,)).view(np.ndarray) if size else np.zeros(0, dtype)


def _named_dtype(path: Path, name: str, stored: Stored, is_golden: bool) -> str | None:
    """Types that NumPy lacks are dumped under the name of whatever holds their bits, so that name says nothing."""
    named = dtype_in_name(path) if numpy_dtype(stored.dtype).name == stored.dtype else None
    if named not in (None, stored.dtype) and not is_golden:
        raise _wrong_dtype(path, name, stored, str(named))
    return named


def _golden_dtype(dtype: str, width: float) -> str:
    """TTK computes a golden from widened inputs, and does not narrow it. Its integers may have any width."""
    if dtype.startswith(("int", "uint")) and width in (1, 2, 4, 8):
        return f"{dtype.rstrip('0123456789')}{8 * int(width)}"
    return _WIDENED.get(dtype, dtype) if width == 2 * ELEMENT_BYTES[dtype] else dtype


def _from_npy(path: Path, name: str, stored: Stored, is_golden: bool) -> np.ndarray:
    try:
        with warnings.catch_warnings(action="ignore"):
            array = np.lib.format.open_memmap(path, "r").view(np.ndarray)
    except OSError:
        raise
    except Exception as error:  # NumPy parses the header as Python, and passes on whatever that raises.
        message = Text(
            f"{path} is not a whole .npy file of numbers (pickled objects are never loaded): {error}",
            f"{path} 不是完整的数值 .npy 文件（pickle 对象一律不加载）：{error}",
        )
        raise UnusableError(name, message) from None
    dtype = numpy_dtype(_named_dtype(path, name, stored, is_golden) or stored.dtype)
    if dtype.kind == "V" and array.dtype.kind in "Viu" and array.itemsize == dtype.itemsize:
        array = array.view(dtype)  # the format has no name for bfloat16, and saves its bits
    elif array.dtype.name != dtype.name and not (is_golden and array.dtype.kind in "biufc"):
        raise _wrong_dtype(path, name, stored, array.dtype.name)
    if array.size != prod(stored.shape):
        shape = Text(f" Its shape is {list(array.shape)}.", f"其形状为 {list(array.shape)}。")
        raise UnusableError(name, _wrong_size(path, name, stored, array.nbytes) + shape)
    return array


def _wrong_dtype(path: Path, name: str, stored: Stored, found: str) -> UnusableError:
    message = Text(
        f"{path} holds {found}, but {name} is {stored.dtype} in this case.",
        f"{path} 的类型为 {found}，而此用例中 {name} 为 {stored.dtype}。",
    )
    return UnusableError(name, message)


def _wrong_size(path: Path, name: str, stored: Stored, found: int) -> Text:
    wanted, tensor = prod(stored.shape) * ELEMENT_BYTES[stored.dtype], f"{stored.dtype} {list(stored.shape)}"
    return Text(
        f"{path} holds {found:,} bytes, but {name} as {tensor} needs {wanted:,}.",
        f"{path} 有 {found:,} 字节，而 {name}（{tensor}）需要 {wanted:,} 字节。",
    )


def _likely(stored: Stored, found: int, start: bytes) -> Text:
    if start == np.lib.format.MAGIC_PREFIX:
        return Text(" It is a .npy file; give it that extension.", "它其实是 .npy 文件；请改用该扩展名。")
    width, rest = divmod(found, max(1, prod(stored.shape)))
    if rest or width not in _FLOATS_BY_BYTES or not prod(stored.shape):
        return Text(
            " No dtype explains that: the shape differs, or the file was cut short.",
            "任何数据类型都对不上：可能形状不同，或文件不完整。",
        )
    dtypes = [f"int{8 * width}"] if "int" in stored.dtype else _FLOATS_BY_BYTES[width]
    return Text(
        f" That is {width} per element, so it is likely {' or '.join(dtypes)}.",
        f"即每个元素 {width} 字节，很可能是 {' 或 '.join(dtypes)}。",
    )
