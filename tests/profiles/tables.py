"""Tables as a profiler writes them."""

import csv
import io

TORCH = {
    "name": "Name",
    "type": "Type",
    "kind": "Accelerator Core",
    "start": "Start Time(us)",
    "us": "Duration(us)",
    "blocks": "Block Dim",
    "mix": "Mix Block Dim",
    "hf32": "HF32 Eligible",
    "x": "Input Shapes",
    "x_dtypes": "Input Data Types",
    "x_formats": "Input Formats",
    "y": "Output Shapes",
    "y_dtypes": "Output Data Types",
    "y_formats": "Output Formats",
}
MSPROF = TORCH | {
    "name": "Op Name",
    "type": "OP Type",
    "kind": "Task Type",
    "start": "Task Start Time(us)",
    "us": "Task Duration(us)",
    "blocks": "Block Num",
    "mix": "Mix Block Num",
}


def row(type, x=None, y=None, us=10, blocks=40, dtype="FLOAT16", **cells):
    made = {"name": f"{type}1", "type": type, "kind": "AI_VECTOR_CORE", "us": us, "blocks": blocks, "mix": 0}
    for side, shapes in (("x", x), ("y", y)):
        if shapes is not None:
            count = shapes.count(";") + 1
            made[side] = f'"{shapes}"'
            made |= {f"{side}_dtypes": ";".join([dtype] * count), f"{side}_formats": ";".join(["ND"] * count)}
    return made | {"start": "1764246877073569.640\t"} | cells


def text_of(rows, headings=TORCH, separator=","):
    headings = {key: key for cells in rows for key in cells} | headings
    text = io.StringIO()
    lines = [headings.values(), *([cells.get(key, "N/A") for key in headings] for cells in rows)]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(lines)
    return text.getvalue()


def write(path, rows, headings=TORCH):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text_of(rows, headings), "utf-8")
    return path
