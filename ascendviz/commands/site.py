"""`ascendviz site`: publish a CANN repository's op_list and READMEs."""

import argparse
import os
import re
import shlex
import sys
from importlib.util import find_spec

from ascendviz.core.errors import UnusableError, must_be
from ascendviz.core.text import Text, counted
from ascendviz.files.paths import as_path
from ascendviz.site.audit.checkout import Checkout
from ascendviz.site.audit.report import printable
from ascendviz.site.publish.output import replacing

_DOCS_EXTRA = ("mkdocs", "material", "math_core", "nh3", "pagefind_bin", "platformdirs", "pygments")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkout", type=as_path, metavar="CHECKOUT", help="top folder of the repository")
    parser.add_argument(
        "-o", "--output", type=as_path, required=True, metavar="DIR", help="a new or empty folder, or an earlier site"
    )
    parser.add_argument(
        "--source-url",
        metavar="URL",
        help="where the repository's files are on the web, such as https://HOST/OWNER/ops-nn/blob/master; "
        "without it, the linked files become pages of the site",
    )


def run(arguments: argparse.Namespace) -> int:
    _require_docs_extra()
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")  # the theme's notice is for those who choose the theme
    from ascendviz.site.publish import contents, explorers, theme

    if arguments.source_url is not None and not re.fullmatch(r"https?://[^\s/]\S*", arguments.source_url):
        rule = Text("an address that starts with https:// or http://", "以 https:// 或 http:// 开头的网址")
        raise UnusableError("source_url", must_be("--source-url", arguments.source_url, rule).message)
    checkout = Checkout.open(arguments.checkout)
    with replacing(arguments.output, checkout=checkout.root) as scratch:
        site = contents.gather(checkout, arguments.source_url)
        theme.write(site, scratch, name=checkout.root.name)
        if site.explored:
            explorers.write_assets(scratch, site.explored)
    for problem in site.problems:
        print(printable(f"{problem.place}: {problem.message}"), file=sys.stderr)
    serve = f"python -m http.server --bind 127.0.0.1 -d {shlex.quote(str(arguments.output))}"
    print(site.tally)
    print(
        Text(
            f"Wrote {counted(len(site.pages), 'page')} to {arguments.output}. To read and search them: {serve}",
            f"已在 {arguments.output} 生成 {len(site.pages)} 个页面。浏览和搜索请运行：{serve}",
        )
    )
    return 0


def _require_docs_extra() -> None:
    if missing := ", ".join(module for module in _DOCS_EXTRA if find_spec(module) is None):
        install = 'pip install ".[docs]"'
        message = Text(
            f"`ascendviz site` needs the docs extra (missing: {missing}). In the clone, run: {install}",
            f"`ascendviz site` 需要 docs 可选依赖（缺少 {missing}）。请在仓库目录中运行：{install}",
        )
        raise UnusableError("site", message)
