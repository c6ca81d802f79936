"""How a reduction's pictures fit numbers and long lists into little room."""

from ascendviz.scenes.lettering import text_width

SIZE = 11


def fitting_size(text: str, width: float) -> float:
    return min(SIZE, (width - 3) / text_width(text or " ", 1))


def number(value: float) -> str:
    """Write a value in few characters.

    >>> number(7), number(12.0), number(0.123456), number(16677.5), number(-2.5e10)
    ('7', '12', '0.1235', '16677.5', '-2.5e+10')
    """
    if abs(value) < 10**7 and value == int(value):
        return str(int(value))
    return f"{value:.1f}" if 10**4 <= abs(value) < 10**5 else f"{value:.4g}"


def elided(count: int, focus: int, room: int) -> list[int | None]:
    """Choose at most `room` places, with None for each gap. The first, the focus and the last are always there.

    >>> elided(100, 1, 6), elided(100, 50, 6)
    ([0, 1, 2, 3, None, 99], [0, None, 50, 51, None, 99])
    """
    if count <= room:
        return list(range(count))
    if focus < room - 2:
        return [*range(room - 2), None, count - 1]
    if focus >= count - (room - 2):
        return [0, None, *range(count - (room - 2), count)]
    return [0, None, *range(focus, focus + room - 4), None, count - 1]
