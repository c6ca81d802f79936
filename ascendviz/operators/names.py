"""Finding an operator by any of its names: CANN's, PyTorch's or aclnn's. No operator is loaded for it."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache
from typing import Any

from ascendviz.core.errors import CaseError, quoted
from ascendviz.core.text import Text, joined
from ascendviz.operators.registry import Entry, entries

_PYTORCH = re.compile(r"^(?:(?:torch|torch_npu|nn|functional|f|ops|aten|tensor)(?:\.|::))+")
_ACLNN = re.compile(r"^aclnn_?(?:inplace)?(.+?)(?:getworkspacesize)?$")
_LONGEST_NAME = 100
_MOST_SUGGESTIONS = 3
_LEAST_LIKENESS = 0.7


def folded(name: str) -> str:
    """Give all spellings of a name one form, as site/assets/names.js does in the browser.

    >>> folded("MaxPoolGrad"), folded("max_pool_grad"), folded("aclnnInplaceRelu")
    ('maxpoolgrad', 'maxpoolgrad', 'aclnnrelu')
    >>> folded("torch.nn.functional.silu"), folded("F.silu"), folded("nn.ＳiLU()"), folded("aten::silu_")
    ('torchsilu', 'torchsilu', 'torchsilu', 'torchsilu')
    """
    plain = unicodedata.normalize("NFKC", name).strip().lower()
    return re.sub(r"[\W_]", "", _ACLNN.sub(r"aclnn\1", _PYTORCH.sub("torch", plain)))


def other_names(entry: Entry) -> list[str]:
    """List the names, besides its own, that mean this operator.

    >>> other_names(search("Swish")[0])
    ['activation/swish', 'torch.nn.functional.silu', 'silu', 'aclnnSilu', 'aclnnSwish']
    """
    torch, aclnn = entry.counterparts.torch, entry.counterparts.aclnn
    names = (entry.ir_name, entry.path, *torch, *(name.rpartition(".")[2] for name in torch), *aclnn)
    return [name for name in dict.fromkeys(names) if name and folded(name) != folded(entry.name)]


def called(name: str) -> list[Entry]:
    """Return the operators that have exactly this name: as their own, and then as another. Look-alikes come last.

    >>> [entry.name for entry in called("F.gelu")], [entry.name for entry in called("aclnnMean")]
    (['GeluV2', 'Gelu'], ['ReduceMean'])
    """
    key = folded(name)
    found = [entry for entry in entries() if key and key in (*_keys(entry), folded(entry.path))]
    return sorted(found, key=lambda entry: (folded(entry.name) != key, entry.counterparts.difference is not None))


def search(word: str, *, allow_typos: bool = True) -> list[Entry]:
    """Return the operators that are called `word`, then those with it in a name, or else the nearest in spelling.

    >>> [entry.name for entry in search("silu")], search("sigmiod")[0].name, search("Conv2D")
    (['Swish', 'SwishGrad'], 'Sigmoid', [])
    """
    key = folded(word[:_LONGEST_NAME])
    if not key:
        return []
    holders = [entry for entry in entries() if any(_holds(name, key) for name in _keys(entry))]
    holders.sort(key=lambda entry: (not folded(entry.name).startswith(key), len(entry.name)))
    return list(dict.fromkeys([*called(key), *holders])) or (_nearest(key) if allow_typos else [])


def warning(entry: Entry) -> Text | None:
    """Say how the operator differs from what its names suggest, in a sentence that names it."""
    difference = entry.counterparts.difference
    if difference is None or entry.name in difference.en:
        return difference
    return entry.name + Text(": ", "：") + difference


def suggestion(name: Any) -> Text:
    """Offer a few operators in place of an unknown one, and warn of those that only look alike."""
    typed = str(name)[:_LONGEST_NAME]
    exact = called(typed)
    offered = (exact or search(typed))[:_MOST_SUGGESTIONS]
    if not offered:
        return Text("`ascendviz list` shows all operators.", "`ascendviz list` 可列出全部算子。")
    names = joined(Text(" or ", " 或 "), (repr(entry.name) for entry in offered))
    warnings = filter(None, map(warning, offered if exact else offered[:1]))
    return joined(Text(" ", ""), [Text("Did you mean {names}?", "是否想用 {names}？").format(names=names), *warnings])


def unknown_operator(name: Any) -> CaseError:
    unknown = Text(f"Unknown operator {quoted(name)}. ", f"未知的算子 {quoted(name)}。")
    return CaseError("op", unknown + suggestion(name))


@cache
def _keys(entry: Entry) -> tuple[str, ...]:
    """A category is no part of a name, or "act" would find every activation."""
    return tuple(folded(name) for name in (entry.name, *other_names(entry)) if name != entry.path)


def _bare(key: str) -> str:
    return key.removeprefix("aclnn").removeprefix("torch")


def _holds(name: str, key: str) -> bool:
    """A library's prefix counts only at the start, or "or" would find every name of PyTorch's."""
    return name.startswith(key) or key in _bare(name)


def _nearest(key: str) -> list[Entry]:
    owners: dict[str, Entry] = {folded(entry.name): entry for entry in entries()}
    for entry in entries():
        for name in _keys(entry):
            owners.setdefault(_bare(name), entry)
    return list(dict.fromkeys(owners[name] for name in get_close_matches(_bare(key), owners, cutoff=_LEAST_LIKENESS)))
