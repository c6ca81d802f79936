import numpy as np
import pytest

import ascendviz as av
from ascendviz.core.case import Tensor
from ascendviz.core.errors import UnusableError
from ascendviz.files.dumping import drawn
from tests.files.tables import BLOCKED, POOL, REDUCE, SLICE, write

CASE = av.case("MaxPoolGradWithArgmax", x=(2, 8, 8, 4), dtype="bfloat16", name="c1")
INPUTS = av.sample_inputs(CASE, seed=5)
Y = av.run(CASE, INPUTS)["y"]


def save(path, array):
    np.save(path, array) if path.suffix == ".npy" else array.tofile(path)
    return path


@pytest.mark.parametrize(
    "pattern",
    [
        "max_pool_grad_with_argmax_npu_{}_{}.bin",
        "tc_ge_irrun_test_0008_npu_{}_{}.bin",
        *(f"c1_{mode}_{{}}_{{}}.npy" for mode in ("dyn", "cst", "bin", "geir", "fail")),
    ],
)
def test_dumps_are_found_by_name(tmp_path, pattern):
    for number, array in enumerate(INPUTS.values()):
        save(tmp_path / pattern.format("input", number), array)
    save(tmp_path / pattern.format("output", 0), Y)
    result = av.compare(CASE, tmp_path)
    assert result.passed
    assert f"y = {pattern.format('output', 0)}" in str(result)


def test_another_cases_dumps_are_not_taken(tmp_path):
    table = av.load_cases(write(tmp_path, POOL, POOL | {"testcase_name": "b", "dump_file_prefix": "../p"}))
    assert av.dump(table["b"], tmp_path)[0] == tmp_path / ".._p_dyn_input_0.bin"
    with pytest.raises(UnusableError, match="no dumps named 'pool'"):
        av.compare(table["pool"], tmp_path)
    with pytest.raises(UnusableError, match="holds no output"):
        av.compare(table["b"], tmp_path)


def test_samples_never_stand_in_for_a_devices_inputs(tmp_path):
    path = save(tmp_path / "y.bin", Y)
    with pytest.raises(av.CaseError, match="needs grad, argmax"):
        av.compare(CASE, {"y": path})
    with pytest.raises(av.CaseError, match="needs grad,"):
        av.compare(CASE, path, {"x": INPUTS["x"]})
    for names in (("grad", "argmax"), ("x", "grad")):
        assert av.compare(CASE, str(path), {name: INPUTS[name] for name in names}).passed
    assert av.compare(CASE, path, golden=save(tmp_path / "g.npy", Y.astype(np.float64))).passed


@pytest.mark.parametrize(
    ("name", "array", "words"),
    [
        ("y.bin", Y.astype(np.float32), "holds 2,048 bytes, but y as bfloat16 .* needs 1,024. .* likely float32"),
        ("y.bin", Y.ravel()[:-1], "1,022 bytes.* cut short"),
        ("y.bin", Y[:0], "holds 0 bytes"),
        ("y.npy", Y.astype(np.float16), "holds float16, but y is bfloat16"),
        ("y.npy", Y[0], "holds 512 bytes.* needs 1,024"),
        ("y.npy", np.array([{}], object), "never loaded"),
        ("y.pt", Y, "never loaded"),
    ],
)
def test_a_wrong_file_names_the_cause(tmp_path, name, array, words):
    with pytest.raises(UnusableError, match=words):
        av.compare(CASE, save(tmp_path / name, array), INPUTS)


def test_npy_in_any_order_and_byte_order(tmp_path):
    x = np.arange(24, dtype=np.int32).reshape(4, 6)
    path = save(tmp_path / "y.npy", np.asfortranarray(x[::2]).astype(">i4"))
    assert av.compare("StridedSlice", path, {"x": x}, x=x.shape, dtype="int32", index="[::2]").passed


def test_dump_writes_raw_bytes_and_never_overwrites_silently(tmp_path):
    paths = av.dump(CASE, tmp_path / "new", seed=5)
    assert [path.name for path in paths] == [*(f"c1_dyn_input_{n}.bin" for n in range(3)), "c1_golden_0.bin"]
    assert [path.read_bytes() for path in paths] == [array.tobytes() for array in (*INPUTS.values(), Y)]
    paths[0].unlink()
    with pytest.raises(UnusableError, match="nothing was written"):
        av.dump(CASE, tmp_path / "new")
    assert (paths[0].exists(), paths[3].read_bytes()) == (False, Y.tobytes())
    av.dump(CASE, tmp_path / "new", overwrite=True)
    assert paths[3].read_bytes() != Y.tobytes()


def test_a_rows_ranges_make_the_inputs_but_not_the_indices(tmp_path):
    x, grad, argmax, _ = av.dump(av.load_cases(write(tmp_path, POOL))[0], tmp_path)
    x, grad = np.fromfile(x, np.float16).reshape(2, 9, 9, 8), np.fromfile(grad, np.float16)
    assert -1 <= x.min() < -0.9 < 0.9 < x.max() <= 1 < 10 <= grad.min() < grad.max() <= 20
    expected = av.ops.max_pool_with_argmax(x, ksize=3, strides=2, padding="SAME")[1]
    np.testing.assert_array_equal(np.fromfile(argmax, np.int32), expected.ravel())


def test_ranges():
    def draw(dtype, *numbers):
        return drawn(Tensor((500,), dtype), numbers, np.random.default_rng(0))

    assert set(draw("int8", 3, 1).tolist()) == {1, 2, 3}
    assert set(draw("bool", -2, 2).tolist()) == {False, True}
    assert np.signbit(draw("float16", -0.0, -0.0)).all()
    assert np.isnan(draw("bfloat16", np.nan, np.nan)).all()
    assert np.isfinite(draw("float32", -np.inf, np.inf)).all()
    assert np.count_nonzero(draw("float32", 0, 1, 7) == 7) == 1
    assert set(draw("int64", 2**63 - 1, 2**63 - 2).tolist()) == {2**63 - 2, 2**63 - 1}
    assert set(draw("uint64", np.inf, 2**70, 2**63 + 1).tolist()) == {2**64 - 1, 2**63 + 1}
    assert len(set(draw("int64", -(2**63), 2**63 - 1).tolist())) == 500


def test_the_report_names_the_layout_that_a_bin_was_read_in(tmp_path):
    (case,) = av.load_cases(write(tmp_path, BLOCKED))
    av.dump(case, tmp_path / "dumps")
    result = av.compare(case, {"y": tmp_path / "dumps/blocked_golden_0.bin"}, tmp_path / "dumps")
    assert result.passed
    assert "y = blocked_golden_0.bin (NC1HWC0)" in str(result)


def test_nc1hwc0_dumps(tmp_path):
    case = av.load_cases(write(tmp_path, BLOCKED))[0]
    inputs = av.sample_inputs(case)
    y, golden = av.run(case, inputs)["y"], av.dump(case, tmp_path, inputs)[-1]
    blocked = np.fromfile(golden, np.float32).reshape(1, 2, 4, 4, 16)
    for channel in range(20):
        np.testing.assert_array_equal(blocked[:, channel // 16, :, :, channel % 16], y[..., channel])
    assert av.compare(case, golden, tmp_path).passed
    blocked[0, 1, 2, 3, 1] += 5
    assert "y[0, 2, 3, 17]" in str(av.compare(case, save(tmp_path / "y.bin", blocked), tmp_path))


@pytest.mark.parametrize("row", [POOL, SLICE, REDUCE, REDUCE | {"input_shapes": "((0, 3, 2, 2),)"}])
def test_what_is_dumped_compares_equal(tmp_path, row):
    case = av.load_cases(write(tmp_path, row))[0]
    goldens = [path for path in av.dump(case, tmp_path) if "golden" in path.name]
    assert av.compare(case, dict(zip(av.infer(case), goldens, strict=True)), tmp_path, method="binary").passed


def test_a_row_may_name_its_own_files(tmp_path):
    case = av.load_cases(write(tmp_path, REDUCE | {"manual_input_binaries": "('x.bin',)"}))[0]
    save(tmp_path / "x.bin", np.ones_like(av.sample_inputs(case)["x"]))
    assert av.compare(case, {"sum": save(tmp_path / "sum.bin", np.full(3, 40, np.float32))}).passed
