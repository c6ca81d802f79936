"""Runs under Pyodide during a build, and turns the sources beside it into bytecode.

Pyodide ships its standard library as source, so a reader's browser would spend half of its start on compiling.
"""

import marshal
import sys
import zipfile
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path

STANDARD_LIBRARY = "pyodide/python_stdlib.zip"
_UNCHECKED_HASH = (1).to_bytes(4, "little") + bytes(8)


def main(request: str) -> None:
    """Answering `request` shows which modules of the standard library a page uses."""
    top = Path(__file__).parent
    for source in [top / "parts.py", *(top / "ascendviz").rglob("*.py")]:
        source.with_suffix(".pyc").write_bytes(_bytecode(source.read_bytes(), source.relative_to(top).as_posix()))
        source.unlink()
    from ascendviz.site.explorer.frames import answer

    answer(request)
    import_module("ascendviz.site.cells.running")
    used = {str(getattr(module, "__file__", "")).partition(".zip/")[2] for module in list(sys.modules.values())}
    with zipfile.ZipFile(top / STANDARD_LIBRARY) as library:
        contents = {name: library.read(name) for name in library.namelist()}
    with zipfile.ZipFile(top / STANDARD_LIBRARY, "w", zipfile.ZIP_DEFLATED) as library:
        for name, content in contents.items():
            is_used = name in used and name.endswith(".py")
            library.writestr(name + "c" * is_used, _bytecode(content, name) if is_used else content)


def _bytecode(source: bytes, name: str) -> bytes:
    return MAGIC_NUMBER + _UNCHECKED_HASH + marshal.dumps(compile(source, name, "exec", dont_inherit=True))
