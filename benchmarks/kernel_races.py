"""The cases of kernels.py: for each, our call, every peer's routes, and one plain pass over the same bytes."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import ml_dtypes
import numpy as np
import tensorflow as tf
import torch

import ascendviz as av
from ascendviz.compiled.threads import in_parallel, thread_count

tf.get_logger().setLevel("ERROR")

DTYPES = {"float32": np.float32, "float16": np.float16, "bfloat16": ml_dtypes.bfloat16}


@dataclass(frozen=True)
class Layer:
    name: str
    sizes: tuple[int, int, int, int]  # N, H, W, C
    window: int
    stride: int
    padding: str

    def shape(self, layout: str, dtype: str) -> tuple[int, ...]:
        """16-bit cases get twice the elements, and so the same bytes: more images, or more rows in a lone one."""
        sizes = dict(zip("NHWC", self.sizes, strict=True))
        if dtype != "float32":
            sizes |= {"N": 2 * sizes["N"]} if sizes["N"] > 1 else {"H": 2 * sizes["H"] - sizes["H"] % 2}
        return tuple(sizes[axis] for axis in layout)


RESNET = Layer("ResNet stem", (20, 112, 112, 64), 3, 2, "SAME")
VGG = Layer("VGG block 2", (10, 112, 112, 128), 2, 2, "VALID")
ODD = Layer("odd sizes", (57, 55, 55, 91), 3, 2, "VALID")
LONE = Layer("batch 1", (1, 513, 511, 64), 3, 2, "SAME")
RGB = Layer("C = 3", (104, 224, 224, 3), 2, 2, "VALID")
# The C library reuses outputs below 32 MiB, so these two show the loops without the cost of fresh pages.
SMALL_2X2 = Layer("20 MB, 2 × 2", (8, 100, 100, 64), 2, 2, "VALID")
SMALL_3X3 = Layer("20 MB, 3 × 3", (8, 101, 101, 64), 3, 2, "VALID")
DEEP = Layer("ResNet stage 5", (160, 7, 7, 2048), 0, 0, "")  # for the reduction only
SLICES = {
    "contiguous": ((32, 112, 112, 64), "float32", "[4:28]"),
    "crop": ((32, 112, 112, 64), "float32", "[:, 8:-8, 8:-8]"),
    "stepped rows and columns": ((64, 112, 112, 64), "float16", "[:, ::2, ::2]"),
    "stepped last axis": ((64, 64, 112, 112), "bfloat16", "[..., ::2]"),
    "reversed rows": ((20, 64, 112, 112), "float32", "[:, :, ::-1]"),
    "reversed last axis": ((40, 64, 112, 112), "float16", "[..., ::-1]"),
    "reversed channels": ((104, 224, 224, 3), "float32", "[..., ::-1]"),
}


@dataclass(frozen=True)
class Route:
    """One way to the result. Only `call` is timed; `read` turns its result into our outputs, to compare them."""

    call: Callable[[], Any]
    read: Callable[[Any], list[np.ndarray]]


@dataclass(frozen=True)
class Race:
    ours: Callable[[], list[np.ndarray]]
    peers: dict[str, Route]
    reads: list[np.ndarray]  # the inputs that any implementation must read
    tolerance: float = 0  # relative to the largest magnitude in an output


@dataclass(frozen=True)
class Entry:
    op: str
    name: str
    shape: tuple[int, ...]
    layout: str
    dtype: str
    prepare: Callable[[], Race]


def entries(*, is_full: bool) -> Iterator[Entry]:
    """The ResNet stem runs in every dtype, and the other layers take the dtypes in turn, unless `is_full`."""
    for shift, (op, race) in enumerate(_RACES.items()):
        layers = {"MaxPoolWithArgmax": [RESNET, VGG, RGB], "BNTrainingReduce": [RESNET, VGG, ODD, LONE, RGB, DEEP]}
        for number, layer in enumerate(layers.get(op, [RESNET, VGG, ODD, LONE, RGB])):
            for side, layout in enumerate(("NHWC", "NCHW")):
                has_all = is_full or (layer is RESNET and op != "MaxPoolWithArgmax")
                for dtype in DTYPES if has_all else [list(DTYPES)[(shift + 2 * number + side) % 3]]:
                    shape = layer.shape(layout, dtype)
                    yield Entry(op, layer.name, shape, layout, dtype, partial(race, layer, layout, dtype))
        if race is _grad_with_argmax:
            small = product((SMALL_2X2, SMALL_3X3), ("NHWC", "NCHW"), DTYPES if is_full else ["float16"])
            for layer, layout, dtype in small:
                shape = layer.shape(layout, dtype)
                yield Entry(op, layer.name, shape, layout, dtype, partial(race, layer, layout, dtype))
    for name, (shape, dtype, index) in SLICES.items():
        yield Entry("StridedSlice", f"{name} `{index}`", shape, "", dtype, partial(_slice, shape, dtype, index))


def plain_pass(reads: list[np.ndarray], outputs: list[np.ndarray]) -> None:
    """Read each input once and fill a fresh array for each output, on all cores."""
    threads = thread_count(sum(array.nbytes for array in reads + outputs))

    def parts(array: np.ndarray) -> list[np.ndarray]:
        return np.array_split(array.reshape(-1).view(np.uint8), threads)

    sources, targets = [parts(array) for array in reads], [parts(np.empty_like(array)) for array in outputs]

    def touch(thread: int) -> None:
        for source in sources:
            source[thread].max()
        for target in targets:
            target[thread].fill(0)

    in_parallel(touch, range(threads), threads)


def _noise(shape: tuple[int, ...], dtype: str) -> np.ndarray:
    """Repeat a stretch of noise whose length is prime: quick to make, and too long for any branch predictor."""
    return np.resize(np.random.default_rng(0).standard_normal(1_000_003, np.float32).astype(DTYPES[dtype]), shape)


def _gradients(shape: tuple[int, ...], dtype: str) -> np.ndarray:
    """Whole numbers, since peers add in the tensor's dtype and must still agree exactly."""
    return np.resize(np.random.default_rng(1).integers(1, 10, 1_000_003).astype(DTYPES[dtype]), shape)


def _to_torch(array: np.ndarray, layout: str) -> torch.Tensor:
    """Share the memory: an NHWC array becomes a channels-last tensor."""
    is_bfloat16 = array.dtype == ml_dtypes.bfloat16
    tensor = torch.from_numpy(array.view(np.int16)).view(torch.bfloat16) if is_bfloat16 else torch.from_numpy(array)
    return tensor.permute(0, 3, 1, 2) if layout == "NHWC" else tensor


def _from_torch(tensor: torch.Tensor, layout: str) -> np.ndarray:
    tensor = tensor.permute(0, 2, 3, 1) if layout == "NHWC" else tensor
    return (
        tensor.view(torch.int16).numpy().view(ml_dtypes.bfloat16) if tensor.dtype == torch.bfloat16 else tensor.numpy()
    )


def _windows(layer: Layer, layout: str, shape: tuple[int, ...]) -> tuple[dict[str, Any], tuple[Any, ...]]:
    """Return the window as keywords for us and TensorFlow, and as PyTorch's arguments."""

    def spread(size: int) -> list[int]:
        return [size if axis in "HW" else 1 for axis in layout]

    # For a 3 × 3 window with stride 2, SAME pads an odd axis on both sides, and an even one as ceil_mode does.
    is_same = layer.padding == "SAME"
    pads = [shape[layout.index(axis)] % 2 if is_same else 0 for axis in "HW"]
    keywords = {"ksize": spread(layer.window), "strides": spread(layer.stride), "padding": layer.padding}
    return keywords, ([layer.window] * 2, [layer.stride] * 2, pads, [1, 1], is_same)


def _as_list(tensor: Any) -> list[np.ndarray]:
    return [tensor.numpy()]


def _grad_with_argmax(layer: Layer, layout: str, dtype: str) -> Race:
    x = _noise(layer.shape(layout, dtype), dtype)
    window, torch_window = _windows(layer, layout, x.shape)
    y, argmax = av.ops.max_pool_with_argmax(x, **window, data_format=layout)  # int64, as the peers need
    grad, torch_x = _gradients(y.shape, dtype), _to_torch(x, layout)
    indices = torch.ops.aten.max_pool2d_with_indices(torch_x, *torch_window)[1]
    backward = partial(torch.ops.aten.max_pool2d_with_indices_backward, _to_torch(grad, layout), torch_x)
    peers = {"PyTorch": Route(lambda: backward(*torch_window, indices), lambda out: [_from_torch(out, layout)])}
    if layout == "NHWC":
        tensors = {"input": tf.constant(x), "grad": tf.constant(grad), "argmax": tf.constant(argmax)}
        peers["TensorFlow"] = Route(partial(tf.raw_ops.MaxPoolGradWithArgmax, **tensors, **window), _as_list)
    return Race(
        lambda: [av.ops.max_pool_grad_with_argmax(x, grad, argmax, **window, data_format=layout)], peers, [grad, argmax]
    )


def _grad(layer: Layer, layout: str, dtype: str) -> Race:
    x = _noise(layer.shape(layout, dtype), dtype)
    window, torch_window = _windows(layer, layout, x.shape)
    y = av.ops.max_pool_with_argmax(x, **window, data_format=layout)[0]
    grad = _gradients(y.shape, dtype)
    torch_x, torch_grad = _to_torch(x, layout), _to_torch(grad, layout)

    def by_torch() -> torch.Tensor:
        indices = torch.ops.aten.max_pool2d_with_indices(torch_x, *torch_window)[1]
        return torch.ops.aten.max_pool2d_with_indices_backward(torch_grad, torch_x, *torch_window, indices)

    tensors = {"orig_input": tf.constant(x), "orig_output": tf.constant(y), "grad": tf.constant(grad)}
    peers = {
        "PyTorch": Route(by_torch, lambda out: [_from_torch(out, layout)]),
        "TensorFlow": Route(partial(tf.raw_ops.MaxPoolGrad, **tensors, **window, data_format=layout), _as_list),
    }
    return Race(lambda: [av.ops.max_pool_grad(x, y, grad, **window, data_format=layout)], peers, [x, grad])


def _forward(layer: Layer, layout: str, dtype: str) -> Race:
    x = _noise(layer.shape(layout, dtype), dtype)
    window, torch_window = _windows(layer, layout, x.shape)

    def read_torch(out: Any) -> list[np.ndarray]:
        return [_from_torch(out[0], layout), av.ops.argmax_from_pytorch(out[1].numpy(), x, layout)]

    by_torch = partial(torch.ops.aten.max_pool2d_with_indices, _to_torch(x, layout), *torch_window)
    peers = {"PyTorch": Route(by_torch, read_torch)}
    if layout == "NHWC":
        by_tensorflow = partial(tf.raw_ops.MaxPoolWithArgmax, input=tf.constant(x), **window)
        peers["TensorFlow"] = Route(by_tensorflow, lambda out: [tensor.numpy() for tensor in out])
    return Race(lambda: list(av.ops.max_pool_with_argmax(x, **window, data_format=layout)), peers, [x])


def _check_against_float64(x: np.ndarray, layout: str, axes: tuple[int, ...]) -> None:
    wide = x.astype(np.float32)
    for ours, terms in zip(av.ops.bn_training_reduce(x, layout), (wide, wide * wide), strict=True):
        if np.any(np.abs(ours - terms.sum(axes, np.float64)) > 1e-6 * np.abs(terms).sum(axes, np.float64)):
            raise SystemExit("av.ops is more than 1e-6 from a float64 sum")


def _reduce(layer: Layer, layout: str, dtype: str) -> Race:
    x = _noise(layer.shape(layout, dtype), dtype)
    torch_x, tensor, axes = _to_torch(x, layout), tf.constant(x), [n for n, axis in enumerate(layout) if axis != "C"]
    _check_against_float64(x, layout, tuple(axes))
    channels = x.shape[layout.index("C")]
    count, ones, zeros = x.size // channels, torch.ones(channels), torch.zeros(channels)

    def by_norm() -> Any:
        norm = torch.linalg.vector_norm(torch_x, dim=(0, 2, 3), dtype=torch.float32)
        return torch_x.sum((0, 2, 3), dtype=torch.float32), norm.square()

    def by_statistics() -> Any:
        mean, variance = torch.batch_norm_update_stats(torch_x, zeros, ones, 0.1)
        return mean * count, (variance + mean.square()) * count

    @tf.function(autograph=False)
    def by_graph(values: Any) -> Any:
        wide = tf.cast(values, tf.float32)
        return tf.reduce_sum(wide, axes), tf.reduce_sum(tf.square(wide), axes)

    def read(out: Any) -> list[np.ndarray]:
        return [sums.numpy() for sums in out]

    peers = {
        "PyTorch vector_norm": Route(by_norm, read),
        "PyTorch statistics": Route(by_statistics, read),
        "TensorFlow": Route(partial(by_graph, tensor), read),
    }
    # Some routes add millions of terms in one float32, and drift by several percent.
    return Race(lambda: list(av.ops.bn_training_reduce(x, layout)), peers, [x], tolerance=0.1)


def _slice(shape: tuple[int, ...], dtype: str, index: str) -> Race:
    x, request = _noise(shape, dtype), av.ops.index_to_masks(index)
    items = [part.strip() for part in index.strip("[]").split(",")]
    key = tuple(... if item == "..." else slice(*(int(n) if n else None for n in item.split(":"))) for item in items)
    by_tensorflow = partial(tf.raw_ops.StridedSlice, input=tf.constant(x), **request)
    peers = {"NumPy": Route(lambda: x[key].copy(), lambda out: [out])}
    if x[key].flags.c_contiguous:  # TensorFlow would hand back its input's memory
        peers["TensorFlow"] = Route(lambda: tf.raw_ops.DeepCopy(x=by_tensorflow()), _as_list)
    else:
        peers["TensorFlow"] = Route(by_tensorflow, _as_list)
    torch_x, flipped = _to_torch(x, ""), [axis for axis, step in enumerate(x[key].strides) if step < 0]
    by_torch = (lambda: torch_x.flip(flipped)) if flipped else lambda: torch_x[key].clone()
    peers["PyTorch"] = Route(by_torch, lambda out: [_from_torch(out, "")])
    return Race(lambda: [av.ops.strided_slice(x, **request)], peers, [x.reshape(-1)[: x[key].size]])


_RACES = {
    "MaxPoolGradWithArgmax": _grad_with_argmax,
    "MaxPoolGrad": _grad,
    "BNTrainingReduce": _reduce,
    "MaxPoolWithArgmax": _forward,
}
