import csv

import numpy as np
import pandas as pd
import pytest
from player_checks import serious_faults
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

import kmeans_teach as kt
from kmeans_teach.cli import main
from kmeans_teach.tables import writing

HOSTILE = "<img src=x onerror=window.ran=1></script>"
TYPED = [
    ["code", "=note", "cluster", HOSTILE, "b"],
    ["007", "NA", "old", "-1.50", "10"],
    ["008", "=1+1", "old", "-1", "11"],
    ["009", "@home", "old", "NA", "12"],
    ["010", "-", "new", "9", "50"],
    ["011", "-x", "new", "9.5", "52"],
]


@pytest.fixture
def typed(tmp_path):
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(TYPED)
    return tmp_path / "in.csv"


def two_groups():
    centres = np.repeat([[90_000, 2], [30_000, 8]], 60, axis=0)
    values = np.random.default_rng(0).normal(centres, [4000, 0.5])
    return pd.DataFrame(values, range(500, 620), ["income", "spending"]).assign(city="A")


def test_clusters_are_described_in_the_original_units():
    frame = two_groups()
    clustering = kt.cluster_table(frame)
    rich = clustering.labels[500]
    assert clustering.choice.best == 2
    assert set(clustering.descriptions[rich].split(", ")) == {"high income", "low spending"}
    assert clustering.centres.loc[rich, "income"] == pytest.approx(frame["income"].iloc[:60].mean())
    assert clustering.frame.drop(columns="cluster").equals(frame)
    assert "standardised" in repr(clustering)
    assert repr(clustering) == repr(kt.cluster_table(frame))


def test_no_clusters_and_many_clusters_are_both_told():
    noise = pd.DataFrame(np.random.default_rng(0).uniform(size=(500, 3)))
    assert "No clusters" in repr(kt.cluster_table(noise))
    assert kt.cluster_table(kt.datasets.blobs(800, 16), exclude=["source"]).choice.best == 16


def test_a_missing_code_stops_the_command_until_it_is_settled(capsys):
    command = ["cluster", str(kt.datasets.shoppers_file()), "-k", "4"]
    assert main(command) == 1
    assert "--missing 999" in capsys.readouterr().err
    assert main([*command, "--missing", "age=999"]) == 0
    assert "231 of 240 rows" in capsys.readouterr().out


def test_csv_keeps_cells_as_typed_and_disarms_formulas(typed):
    assert main(["cluster", str(typed), "-k", "2", "-o", str(typed.with_name("out.csv"))]) == 0
    with typed.with_name("out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    disarmed = {text: f"'{text}" for text in ("=note", "=1+1", "@home", "-x")}
    assert [row[:-1] for row in rows] == [[disarmed.get(c, c) for c in row] for row in TYPED]
    name, a, b, left_out, c, d = (row[-1] for row in rows)
    assert (name, left_out) == ("cluster_2", "")
    assert a == b != c == d


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(typed):
    kt.cluster_table(typed, 2).save(typed.with_name("out.xlsx"))
    rows = CalamineWorkbook.from_path(typed.with_name("out.xlsx")).get_sheet_by_index(0).to_python()
    assert rows[1][:-1] == ["007", "NA", "old", -1.5, 10]
    assert (rows[2][1], rows[3][3], rows[3][-1]) == ("=1+1", "NA", "")


def test_the_input_is_never_overwritten(typed, capsys):
    before = typed.read_bytes()
    assert main(["cluster", str(typed), "-o", str(typed.parent / "." / typed.name)]) == 1
    assert "never overwritten" in capsys.readouterr().err
    assert typed.read_bytes() == before


def test_a_failure_leaves_the_old_file_and_nothing_else(typed, monkeypatch):
    def disk_full(path, *_):
        path.write_text("half", encoding="utf-8")
        raise OSError(28, "No space left")

    monkeypatch.setattr(writing, "_write_text", disk_full)
    typed.with_name("out.csv").write_text("earlier", encoding="utf-8")
    with pytest.raises(ValueError, match="No space left"):
        kt.cluster_table(typed, 2).save(typed.with_name("out.csv"))
    assert typed.with_name("out.csv").read_text(encoding="utf-8") == "earlier"
    assert len(list(typed.parent.iterdir())) == 2


def test_a_missing_file_gets_one_line(tmp_path, capsys):
    assert main(["cluster", str(tmp_path / "none.csv")]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_the_report_works_offline_and_users_text_stays_text(page, tmp_path):
    frame = two_groups().rename(columns={"income": HOSTILE}).assign(city=HOSTILE)
    kt.cluster_table(frame).report(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("status")).to_contain_text("Converged")
    expect(page.get_by_role("rowheader", name=HOSTILE)).to_be_visible()
    assert page.evaluate("window.ran") is None
    assert serious_faults(page, "html") == []
