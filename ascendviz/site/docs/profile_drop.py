"""The box onto which a reader drops a profiler's table. profiles/js/drop.js brings it to life."""

import json
from html import escape
from pathlib import Path

from ascendviz.core.chips import CHIPS, Chip
from ascendviz.core.text import Text, language
from ascendviz.operators.registry import operators
from ascendviz.profiles import EXAMPLE, page
from ascendviz.site import live

_SCRIPT = Path(live.EXTRA_JAVASCRIPT[0]).with_name("profile.js")
_WORDS = {
    "working": Text("Working in your browser…", "正在你的浏览器中处理……"),
    "absent": Text(
        "This site was built without Python, so it cannot read a table.", "本站构建时未包含 Python，无法读取表格。"
    ),
    "disk": Text(
        "From disk, no table can be read. Serve this folder: python -m http.server",
        "直接打开文件时无法读取表格。请在此目录运行 python -m http.server",
    ),
    "failed": Text("Python could not be loaded. Reload to try again.", "Python 加载失败。刷新页面可重试。"),
    "tooSlow": Text(
        "That took too long and was stopped. Use ascendviz profile on your machine.",
        "处理时间过长，已停止。请在本机使用 ascendviz profile。",
    ),
}
_INVITATION = Text(
    "Drop kernel_details.csv or op_summary_*.csv here", "把 kernel_details.csv 或 op_summary_*.csv 拖到这里"
)
_PRIVATE = Text(
    "It is read in your browser, and nothing is sent anywhere.", "文件只在你的浏览器中读取，不会发送到任何地方。"
)


def drop_html() -> str:
    words = escape(json.dumps({name: str(text) for name, text in _WORDS.items()}))
    table = escape(EXAMPLE.read_text("utf-8")).replace("\n", "&#10;")
    styles = (page.stylesheet() + Path(__file__).with_name("profile_drop.css").read_text("utf-8")).replace("\n", "")
    explorer = live.explorer_html(operators()[0].name, lang=language(), any_operator=True)
    return (
        f'<div class="av-drop av-themed" lang="{language()}" data-words="{words}" data-search-exclude>'
        f"<style>{styles}</style>"
        f'<div class="av-profile-box"><p><b>{_INVITATION}</b><br>{_PRIVATE}</p><div class="av-profile-actions">'
        f'<label class="av-choose">{Text("Choose a file", "选择文件")}'
        '<input class="av-profile-file" type="file" multiple></label>'
        f'<button class="av-example" data-name="{EXAMPLE.name}" data-table="{table}">'
        f"{Text('Try a made-up table', '试用一张虚构的表')}</button>{_chip_menu()}"
        f'<button data-save="html">{Text("Save page", "保存网页")}</button>'
        f'<button data-save="csv">{Text("Save CSV", "保存 CSV")}</button></div>'
        '<progress class="av-profile-progress" hidden></progress><p class="av-reading" role="status"></p></div>'
        f'<div class="av-profile-result"></div><div class="av-opened" hidden>{explorer}</div></div>'
    )


def _chip_menu() -> str:
    """Chips with the same cores give the same result, so one stands for each group."""
    groups: dict[Chip, str] = {}
    for name, chip in CHIPS.items():
        groups.setdefault(chip, name)
    words = Text("{title}, {cube} + {vector} cores", "{title}，{cube} + {vector} 核")
    options = "".join(
        f'<option value="{name}">{words.format(title=family.title, cube=cube, vector=vector)}</option>'
        for (family, vector, cube), name in groups.items()
    )
    label, inferred = Text("Chip", "芯片"), Text("Infer the chip", "自动推断芯片")
    return f'<select class="av-chip" aria-label="{label}"><option value="">{inferred}</option>{options}</select>'


def write_script(site: Path) -> None:
    """It holds plotly, so only a reader who drops a table downloads it."""
    (site / _SCRIPT).parent.mkdir(parents=True, exist_ok=True)
    (site / _SCRIPT).write_text(page.script(), "utf-8")
