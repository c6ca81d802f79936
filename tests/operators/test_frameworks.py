"""What the frameworks share: their tables, operators made from them, and the conversion of values."""

import math
import subprocess
import sys

import numpy as np
import pytest

from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.operators.frameworks import maths, values
from ascendviz.operators.frameworks.building import settings_for, usual_row
from ascendviz.operators.frameworks.table import members
from ascendviz.operators.registry import entries, lookup
from ascendviz.operators.short_form import from_settings

MEMBERS = {member.name: member for name in ("elementwise", "broadcast", "reduce") for member in members(name)}
EDGES = [0.0, -0.0, 0.1, -0.5, 1.0, -1.0, 2.5, -130.9, 257.0, 65519.0, 65520.0, 3e9, -3e19, 3.4e38, 1e-40]
EDGES += [math.inf, -math.inf, math.nan]


def test_every_row_has_a_short_form_that_gives_its_dtypes():
    for member in MEMBERS.values():
        operator = lookup(member.name)
        assert member.summary.en != member.summary.zh
        assert usual_row(member) in member.graphs
        for row in member.graphs:
            settings = settings_for(member, row, (4, 4)) | {n: [0] for n in member.list_inputs if n in member.inputs}
            case = from_settings(operator, settings)
            for name, dtype in zip(member.tensor_inputs, row.dtypes, strict=True):
                assert name in member.optional_inputs or case.inputs[name].dtype == dtype, (member, row)
            assert row.out_dtype in ELEMENT_BYTES


def test_canns_add_keeps_clear_of_the_teaching_one():
    add = lookup("math/add")
    assert (add.name, add.ir_name, add.folder, add.listing.category) == ("math/add", "Add", "math_add", "math")


def test_a_listing_says_where_the_documents_are_silent():
    adds, asin = (lookup(name).listing for name in ("Adds", "Asin"))
    assert (adds.has_row, adds.has_product_table, len(adds.products)) == (False, True, 4)
    assert (asin.has_row, asin.has_product_table, asin.unit) == (True, False, "AI Core/AI CPU")


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "bool", "int8", "uint8", "int32", "int64"])
def test_numbers_and_arrays_convert_alike(dtype):
    numbers = np.float32([*EDGES, *np.random.default_rng(0).normal(0, 300, 200)])
    with np.errstate(all="ignore"):
        arrays = values.widened(values.converted(numbers, dtype))
    assert repr([maths.converted(number, dtype) for number in numbers.tolist()]) == repr(arrays.tolist())


def test_floats_lose_their_fraction_and_wrap():
    assert values.converted(np.float32([2**31, -2.9, 2**32 + 512]), "int32").tolist() == [-(2**31), -2, 512]


def test_an_entry_says_what_its_operator_does():
    for entry in entries():
        operator = lookup(entry.name)
        assert (entry.framework, entry.counterparts) == (operator.framework, operator.counterparts), entry.name
        assert set(entry.families) == set(operator.families), entry.name
        if entry.path:
            assert (entry.category, entry.ir_name) == (operator.listing.category, operator.ir_name), entry.name


def test_the_catalogue_loads_no_operator_and_a_picture_no_numpy():
    code = (
        "import sys; from ascendviz.operators.registry import entries; assert len(entries()) > 50\n"
        "assert not [name for name in sys.modules if name.endswith('.definition')]\n"
        "import ascendviz as av; av.show('GeluV2', view='data'); assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
