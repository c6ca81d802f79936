"""PNG and GIF, from the SVG stills. They need the `export` extra."""

from io import BytesIO

from ascendviz.core.errors import UnusableError
from ascendviz.core.text import Text
from ascendviz.render import svg
from ascendviz.render.layout import lay_out
from ascendviz.render.motion import MOTION_SECONDS, STEP_SECONDS, moving_steps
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

_FRAME_SECONDS = 0.06
_MOST_MOVING_FRAMES = 200  # so that a long scene is saved in seconds, and stays small


def png(scene: Scene, step: int, *, theme: str, width: float) -> bytes:
    return bytes(resvg_py.svg_to_bytes(svg_string=svg.still(scene, step, theme=theme, width=width), zoom=2))


def gif(scene: Scene, *, theme: str, width: float) -> bytes:
    """Loop through all steps and their motion, starting at the poster."""
    total_width = svg.still_width(lay_out(scene, width), width)
    header_height = max(svg.header(scene, step, total_width)[1] for step in range(len(scene.steps)))
    times, seconds = zip(*_frames(scene), strict=True)
    stills = (svg.still(scene, time, theme=theme, width=width, header_height=header_height) for time in times)
    frames = (Image.open(BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=s)))).convert("RGB") for s in stills)
    file, durations = BytesIO(), [10 * round(100 * length) for length in seconds]
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()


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
