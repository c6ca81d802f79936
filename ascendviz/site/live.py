"""Live examples for any static site: put `explorer_html` in a page, list `EXTRA_JAVASCRIPT` and
`EXTRA_CSS` in it, and call `write_assets` on the built site. The script finds the rest from its own address."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from ascendviz.core.text import LANGUAGES, Text, speaking
from ascendviz.operators.registry import entries, lookup, operators
from ascendviz.render.exploration import Exploration
from ascendviz.site.explorer import assets, runtime
from ascendviz.site.explorer.form import form_html, operator_picker, preset_cases
from ascendviz.site.explorer.frames import explanation_of, frame_of

FOLDER = "assets/live"
EXTRA_JAVASCRIPT = (f"{FOLDER}/explorer.js",)
EXTRA_CSS = (f"{FOLDER}/explorer.css",)

_WORDS = {
    "loading": Text("Loading Python…", "正在加载 Python……"),
    "opening": Text("Loading Python, which will draw this case…", "正在加载 Python，随后即画出该用例……"),
    "waiting": Text("Loading Python… Your change will follow.", "正在加载 Python……随后即显示你的修改。"),
    "ready": Text("Python is ready: edit any value.", "Python 已就绪：可修改任意值。"),
    "absent": Text(
        "This site was built without Python: it shows only pictures drawn in advance, and cannot be edited.",
        "本站构建时未包含 Python：只能查看预先画好的图，无法编辑。",
    ),
    "disk": Text(
        "From disk, only some presets work. To edit, serve this folder: python -m http.server",
        "直接打开文件时只能使用部分预设。如需编辑，请在此目录运行 python -m http.server",
    ),
    "failed": Text(
        "Python could not be loaded, so editing is unavailable. Reload to try again.",
        "Python 加载失败，因此无法编辑。刷新页面可重试。",
    ),
    "needsPython": Text("This needs Python, which is unavailable here.", "此操作需要 Python，但当前不可用。"),
    "tooSlow": Text("That took too long and was stopped.", "计算时间过长，已停止。"),
    "fault": Text("That could not be drawn: ", "无法绘制："),
    "badLink": Text("This link could not be opened. ", "无法打开此链接。"),
    "longLink": Text("It is too large to be a share link.", "链接过大，不是有效的分享链接。"),
    "copied": Text("Link copied", "链接已复制"),
    "mendFirst": Text("Correct the marked value first.", "请先改正标出的值。"),
    "bit": Text("bit {bit} of {name}: entry {bit}", "{name} 的第 {bit} 位：第 {bit} 项"),
}


def explorer_html(op: str, *, lang: str, any_operator: bool = False) -> str:
    """Write an explorer, open on the operator's first preset. `any_operator` adds the picker of all operators."""
    operator = lookup(op)
    preset = operator.presets[0]
    state = Exploration(preset_cases(operator.name)[preset.name], preset.view, lang=lang)
    frame = frame_of(state)
    markup, explanation = frame.pop("markup"), explanation_of(state)
    with speaking(lang):
        form = form_html(state, operator_picker(entries(), operator.name) if any_operator else "")
        words = {name: str(text) for name, text in _WORDS.items()}
        share = Text("Share link", "分享链接")
        return (
            f'<section class="av-explorer av-themed{" av-any-operator" * any_operator}" lang="{state.lang}" '
            f'data-frame="{_attribute(frame)}" data-words="{_attribute(words)}" data-search-exclude>'
            f'<div class="av-form">{form}</div><div class="av-problem" role="alert" hidden></div>'
            f'<div class="av-strip"><span class="av-status" role="status">'
            f"{Text('Playing and editing need JavaScript.', '播放和编辑需要 JavaScript。')}</span>"
            f'<span class="av-verdict">{escape(frame["verdict"])}</span>'
            f'<input class="av-address" type="text" readonly hidden aria-label="{share}">'
            f'<button type="button" class="av-share">{share}</button></div>'
            f'<div class="av-holder">{markup}</div><code class="av-code">{escape(frame["code"])}</code>'
            f'<details class="av-explained"{" hidden" * (not explanation)}{" open" * any_operator}>'
            f"<summary>{Text('The plan, explained', '切分详解')}</summary>"
            f'<div class="av-explanation">{explanation}</div></details></section>'
        )


def write_assets(folder: Path, *, langs: Iterable[str] = LANGUAGES, ops: Iterable[str] | None = None) -> None:
    """Write what the explorers of `ops` (by default, all) need under `folder`, the top folder of the site."""
    chosen = operators() if ops is None else [lookup(op) for op in ops]
    has_runtime = bool(chosen) and runtime.write_runtime(folder / FOLDER)
    assets.write_front_end(folder / FOLDER, chosen, langs, has_runtime=has_runtime)


def _attribute(data: object) -> str:
    return escape(assets.compact(data))
