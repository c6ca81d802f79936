"""Small TTK tables, written for these tests."""

import csv
import io

HEADER = [
    *("testcase_name", "op_name", "input_shapes", "input_dtypes", "input_formats", "output_shapes", "output_dtypes"),
    *("attributes", "input_data_ranges", "precision_tolerances", "absolute_precision", "is_enabled"),
]
POOL = {
    "testcase_name": "pool",
    "op_name": "max_pool_grad_with_argmax",
    "input_shapes": "((2, 9, 9, 8), (2, 5, 5, 8), (2, 5, 5, 8))",
    "input_dtypes": "('fp16', 'fp16', 'int32')",
    "input_formats": "('NHWC',)",
    "output_shapes": "((2, 9, 9, 8),)",
    "output_dtypes": "('float16',)",
    "attributes": "{'ksize': [1, 3, 3, 1], 'strides': [1, 2, 2, 1], 'padding': 'SAME', 'dynamic_shape': '[[-2]]'}",
    "input_data_ranges": "((-1, 1), (10, 20), (2, 10))",
    "precision_tolerances": "((0.01, 0.05),)",
    "absolute_precision": "1e-08",
    "is_enabled": "True",
}
SLICE = {
    "testcase_name": "切片",
    "op_name": "strided_slice",
    "input_shapes": "[[6, 40], [2], [2], [2]]",
    "input_dtypes": "('float', 'int64', 'int64', 'int64')",
    "output_shapes": "(3, 38)",
    "output_dtypes": "'float32'",
    "attributes": "{'begin': [-0, 1], 'end_in__': [0, -1], 'strides': [2, 1], 'end_mask': 1, '#internal': 3}",
    "input_data_ranges": '((-0, float("inf"), nan), (None, 3))',
}
REDUCE = {
    "testcase_name": "reduce",
    "op_name": "bn_training_reduce",
    "input_shapes": "((2, 3, 4, 5),)",
    "input_dtypes": "bfloat16",
    "input_formats": "'NCHW'",
    "output_shapes": "REDUCE",
    "is_enabled": "1",
}
BLOCKED = {
    "testcase_name": "blocked",
    "op_name": "max_pool_grad",
    "input_shapes": "((1, 2, 4, 4, 16), (1, 2, 2, 2, 16), (1, 2, 2, 2, 16))",
    "input_ori_shapes": "((1, 4, 4, 20), (1, 2, 2, 20), (1, 2, 2, 20))",
    "input_dtypes": "('float16',)",
    "input_formats": "('NC1HWC0',)",
    "input_ori_formats": "('NHWC',)",
    "output_shapes": "((1, 2, 4, 4, 16),)",
    "output_ori_shapes": "((1, 4, 4, 20),)",
    "output_dtypes": "('float32',)",
    "output_formats": "('NC1HWC0',)",
    "output_ori_formats": "('NHWC',)",
    "attributes": "{'ksize': [1, 2, 2, 1], 'strides': [1, 2, 2, 1], 'padding': 'VALID'}",
}


def text_of(rows, header=None, **dialect):
    text = io.StringIO()
    columns = header or list(dict.fromkeys([*HEADER, *(name for row in rows for name in row)]))
    writer = csv.DictWriter(text, columns, **{"lineterminator": "\n"} | dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def write(folder, *rows, header=None):
    path = folder / "table.csv"
    path.write_text(text_of(rows, header), encoding="utf-8")
    return path
