"""Share links, frames and generated pages, without a browser."""

import json
import random
import re
import subprocess
import sys
import zlib
from base64 import urlsafe_b64encode
from pathlib import Path

import pytest

import ascendviz as av
from ascendviz.operators.registry import operators
from ascendviz.site import live, npm
from ascendviz.site.docs import examples, markers, operator_pages, reference
from ascendviz.site.docs.places import page_path
from ascendviz.site.explorer import assets, frames, links, runtime
from tests.representatives import representatives

DOCS = Path(__file__).parents[2] / "docs"

# Published. Never change this link: add another for a new version.
VERSION_1_LINK = (
    "v=1&view=tiles&core=3&zoom=tiles&step=1&case=eNqVj8EOgjAMht-l5x0GKma7-QZGjoaQKUMaxljWiRjDuzuIB7zppUn_v1_79wWD9"
    "oS9BZkw6B1IyIPHSle5wasGBs6oUPe-i86BrtpWYsePp1Ls9iK6aN09EMgXjHOhRjkN8rzlImNJKgoGVXjOEtSmVyHJYGJw0Te06_F0NYc2ZNu"
    "4eVDmPnuc8SIy8fCfBC1_0K9UwtJiipgKwS_QkrLsFLUgN0uAVWMMOkL6KJyB1Y9SjWuFGo-2_RKn6Q1GFnXN"
)


def answer(link, action=None, *values, edits=None, lang="en"):
    request = {"link": link, "lang": lang, "edits": edits or {}, "action": action, "values": values}
    return json.loads(frames.answer(json.dumps(request)))


def link_holding(content):
    return "v=1&view=tiles&case=" + urlsafe_b64encode(zlib.compress(content)).decode()


def test_a_version_1_link_opens_for_ever():
    case, view, options, _ = links.read(VERSION_1_LINK)
    assert case == av.case("StridedSlice", x=(4096, 129), dtype="float16", index="[:, ::2]", chip="Ascend950PR_9579")
    assert (view, options["core"], options["zoom"]) == ("tiles", "3", "tiles")


@pytest.mark.parametrize("operator", operators(), ids=lambda operator: operator.folder)
def test_every_preset_survives_a_link(operator):
    for preset in operator.presets:
        case = av.case(operator.name, **preset.settings)
        shared = links.read(links.write(case, preset.view, {"element": (2**60 + 1, 0), "model": {"rate": 1.5}}))
        assert shared == (case, preset.view, {"element": f"{2**60 + 1}, 0", "model": {"rate": 1.5}}, False)


def test_no_cut_or_mistyped_link_gives_another_case():
    intended = links.read(VERSION_1_LINK).case
    for length in range(len(VERSION_1_LINK)):
        with pytest.raises(av.CaseError):
            links.read(VERSION_1_LINK[:length])
    rng = random.Random(4)
    for _ in range(200):
        place = rng.randrange(VERSION_1_LINK.index("case="), len(VERSION_1_LINK))
        link = VERSION_1_LINK[:place] + rng.choice("aZ0-%é<") + VERSION_1_LINK[place + 1 :]
        try:
            assert links.read(link).case == intended
        except av.CaseError as error:
            assert error.field == "link"


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (VERSION_1_LINK.replace("v=1", "v=2"), "version is '2'"),
        (VERSION_1_LINK + "a" * links.LONGEST_LINK, "too large"),
        (link_holding(b" " * 1_000_000), "too large"),
        (link_holding(b"[" * 50_000), "damaged"),
        (link_holding(b"\xff\xfe\xfd"), "damaged"),
        (link_holding(b"[1]"), "an object"),
        (link_holding(b'{"op": "Conv", "inputs": {}}'), "Unknown operator"),
        (VERSION_1_LINK.replace("view=tiles", "view=tile"), "Did you mean 'tiles'"),
        (VERSION_1_LINK.replace("core=3", "core=99"), "core is 99"),
    ],
    ids=range(9),
)
def test_a_bad_link_gets_only_a_message(link, words):
    reply = answer(link)
    assert list(reply) == ["problem"]
    assert words in reply["problem"]["message"]


def test_a_bad_edit_keeps_the_picture_until_another_edit_mends_it():
    good = answer(links.write(av.case("BNTrainingReduce", x=(2, 3, 4, 5)), "tiles", {}))
    bad = answer(good["link"], "edit", "x", "2，3，4，5，6")
    assert (bad["link"], bad["markup"], bad["problem"]["control"]) == (good["link"], good["markup"], "x")
    mended = answer(bad["link"], "edit", "data_format", "NCDHW", edits=bad["edits"])
    assert links.read(mended["link"]).case == av.case("BNTrainingReduce", x=(2, 3, 4, 5, 6))
    assert mended["problem"] is None


def test_a_typed_shape_gets_a_real_chip_unless_the_link_says_that_one_was_chosen():
    toy = links.write(av.case("MaxPoolGrad"), "tiles", {})
    assert "tiling key 256 · blockDim 64" in answer(toy, "edit", "x", "1,64,28,28")["verdict"]
    chosen = answer(toy, "edit", "cores", str(av.case("MaxPoolGrad").platform.cores))["link"]
    answer(VERSION_1_LINK)  # the worker now remembers another case, as after a reload
    assert "tiling key 768 · blockDim 4" in answer(chosen, "edit", "x", "1,64,28,28")["verdict"]


@pytest.mark.parametrize("op", ["MaxPoolGrad", "StridedSlice"])
def test_a_page_needs_only_the_standard_library_and_its_own_operator(op):
    link = links.write(av.case(op), "data", {})
    program = (
        "import sys\n"
        "from ascendviz.site.explorer.frames import reply\n"
        "for view in ('data', 'tiles', 'why', 'ub', 'pipeline'):\n"
        f"    assert reply(dict(link={link!r}, lang='zh', action='look', values=[view]))['view'] == view\n"
        "assert not [name for name in sys.modules if 'bn_training_reduce' in name]"
    )
    subprocess.run([sys.executable, "-S", "-c", program], cwd=DOCS.parent, check=True)


@pytest.mark.parametrize(("ci", "fails"), [("true", True), ("false", False)])
def test_only_ci_insists_on_the_runtime(ci, fails, monkeypatch, tmp_path):
    monkeypatch.setenv("CI", ci)
    monkeypatch.delenv("ASCENDVIZ_PYODIDE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(npm, "user_cache_path", lambda name: tmp_path / name)
    if fails:
        with pytest.raises(npm.UnavailableError, match="npm is not installed"):
            live.write_assets(tmp_path, ops=["Add"])
    else:
        assert not runtime.write_runtime(tmp_path)


def test_many_operators_share_the_frames_that_are_drawn_in_advance(tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "MOST_FRAMES", 2 * len(chosen := operators()[:3]))
    assets.write_front_end(tmp_path, chosen, ["en"], has_runtime=True)
    drawn = [json.loads(path.read_text("utf-8").partition("=")[2]) for path in tmp_path.glob("frames/en/*.js")]
    assert sorted(frame["operator"] for frame in drawn) == sorted([operator.folder for operator in chosen] * 2)


def test_examples_show_what_they_really_give():
    page = "```python run\nimport warnings\nn = 6\nwarnings.warn('careful')\n```\n\n```python run\nprint(n)\nn * 7\n```"
    shown = re.findall(r"av-output.*?\n(.*?)```", examples.run_all(page, "page.md"), re.DOTALL)
    assert shown == ["UserWarning: careful\n", "6\n42\n"]
    with pytest.raises(ZeroDivisionError):
        examples.run_all("```python run\n1 / 0\n```", "page.md")


def test_a_mistyped_marker_stops_the_build():
    with pytest.raises(av.CaseError, match="parameters"):
        markers.expand("<!-- av:params -->", "math/add.md", str)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_any_operator_can_do_without_prose(lang):
    pages = operator_pages.default_pages(lang)
    for path in map(page_path, representatives()):
        page = markers.expand(examples.run_all(pages[path], path), path, str)
        assert 'class="av-explorer' in page and "av-output" in page and "<!-- av:" not in page


def test_a_page_claims_only_what_canns_documents_say():
    def part(marker, path):
        return markers.expand(f"<!-- av:{marker} -->", path, str)

    assert "no row" in part("summary", "math/adds.md") and "op_kernel" not in part("summary", "math/adds.md")
    assert "op_kernel" in part("summary", "math/abs.md")
    assert "no table" in part("products", "math/asin.md") and "✗" not in part("products", "math/asin.md")
    assert "✗" in part("products", "math/abs.md")


def test_the_reference_does_not_grow_with_the_frameworks():
    page = markers.expand((DOCS / "reference.md").read_text("utf-8"), "reference.md", str)
    assert "StridedSlice" in page
    assert not re.search("LeakyRelu|leaky_relu|negative.slope", page)


def test_all_of_the_reference_is_translated(monkeypatch):
    asked = {}
    monkeypatch.setattr(reference, "_translated", lambda name, english: asked.setdefault(name, english) or "")
    reference.python(), reference.ops(), reference.commands()
    described = {name for name, english in asked.items() if english}
    assert described == set(reference._chinese()), "ascendviz/site/docs/reference.zh.toml is out of step"


def test_both_languages_have_the_same_pages_with_the_same_examples():
    def parts(path):
        return re.findall(r"^```python (?:run|live)\n.*?^```$|^<!-- av:\w+ -->$", path.read_text("utf-8"), re.M | re.S)

    english = [path for path in DOCS.rglob("*.md") if not path.name.endswith(".zh.md")]
    assert {path.with_suffix(".zh.md") for path in english} == set(DOCS.rglob("*.zh.md"))
    for path in english:
        assert len(parts(path)) == len(parts(path.with_suffix(".zh.md"))), path
