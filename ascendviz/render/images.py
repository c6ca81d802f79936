"""PNG and GIF, from the SVG stills. They need the `export` extra."""

from io import BytesIO

from ascendviz.core.errors import UnusableError
from ascendviz.core.text import Text
from ascendviz.render import svg
from ascendviz.render.layout import lay_out
from ascendviz.render.motion import MOTION_SECONDS, STEP_SECONDS, moving_steps
from ascendviz.render.theme import PALETTES
from ascendviz.scenes.model import Scene

try:
    import resvg_py
    from PIL import Image
except ImportError as error:
    raise UnusableError(
        "path",
        Text(
            'PNG and GIF need the export extra: in the clone, run pip install ".[export]". HTML and SVG need nothing.',
            'PNG 和 GIF 需要 export 可选依赖：请在仓库目录中运行 pip install ".[export]"。HTML 和 SVG 无需额外依赖。',
        ),
    ) from error

_COLOURS = 160
_FRAME_SECONDS = 0.06
_MOST_MOVING_FRAMES = 200  # so that a long scene is saved in seconds, and stays small


def png(scene: Scene, step: int, *, theme: str, width: float) -> bytes:
    return bytes(resvg_py.svg_to_bytes(svg_string=svg.still(scene, step, theme=theme, width=width), zoom=2))


def gif(scene: Scene, *, theme: str, width: float) -> bytes:
    """Loop through all steps and their motion, starting at the poster."""
    total_width = svg.still_width(lay_out(scene, width), width)
    header_height = max(svg.header(scene, step, total_width)[1] for step in range(len(scene.steps)))
    times, seconds = zip(*_frames(scene), strict=True)

    def picture(time: float) -> Image.Image:
        still = svg.still(scene, time, theme=theme, width=width, header_height=header_height)
        return Image.open(BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=still)))).convert("RGB")

    # With one palette for all frames, what does not move is stored once.
    palette = _palette([picture(time) for time in times[:: max(1, len(times) // 3)]], theme)
    frames = (_indexed(picture(time), palette) for time in times)
    file, durations = BytesIO(), [10 * round(100 * length) for length in seconds]
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()


def _palette(samples: list[Image.Image], theme: str) -> bytes:
    """Return the theme's colours and the blends that some frames have, leaving room for transparency."""
    own = list(dict.fromkeys(bytes.fromhex(colour[1:7]) for colour in PALETTES[theme].values()))
    width, height = samples[0].size
    joined = Image.frombytes("RGB", (width, height * len(samples)), b"".join(sample.tobytes() for sample in samples))
    blends = joined.quantize(_COLOURS - len(own), Image.Quantize.FASTOCTREE).getpalette() or []
    return b"".join([*own, bytes(blends)])[: 3 * _COLOURS]


def _indexed(picture: Image.Image, palette: bytes) -> Image.Image:
    # Pillow looks a pixel up by its top six bits, which would turn white into the nearest grey.
    coarse = Image.new("P", (1, 1))
    coarse.putpalette(bytes(level & ~3 for level in palette))
    indexed = picture.quantize(palette=coarse, dither=Image.Dither.NONE)
    indexed.putpalette(palette)
    return indexed


def _frames(scene: Scene) -> list[tuple[float, float]]:
    """Return the time that each frame shows, and for how many seconds."""
    count, motion = len(scene.steps), scene.flow or MOTION_SECONDS
    moving = moving_steps(scene) & set(range(count))
    parts = max(2, min(round(motion / _FRAME_SECONDS), _MOST_MOVING_FRAMES // max(1, len(moving))))
    frames = []
    for step in ((scene.poster + turn) % count for turn in range(count)):
        following = (step + 1) % count
        between = range(1, parts) if following in moving else ()
        whole = scene.flow if scene.flow and following else STEP_SECONDS
        frames.append((float(step), whole - len(between) * motion / parts))
        frames += [(following - 1 + part / parts, motion / parts) for part in between]
    return frames
