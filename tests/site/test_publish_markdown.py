import random

import pytest
from bs4 import BeautifulSoup

from ascendviz.site.audit.tables import grid, html_tables
from ascendviz.site.publish import products
from ascendviz.site.publish.document import from_markdown
from tests.site.repository import FILES, HOSTILE, RICH


def body(text):
    """Read the written page back, as a browser would."""
    return BeautifulSoup(from_markdown("README.md", text).body.decode(), "html5lib")


def texts(element, selector):
    return [found.text.strip() for found in element.select(selector)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_typical_readme(newline):
    document = from_markdown("README.md", RICH.replace("\n", newline))
    page = body(RICH.replace("\n", newline))
    assert not document.problems
    assert texts(page, "h2") == ["产品支持情况", "功能说明", "参数说明", "调用说明"]
    assert texts(page, "td .av-term")[0] == "Ascend 950PR/Ascend 950DT"
    assert len(page.select("li math[display=block] mtr")) == 2
    assert texts(page, "li li li") == ["第三层。"]
    assert "共N*C*H个" in page.text
    assert grid(list(html_tables(str(page)))[1])[2] == ["y", "输出", "vector<dtype>", "FLOAT32、fp16"]
    assert (texts(page, "td code"), len(page.select("td math msup"))) == (["x"], 1)
    assert "$" not in page.text
    assert not page.select("pre")


@pytest.mark.parametrize(
    "text",
    [
        "$$\na_i*b_i*c\n$$",
        "公式：\n$$a_i*b_i*c$$\n其中",
        "公式：\n\n        $$\n        a_i*b_i*c\n\n        $$\n",
        "- 公式：\n\n\t$$\n\ta_i*b_i\n\t* c\n\t$$",
        "> $$\n> a_i*b_i*c\n> $$",
        "|a|\n|-|\n|$a_i*b_i*c$|",
        "<table><tr><td>$a_i*b_i*c$</td></tr></table>",
    ],
)
def test_a_formula_wherever_it_stands(text):
    page = body(text)
    assert texts(page, "math") == ["ai∗bi∗c"]
    assert not page.select("pre, em")


@pytest.mark.parametrize(
    "text", ["`$a$`", "```sh\necho $a $b\n```", "    echo $a $b", "cd ${HOME}/${USER}", "$5 and $6", r"\$a\$"]
)
def test_dollars_that_are_no_formula(text):
    page = body(text)
    assert not page.select("math")
    assert page.text.count("$") == 2


@pytest.mark.parametrize(
    ("latex", "selector", "expected"),
    [
        (r"a=1\\b=2", "mtr", ["a=1", "b=2"]),
        (r"a \tag{3}", "mtext", ["(3)"]),
        (r"\pi*a", "mi", ["π", "a"]),
        (r"\operatorname{\bar{x}}", "mover mi", ["x"]),
        (r"a &lt; b", "mo", ["<"]),
        (r"\mathop{\max}\limits_{j} a \\ \mathop{\arg\max}\limits_{k} b", "munder", ["maxj", "argmaxk"]),
        (r"\mathop{\sum}\limits_{j} a", "munder", ["∑j"]),
        (r"a && b", "math", ["a&&b"]),
        (r"\text{if $x > 0$}", "mo", [">"]),
    ],
)
def test_latex_as_readmes_write_it(latex, selector, expected):
    assert texts(body(f"$${latex}$$"), selector) == expected


@pytest.mark.parametrize("latex", [r"\nosuch", "{" * 7000, r"\newcommand{\a}{b}\a"], ids=["unknown", "deep", "macro"])
def test_a_faulty_formula_is_shown_as_written(latex):
    document = from_markdown("README.md", f"text\n\n$${latex}$$")
    assert texts(document.body, "code") == [latex]
    assert [problem.place for problem in document.problems] == ["README.md:3"]


def test_emphasis_and_bars():
    assert texts(body("*one* and a*b*c, **注意：**二"), "em, b") == ["one", "注意："]
    assert texts(body("|a|b|\n|-|-|\n|取`|x|`|乙|"), "td") == ["取|x|", "乙"]


def test_anchors_are_distinct():
    page = body('# A b\n## A b\n<a name="Top"></a>')
    assert [element["id"] for element in page.select("[id]")] == ["a-b", "a-b-1", "top"]


def test_products_from_either_kind_of_table():
    assert products.supported(body(RICH)) == ["Ascend 950PR/950DT"]
    assert products.supported(body(FILES["signal/echo/README.md"])) == ["Atlas A2"]
    assert products.supported(body("# Stub")) == []


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_scraps_of_markup_stay_inert(seed):
    generator, source = random.Random(seed), RICH + HOSTILE
    for _ in range(30):
        starts = generator.choices(range(len(source)), k=12)
        page = body("".join(source[start : start + generator.randrange(120)] for start in starts))
        assert not page.select("script, style, iframe, svg")
        assert not [name for element in page.select("*") for name in element.attrs if name.startswith("on")]
