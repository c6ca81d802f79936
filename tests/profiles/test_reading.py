import csv
import json
import random
import subprocess
import sys
from collections import Counter

import pytest
from bs4 import BeautifulSoup

import ascendviz as av
from ascendviz import cli
from ascendviz.profiles import EXAMPLE, page, reading, tally
from tests.profiles.tables import MSPROF, TORCH, row, text_of, write

ROWS = [
    row("Gelu", "64,128", "64,128", 2.5, name="激活函数"),
    row("Other", "4;", "4", 7.25, 1),
    row("Gelu", "64,128", "64,128"),
]


@pytest.fixture
def read(tmp_path):
    return lambda rows, **options: av.profile(write(tmp_path / "table.csv", rows), **options)


def lines(found):
    return [(layer.op, layer.calls, layer.duration_us) for layer in found.layers]


def test_layers_add_up_as_a_plain_loop_does_wherever_the_pieces_end(read, monkeypatch):
    monkeypatch.setattr(reading, "PIECE_BYTES", 37)
    chance, rows, times = random.Random(1), [], Counter()
    for _ in range(400):
        op, size, us = chance.choice("ABC"), chance.choice("248"), chance.randrange(1, 9000) / 8
        rows.append(row(op, size, size, us, x_formats=chance.choice(["ND", "FORMAT_ND", "NCHW", "NCL"])))
        times[op, (int(size),)] += us
    assert [
        ((layer.op, layer.inputs[0].shape), layer.duration_us) for layer in read(rows).layers
    ] == times.most_common()


@pytest.mark.parametrize(
    "content",
    [
        text_of(ROWS, MSPROF).encode(),
        text_of(ROWS, {key: name.upper() for key, name in reversed(TORCH.items())}).encode(),
        text_of(ROWS).replace("\n", "\r\n").encode("utf-8-sig"),
        text_of(ROWS).encode("gbk"),
        text_of(ROWS, separator="\t").encode("utf-16"),
        text_of(ROWS, separator=";").replace("2.5", "2,5").encode(),
        f"My run\n\n{text_of(ROWS[:1])},,,\n{text_of(ROWS[1:], MSPROF)}".rstrip().encode(),
    ],
    ids=["msprof", "reordered", "excel", "gbk", "utf-16", "decimal comma", "joined"],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    found = av.profile(tmp_path / "a.csv")
    assert lines(found) == [("Gelu", 2, 12.5), ("Other", 1, 7.25)]
    assert (found.layers[0].name, found.layers[0].case.inputs["x"].shape, found.notes) == ("激活函数", (64, 128), [])


def test_a_bad_row_is_reported_and_spoils_no_other(tmp_path, capsys):
    header, good, *_ = text_of(ROWS).splitlines()
    bad = [good.replace("2.5", cell) for cell in ("fast", "nan", "-1", "2,5")]
    bad += [good.replace(",40,", ",4.5,"), 'x,"never closed', good[:-20], "x" * 200_000]
    (tmp_path / "a.csv").write_text("\n".join([header, *(line for each in bad for line in (each, good))]), "utf-8")
    assert cli.main(["profile", str(tmp_path / "a.csv"), "--json"]) == 1
    printed = capsys.readouterr()
    assert [(line["calls"], line["duration_us"]) for line in map(json.loads, printed.out.splitlines())] == [(8, 20)]
    assert all(f"a.csv, line {line}: " in printed.err for line in range(2, 18, 2))
    assert "line 2: Duration(us) is 'fast'" in printed.err


@pytest.mark.parametrize("order", [1, -1])
def test_communication_stands_apart_and_is_counted_once(read, order):
    def collective(name, start):
        return row("HcomAllReduce", us=100, kind="COMMUNICATION", name=name, start=f"1779440805810723.{start}")

    rows = [collective("own", 419), *ROWS, collective("AivKernel", 419), collective("AivKernel", 420)]
    found = read(rows[::order])
    assert [(layer.calls, layer.duration_us) for layer in found.communication] == [(2, 200)]
    assert sum(layer.share for layer in found.layers) == pytest.approx(1) and len(found.layers) == 2


def test_level_0_goes_by_name_and_says_how_to_record_shapes(read):
    names = ["aclnnMuls_MulAiCore_Mul", "Conv2D1", "aclnnMuls_MulAiCore_Mul"]
    found = read([row("N/A", kind="N/A", blocks=0, name=name) for name in names])
    assert lines(found) == [("Mul", 2, 20), ("N/A", 1, 10)]
    assert "ProfilerLevel.Level1" in repr(found) and not found.cases


def test_the_busiest_pipe_ignores_counters_that_outlast_the_kernel(read):
    def call(time, load, compute):
        return row("A", "4", "4", **{"aiv_time(us)": time, "aiv_mte2_ratio": load, "aiv_vec_ratio": compute})

    (layer,) = read([call(9, 0.5, 0.25), call(9, 0.75, "N/A"), *[call(26000, 0, 1)] * 5]).layers
    assert layer.busiest_pipe == ("aiv_mte2", 0.625)


def test_the_chip_is_inferred_by_time_and_marked(read):
    rows = [row("A", "1", "1", 90, 48), row("B", "1", "1", 5, 64), row("C", "1", "1", 3, 256)]
    rows += [row("D", "1", "1", 3, 12), row("D", "1", "1", 1, 24)]
    found = read(rows)
    assert "Atlas A2 or A3: 24 cube and 48 vector cores (inferred from the block counts)" in repr(found)
    assert [(layer.blocks, layer.idle_share) for layer in found.layers[2:]] == [((12, 24), 0.6875), ((256,), 0)]
    named = read(rows, chip="910B3")
    assert named.layers[0].cores == 40 and "suggests another chip" in named.notes[0]
    assert read([row("A", "1", "1", 90, 4), row("B", "1", "1", 1, 40)]).layers[0].cores is None


def test_the_counters_tell_the_chip_of_small_kernels(read):
    vector = row("A", "1", "1", 10, 2, **{"aiv_time(us)": 8, "aiv_total_cycles": 8 * 2 * 1650})
    cube = row("B", "1", "1", 10, 1, kind="AI_CORE", **{"aic_total_cycles": 13200, "cube_utilization(%)": 4})
    assert [(layer.cores, layer.to_dict()["chip_inferred_from"]) for layer in read([vector, cube]).layers] == [
        (40, "counters"),
        (20, "counters"),
    ]


def test_of_a_folder_one_table_is_read(tmp_path):
    raw = tmp_path / "a_ascend_pt/PROF_1"
    for name, op in (("1", "Old"), ("slice_0_7", "First"), ("slice_1_8", "Second")):
        write(raw / f"mindstudio_profiler_output/op_summary_{name}.csv", [row(op)], MSPROF)
    (raw / "mindstudio_profiler_output/op_statistic_1.csv").write_text("OP Type,Count,Total Time(us)\nA,1,2\n")
    (raw / "device_0").mkdir()
    (raw / "device_0/info.json.0").write_text('{"DeviceInfo": [{"ai_core_num": 24, "aiv_num": 48}]}')
    assert [(layer.op, layer.cores) for layer in av.profile(tmp_path).layers] == [("First", 48), ("Second", 48)]
    write(tmp_path / "a_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", [row("Torch", "4", "4")])
    assert (lines(found := av.profile(tmp_path)), found.notes) == ([("Torch", 1, 10)], [])
    write(tmp_path / "b_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", [row("OtherRank")])
    assert lines(found := av.profile(tmp_path)) == [("Torch", 1, 10)] and "b_ascend_pt" in found.notes[0]


def test_what_is_unusable_is_refused_with_its_cause(tmp_path, capsys, monkeypatch):
    def refusal(*words):
        assert cli.main(["profile", *map(str, words)]) == 2
        return capsys.readouterr().err

    assert "holds no kernel_details.csv" in refusal(tmp_path)
    assert "Cannot read" in refusal(tmp_path / "absent.csv")
    assert "no row" in refusal(write(tmp_path / "empty.csv", []))
    table = write(tmp_path / "a.csv", ROWS)
    assert "would be lost" in refusal(table, "-o", table) and table.read_text("utf-8") == text_of(ROWS)
    assert "use .html or .csv" in refusal(table, "-o", "a.xlsx")
    assert "Unknown chip" in refusal(table, "--chip", "H100")
    assert cli.main(["plan", str(table)]) == 2 and "`ascendviz profile`" in capsys.readouterr().err
    monkeypatch.setattr(tally, "MOST_LAYERS", 1)
    assert "distinct layers" in refusal(table)
    monkeypatch.setattr(tally, "MOST_BYTES", 100)
    assert "the limit is 2 GB" in refusal(table)
    table.write_text("op_name,input_shapes\n")
    assert "not a table of kernels" in refusal(table)


def test_names_stay_text(read, tmp_path):
    names = ["=1+1", "@SUM(A1)", "1-2", "</script><img src=x>", "\x1b[2J"]
    found = read([row(name, "4", "4", 10 - place, name=name) for place, name in enumerate(names)])
    with found.save(tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        saved = [(line["op"], line["name"]) for line in csv.DictReader(file)]
    assert saved == [(f"'{name}",) * 2 for name in (*names[:-1], r"\x1b[2J")]
    shown = BeautifulSoup(page.document(found._ranking), "html.parser")
    assert not shown.find(["img", "script"]) and names[3] in shown.table.text
    assert "<img" not in json.dumps(found.figure().to_dict()) and "\x1b" not in repr(found)


def test_a_report_needs_only_the_standard_library():
    script = f"""
import json, pathlib
from ascendviz.site.profile_worker import answer
ask = lambda piece=b"", **asked: json.loads(answer(json.dumps(asked | {{"lang": "zh"}}), piece))["text"]
ask(action="start", names=["a"], size=1)
ask(pathlib.Path({str(EXAMPLE)!r}).read_bytes(), action="feed", name="a", isFirst=True, isLast=True)
assert "计划 40 个 block = 实测 40 个" in ask(action="report", chip="") and "RmsNorm" in ask(action="csv")
"""
    subprocess.run([sys.executable, "-S", "-c", script], check=True, cwd=EXAMPLE.parents[2])
