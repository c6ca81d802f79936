"""What each colour name means, in the light and the dark theme."""

from ascendviz.scenes.model import RAMP_COLOURS

THEMES = ("auto", "light", "dark")
HAN = "'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC'"
# Not system-ui: on Linux that is DejaVu Sans, which is far wider than the layout allows for.
SANS = f"'Segoe UI', 'Helvetica Neue', Arial, 'Liberation Sans', {HAN}"
MONO = f"ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', {HAN}"

# Okabe and Ito's colours, ordered so that neighbours stay apart for colour-blind readers.
_OWNERS = ("#E69F00", "#56B4E9", "#CC79A7", "#F0E442", "#009E73", "#D55E00", "#0072B2")
# Lightness changes steadily along each, so that the order also shows in grey.
_RAMPS = ("#CDEFC4", "#8AD5DA", "#86ADF0", "#AE8BE0"), ("#21614A", "#1A678A", "#425DBE", "#8350B8")
_PLAIN = {
    "paper": ("#FFFFFF", "#171A21"),
    "cell": ("#F1F3F7", "#262B36"),
    "faint": ("#F8F9FB", "#1D2129"),
    "grid": ("#C9CFDA", "#464E5E"),
    "muted": ("#5D6778", "#A0A9BA"),
    "ink": ("#1B2230", "#E9ECF2"),
    "veil": ("#FFFFFFC4", "#171A21C4"),
    "hatch": ("#1B223080", "#E9ECF299"),
    "seam": ("#00000038", "#00000047"),
    "black": ("#10141C", "#10141C"),
    "white": ("#FFFFFF", "#FFFFFF"),
}
_SIGNALS = {
    "accent": ("#1B62D6", "#6FB0FF"),
    "warm": ("#C75300", "#FFAB52"),
    "good": ("#007A5A", "#3FD0A0"),
    "bad": ("#C81E4A", "#FF7391"),
}


def _mixed(colour: str, paper: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(paper[1:]), strict=True)
    return "#" + bytes(round(share * top + (1 - share) * below) for top, below in pairs).hex().upper()


def _palette(is_dark: bool) -> dict[str, str]:
    colours = {name: pair[is_dark] for name, pair in (_PLAIN | _SIGNALS).items()}
    for name in _SIGNALS:
        colours[f"{name}_soft"] = _mixed(colours[name], colours["paper"], 0.26 if is_dark else 0.16)
    for number, share in enumerate((0.06, 0.24, 0.46, 0.76, 1)):
        colours[f"shade{number}"] = _mixed(colours["accent"], colours["paper"], share)
    stops = _RAMPS[is_dark]
    for number in range(RAMP_COLOURS):
        along = number * (len(stops) - 1) / (RAMP_COLOURS - 1)
        before = min(int(along), len(stops) - 2)
        colours[f"ramp{number}"] = _mixed(stops[before + 1], stops[before], along - before)
    for number, colour in enumerate(_OWNERS):
        colours[f"owner{number}"] = colour
        colours[f"owner{number}_soft"] = _mixed(colour, colours["paper"], 0.36)
    return colours


PALETTES = {"light": _palette(False), "dark": _palette(True)}


def variables(theme: str) -> str:
    """Declare a theme's colours as CSS variables."""
    return "".join(f"--av-{name}:{value};" for name, value in PALETTES[theme].items())


def paint_rules(scope: str, theme: str | None = None) -> str:
    """Return the CSS for the `f-` (fill) and `s-` (stroke) classes: in a theme's colours, or through the variables."""
    colours = PALETTES[theme] if theme else {name: f"var(--av-{name})" for name in PALETTES["light"]}
    return "".join(
        f"{scope} .f-{name}{{fill:{value}}}{scope} .s-{name}{{stroke:{value}}}" for name, value in colours.items()
    )


def font_rules(scope: str) -> str:
    return f"{scope} text{{font-family:{SANS},sans-serif;white-space:pre}}{scope} .mono{{font-family:{MONO},monospace}}"
