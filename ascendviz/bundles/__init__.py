"""The JavaScript modules, as one file for each place where they run. `npm run build` writes them."""

from functools import cache
from importlib.resources import files


@cache
def bundle(name: str) -> str:
    return files(__name__).joinpath(f"{name}.min.js").read_text("utf-8")
