import csv
import datetime
import io

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import kmeans_teach as kt
from kmeans_teach.tables import sources

CLEAN = "name,a,b\nx,1.5,1200\ny,-2,30\nz,4.25,7\nw,3,15\n"
VALUES = [[1.5, 1200], [-2, 30], [4.25, 7], [3, 15]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(content, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return kt.read_table(path, **options)

    return read


def notes(table):
    return "\n".join(table.notes)


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def columns_of(**columns):
    return "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values())])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "\t").replace("y\t", "y\t\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1\u202f200 €"),
        CLEAN.replace(",", " ").replace(".", ","),
        CLEAN.replace("1200", '"$1,200.00"').replace("-2", "(2)"),
        CLEAN.replace("30", "30%").replace("-2", "−2").replace("1200", "1.2E+3"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("4.25", "４．２５").replace("0\n", "0 kg\n"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", ",,\n,,,,\n"),
        CLEAN.replace("x", '"two\nlines, quoted"'),
        CLEAN.replace("name,", "").replace(",", " "),
        CLEAN.replace("1200", "1200[a]"),
        CLEAN + "\nTable 2\nname,c,d\np,5,6\nq,7,8\nr,9,1\n",
        CLEAN.replace("b\n", "b\nWho are you?,How much?,How far?\n{1},{2},{3}\n", 1),
        ",a,b\n40,1.5,1200\n7,-2,30\n19,4.25,7\n3,3,15\n",
        CLEAN + "Total,6.75,1252\n",
        "Sales, 2024\nby branch; all\n\n" + CLEAN,
        "Results,,\nYear,2024,\n,,\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Our big survey\n" + CLEAN.replace(",", " "),
        workbook(About=[["Read me"]], Data=[["Title"], [], ["a", "b"], *VALUES]),
    ],
    ids=range(28),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    features = read(content).features
    assert (list(features), features.to_numpy().tolist()) == (["a", "b"], VALUES)


@given(
    rows=st.lists(
        st.tuples(*[st.integers(-(10**8), 10**8)] * 2),
        min_size=3,
        max_size=8,
        unique_by=(lambda r: r[0], lambda r: r[1]),
    ),
    sep=st.sampled_from(",;\t"),
    marks=st.sampled_from([".,", ",.", ", ", ".'"]),
)
def test_any_amounts_survive_any_spelling(read, rows, sep, marks):
    file, amounts = io.StringIO(), np.array(rows) / 100
    spelled = [[f"{x:,.2f}".translate(str.maketrans(".,", marks)) for x in row] for row in amounts]
    csv.writer(file, delimiter=sep).writerows([["a", "b"], *spelled])
    assert np.array_equal(read(file.getvalue()).frame, amounts)


@pytest.mark.parametrize(
    "name, encoding",
    [
        ("Größe für Bäume", "cp1252"),
        ("강남구 발생 건수", "cp949"),
        ("Средняя цена товара", "cp1251"),
    ],
)
def test_an_old_encoding_is_read_and_noted(read, name, encoding):
    content = CLEAN.replace(",a,", f",{name},").encode(encoding)
    assert "not UTF-8" in notes(read(content))
    assert name in read(content, encoding=encoding).features


def test_headers_that_are_missing_numeric_or_repeated(read):
    assert read("1.5,2\n3,4\n5,9\n").features.shape == (3, 2)
    years = read("country,2019,2020\nA,1.5,2\nB,3,4\nC,5,9\n")
    assert list(years.features) == ["2019", "2020"]
    assert "header=False" in notes(years)
    assert len(read("2019,2020\n3,4\n5,9\n", header=False).features) == 3
    assert list(read("a,a\n1,2\n3,5\n").features) == ["a", "a_2"]


@pytest.mark.parametrize("first", ["v,NA,NA", "v,1.5x,3", "v,,", "v,2.S,4O"])
def test_a_faulty_first_row_is_not_taken_for_the_header(read, first):
    table = read(CLEAN.replace("x,", f"{first}\nx,"))
    assert (list(table.frame), table.features.index[0]) == (["name", "a", "b"], 1)


def test_numbers_make_a_header_only_where_there_is_no_other(read):
    body = "1.5,2.5,3.7\n4.5,2.1,9.9\n"
    assert list(read("400,450,500\n" + body).features) == ["400", "450", "500"]
    assert len(read("a,b,c\n0,1,2\n" + body).features) == 3


def test_a_lone_code_of_nines_is_noted_without_stopping(read):
    table = read(columns_of(a=[3, 1, 99, 2, 5, 4, 3]))
    assert ("99 in row 4" in notes(table), table.questions) == (True, [])


def test_one_column(read):
    assert read("height\n1,5\n2\n1,75\n").features["height"].tolist() == [1.5, 2, 1.75]
    assert read("Our heights\nheight in m\n1.5\n2\n").features["height in m"].tolist() == [1.5, 2]


def test_two_readings_are_named_with_the_option_that_settles_them(read):
    doubtful = "a;b\n1,234;5\n2,500;7\n"
    with pytest.raises(ValueError, match=r"'1,234' in row 2 of 'a'.*decimal=','"):
        read(doubtful)
    assert read(doubtful, decimal=",").features["a"].tolist() == [1.234, 2.5]
    assert read(doubtful + "0,125;1\n").features["a"].tolist() == [1.234, 2.5, 0.125]
    thousands = read('a,b\n"1,234",5\n477,7\n')
    assert thousands.features["a"].tolist() == [1234, 477]
    assert "--decimal" in notes(thousands)


def test_only_measures_are_clustered_and_the_rest_is_kept(read):
    n = range(12)
    table = read(
        columns_of(
            person=[at + 1 for at in n],
            CustomerID=[at * at + 5 for at in n],
            code=[f"{at * 7:03}" for at in n],
            day=[20240101 + 2 * at for at in n],
            when=[f"2024-03-{at + 10}" for at in n],
            same=[4] * 12,
            age=[at + 20 for at in n],
            income=[100 + at**3 for at in n],
        )
    )
    assert list(table.features) == ["age", "income"]
    assert (table.frame.shape, table.frame["code"][1]) == ((12, 8), "007")
    assert all(f"Left out {name!r}" in notes(table) for name in list(table.frame)[:6])


def test_a_typo_costs_its_row_and_not_its_column(read):
    table = read(CLEAN.replace("4.25", "4.2S") + "\nv,NA,1\nu,8,1,200\n")
    assert table.features.index.tolist() == [0, 1, 3]
    assert table.frame["a"][2] == "4.2S"
    for words in "'4.2S' in row 4", "row 7: a number is missing in 'a'", "row 8: too many cells":
        assert words in notes(table)


@pytest.mark.parametrize("code", [-200, -1, 9999])
def test_a_likely_missing_code_is_kept_as_written_and_asked_about(read, code):
    content = columns_of(a=[code, 21, 25, code, 30, 28, 22], b=[1.5, 2, 3, 4, 5, 6, 7])
    table = read(content)
    assert table.features["a"][0] == code
    assert f"missing=[{code}]" in table.questions[0]
    assert read(content, real=[code]).questions == []
    assert len(read(content, missing={"A": code}).features) == 5


def test_mixed_units_are_not_clustered(read):
    assert "'b': it mixes the units g and kg" in notes(read("a,b\n1,5 kg\n2,700 g\n4,2 kg\n"))


def test_a_class_code_is_named(read):
    content = columns_of(size=np.arange(20) / 2, kind=[1, 2] * 10)
    assert "exclude=['kind']" in notes(read(content))
    assert list(read(content, exclude="kind").features) == ["size"]
    with pytest.raises(ValueError, match="did you mean 'size'"):
        read(content, columns=["sise"])


def test_a_workbooks_dates_and_other_sheets(read):
    days = [[datetime.date(2024, 1, day), day / 2] for day in range(1, 5)]
    content = workbook(First=[["day", "a"], *days], Second=[["b"], [1], [5], [3]])
    assert list(read(content).features) == ["a"]
    assert "sheet='Second'" in notes(read(content))
    assert list(read(content, sheet="Second").features) == ["b"]


@pytest.mark.parametrize(
    "content, words",
    [
        (b"", "is empty"),
        (b" \n,,\n", "is empty"),
        (bytes(range(256)) * 9, "not a table"),
        (b"PK\x03\x04broken", "not a table"),
        ("a,b\n", "no numeric column|no rows"),
        ("a,b\nx,y\nz,w\n", "no numeric column"),
        (CLEAN.replace("y", '"y'), "row 3.*never closed"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "2 names, but row 2 has 4 cells"),
    ],
    ids=range(8),
)
def test_a_useless_file_gets_one_sentence(read, content, words):
    with pytest.raises(ValueError, match=words):
        read(content)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_UNPACKED_BYTES", "MOST_CELLS"])
def test_size_limits(read, monkeypatch, limit):
    monkeypatch.setattr(sources, limit, 5)
    with pytest.raises(ValueError, match="the limit is"):
        read(workbook(Data=VALUES))


def test_a_stray_cell_far_away_is_refused_before_it_is_loaded(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    with pytest.raises(ValueError, match="1,048,576 rows by 16,384 columns"):
        read(file.getvalue())
