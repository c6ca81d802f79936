"""`check`: judge a learner's answer to the exercise of the same name."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ascendviz.core.errors import unknown_name
from ascendviz.core.text import Text, speaking
from ascendviz.learn.arguments import check_signature
from ascendviz.learn.calling import Mistake, guarded, silenced
from ascendviz.learn.exercises.broadcasting import BROADCASTING
from ascendviz.learn.exercises.kinds import Quiz, TilingTask
from ascendviz.learn.exercises.long_rows import LONG_ROWS
from ascendviz.learn.exercises.products import PRODUCTS
from ascendviz.learn.exercises.quizzes import QUIZZES
from ascendviz.learn.exercises.tilings import TILINGS
from ascendviz.learn.verdict import Verdict

EXERCISES: dict[str, Quiz | TilingTask] = {**TILINGS, **QUIZZES, **BROADCASTING, **LONG_ROWS, **PRODUCTS}


def check(function: Callable[..., Any], /, *, lang: str | None = None) -> Verdict:
    """Try a function on many inputs and name its first fault. Its name says which exercise it answers."""
    with speaking(lang):
        if (name := _name_of(function)) not in list(EXERCISES):
            raise unknown_name("function", Text("exercise", "练习"), name, EXERCISES)
        exercise = EXERCISES[name]
        check_signature(function, exercise.parameters)
        if _is_blank(function, exercise.first_call):
            return Verdict(
                status="waiting",
                headline=Text(f"Not done yet: {name} is waiting for you.", f"还没有完成：{name} 等你来写。"),
                details=(
                    Text(
                        "Replace the ... with your code and run the cell again. If you are stuck, open the hint below.",
                        "把 ... 换成你的代码，再运行一次这个单元格。没有思路时，可以展开下面的提示。",
                    ),
                ),
            )
        return exercise.judge(name, function)


def _name_of(function: Any) -> Any:
    """A lambda has no name but that of the variable that holds it."""
    own, variables = getattr(function, "__name__", function), getattr(function, "__globals__", {})
    return next((name for name in EXERCISES if own == "<lambda>" and variables.get(name) is function), own)


def _is_blank(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    with suppress(Mistake), silenced(), guarded(function):
        return function(*arguments) is ...
    return False
