"""What a release's reference lists keeps its name, and its arguments keep their order."""

import inspect
from functools import reduce

import pytest

import ascendviz as av

RELEASED = {
    "Case": "api attrs from_dict harness inputs name op outputs platform to_dict",
    "CaseError": "",
    "Plan": (
        "block_dim buffers busy_cores case checked_core checked_element chip_notice decisions explain findings "
        "for_any_chip has_tails kernel key_fields loads outputs owner phases remarks schedule template tile_counts "
        "tiles tiles_per_core tiling_data tiling_key to_dict ub_reserve workspace_bytes "
    ),
    "Platform": "chip cores describe is_950 of to_json ub_bytes",
    "Tile": "boxes bytes_in bytes_out core index is_tail reads writes",
    "View": "figure lang save scene",
    "case": "case keywords",
    "check_tiling": "function dtype buffers rank shapes chip aligned padded balanced lang",
    "compare": "case actual inputs golden method seed max_bytes lang keywords",
    "coverage": "cases keywords",
    "diff": "case other lang changes",
    "dump": "case folder inputs fault core seed overwrite max_bytes keywords",
    "explore": "case view lang keywords",
    "infer": "case keywords",
    "load_cases": "path",
    "plan": "case keywords",
    "run": "case inputs seed max_bytes keywords",
    "sample_inputs": "case seed max_bytes keywords",
    "set_language": "lang",
    "show": "case view core element zoom model lang keywords",
    "simulate": "case inputs fault core seed max_bytes keywords",
    "sweep": "case lang keywords",
    "ops.argmax_from_pytorch": "argmax x data_format",
    "ops.argmax_from_tensorflow": "argmax x data_format include_batch_in_index",
    "ops.argmax_to_pytorch": "argmax x data_format",
    "ops.argmax_to_tensorflow": "argmax x data_format include_batch_in_index",
    "ops.bn_training_reduce": "x data_format api",
    "ops.index_to_masks": "text",
    "ops.masks_to_index": "begin end strides begin_mask end_mask ellipsis_mask new_axis_mask shrink_axis_mask",
    "ops.max_pool_grad": "x1 x2 grad ksize strides padding data_format",
    "ops.max_pool_grad_with_argmax": "x grad argmax ksize strides padding data_format",
    "ops.max_pool_with_argmax": "x ksize strides padding data_format index_dtype nan_prop",
    "ops.slice": "x dim start end step",
    "ops.strided_slice": "x begin end strides begin_mask end_mask ellipsis_mask new_axis_mask shrink_axis_mask",
}


@pytest.mark.parametrize("path", RELEASED)
def test_a_released_name_is_still_there(path):
    thing, names = reduce(getattr, path.split("."), av), RELEASED[path].split()
    if inspect.isclass(thing):
        assert set(names) <= {*dir(thing), *getattr(thing, "__dataclass_fields__", ())}
    else:
        assert [name for name in inspect.signature(thing).parameters if name in names] == names
