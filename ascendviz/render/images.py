"""PNG and GIF, from the SVG stills. They need the `export` extra."""

from io import BytesIO

from ascendviz.core.errors import UnusableError
from ascendviz.core.text import Text
from ascendviz.render import svg
from ascendviz.render.layout import lay_out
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

_STEP_MILLISECONDS = 1000


def png(scene: Scene, step: int, *, theme: str, width: float) -> bytes:
    return bytes(resvg_py.svg_to_bytes(svg_string=svg.still(scene, step, theme=theme, width=width), zoom=2))


def gif(scene: Scene, *, theme: str, width: float) -> bytes:
    """Loop through all steps, starting at the poster."""
    count, total_width = len(scene.steps), svg.still_width(lay_out(scene, width), width)
    header_height = max(svg.header(scene, step, total_width)[1] for step in range(count))
    stills = (
        svg.still(scene, (scene.poster + turn) % count, theme=theme, width=width, header_height=header_height)
        for turn in range(count)
    )
    first, *rest = (Image.open(BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=s)))).convert("RGB") for s in stills)
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=_STEP_MILLISECONDS, loop=0)
    return file.getvalue()
