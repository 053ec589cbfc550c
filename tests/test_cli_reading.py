"""A table as people save it gives the clean table's edges, or a message that names the cause."""

import gzip

import numpy as np
import pandas as pd
import pytest

import grank
from command import assert_edges, run
from grank.cli.arguments import parse
from grank.cli.inputs import load
from networks import band_table

X = band_table(60, 5, ["a", "b", "c", "d", "é f"]).round(4)
NET = grank.fit(X)
CSV = X.to_csv(index=False)
LINES = CSV.splitlines(keepends=True)
SAMPLES = [f"s{k}" for k in range(60)]
SHUFFLED = np.random.default_rng(0).permutation(60) * 7 + 1000
GENES = X.set_axis(SAMPLES).T


@pytest.fixture
def fit(capsys, tmp_path):
    def fit(content, *options, name="table.csv"):
        path = tmp_path / name
        if callable(content):
            content(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run(capsys, "fit", path, "--quiet", *options)

    return fit


def with_first(name, values, **options):
    return pd.concat([pd.Series(values, name=name), X], axis=1).to_csv(index=False, **options)


def with_last(name, values):
    return X.assign(**{name: values}).to_csv(index=False)


def with_line(number, line):
    return "".join([*LINES[: number - 1], line + "\n", *LINES[number - 1 :]])


SAME = {
    "clean": (CSV, ""),
    "byte-order mark": (CSV.encode("utf-8-sig"), ""),
    "Windows line ends": (CSV.replace("\n", "\r\n"), ""),
    "old Mac line ends": (CSV.replace("\n", "\r"), ""),
    "tabs": (X.to_csv(index=False, sep="\t"), ""),
    "semicolons": (X.to_csv(index=False, sep=";"), ""),
    "decimal commas": (X.to_csv(index=False, sep=";", decimal=","), ""),
    "quoted decimal commas": (X.to_csv(index=False, decimal=","), ""),
    "all quoted": (X.to_csv(index=False, quoting=1), ""),
    "padded": (CSV.replace(",", " , "), ""),
    "trailing separators": (CSV.replace("\n", ",\n"), ""),
    "trailing separators below the header": (
        LINES[0] + "".join(LINES[1:]).replace("\n", ",\n"),
        "",
    ),
    "pandas index": (X.to_csv(), "labels the rows"),
    "pandas index, twice": (X.reset_index(names="Unnamed: 0").to_csv(), "'Unnamed: 0'"),
    "R write.csv": (X.set_axis(SAMPLES).to_csv(quoting=2), "labels the rows"),
    "R write.table": (X.to_csv(sep=" ", quoting=2, index_label=False), "labels the rows"),
    "R write.csv2": (X.to_csv(sep=";", decimal=","), "labels the rows"),
    "title": ("Results, final\n\n" + CSV, "Results final"),
    "title in a sheet": ("Results,,,,\n,,,,\n" + CSV, "'Results'"),
    "comment": ("# made by a tool, v2, on Monday\n" + CSV, "made by a tool"),
    "numpy.savetxt": ("# " + CSV, ""),
    "numpy.savetxt with spaces": ("# " + X.to_csv(index=False, sep=" "), ""),
    "empty rows": (with_line(9, ",,,,") + "\n", "line 9, 63"),
    "dates": (with_first("day", pd.date_range("2020", periods=60)), "'day'"),
    "probes": (with_first("probe", [f"{k}_s_at" for k in SHUFFLED]), "'probe'"),
    "counter": (with_first("X", range(1, 61)), "'X'"),
    "counter at the end": (with_last("year", range(1960, 2020)), "'year'"),
    "shuffled ID": (with_last("patient_id", SHUFFLED), "'patient_id'"),
    "repeated ID": (with_first("Subject", np.arange(60) // 3), "'Subject'"),
    "remarks": (with_last("remark", ["fine, really", "two\nlines", ""] * 20), "'remark'"),
}


@pytest.mark.parametrize(("content", "note"), SAME.values(), ids=SAME)
def test_same_edges_and_a_note_for_all_that_is_left_out(fit, content, note):
    outcome = fit(content)
    assert_edges(outcome.table(), NET)
    assert note in outcome.err if note else outcome.err.count("Note") == len(NET.notes)


def two_sheets(path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Measured in May"]}).to_excel(book, sheet_name="About")
        X.to_excel(book, sheet_name="Data", startrow=2, startcol=1)


FORMATS = {
    "t.tsv.gz": gzip.compress(X.to_csv(sep="\t").encode()),
    "t.CSV": CSV,
    "t.parquet": X.to_parquet,
    "indexed.parquet": X.set_axis(SHUFFLED).to_parquet,
    "t.xlsx": lambda path: X.to_excel(path, index=False),
    "sheets.xlsx": two_sheets,
}


@pytest.mark.parametrize("name", FORMATS)
def test_formats(fit, name):
    assert_edges(fit(FORMATS[name], name=name).table(), NET)


def test_tables_without_names(fit):
    net = grank.fit(X.to_numpy())
    assert_edges(fit(lambda path: np.save(path, X), name="t.npy").table(), net)
    assert "--no-header" in fit(lambda path: np.savetxt(path, X)).error()
    assert_edges(fit(lambda path: np.savetxt(path, X), "--no-header").table(), net)
    numbered = pd.DataFrame(X.to_numpy())
    assert_edges(fit(numbered.to_csv(index=False)).table(), grank.fit(numbered))


SETTLED = {
    "cp1252": (CSV.encode("cp1252"), "--encoding", ["--encoding", "cp1252"]),
    "UTF-16": (CSV.encode("utf-16"), "--encoding", ["--encoding", "utf-16"]),
    "two headers": ("p,p,q,q,r\n" + CSV, "same name", ["--skip-rows", "1"]),
    "dates as numbers": (with_first("d8", np.sort(SHUFFLED) ** 2), "'d8'", ["--exclude", "d8"]),
    "seconds": (with_last("t", np.arange(60) * 0.72), "'t'", ["--exclude", "t"]),
    "unnamed fractions": (with_first("", np.arange(60) / 7), "--row-names", ["--row-names"]),
    "totals": (X.to_csv() + "Total,1,2,3,4,5\n", "'Total'", ["--exclude", "Total"]),
    "own missing code": (with_line(4, "?,?,?,?,?"), "line 4, column 'a': '?'", ["--na", "?"]),
    "percentages": (with_last("p", [f"{k}%" for k in SHUFFLED]), "column 'p'", ["--exclude", "p"]),
}


@pytest.mark.parametrize(("content", "cause", "options"), SETTLED.values(), ids=SETTLED)
def test_doubt_is_an_error_that_an_option_settles(fit, content, cause, options):
    assert cause in fit(content).error()
    assert_edges(fit(content, *options).table(), NET)


LONG = band_table(400, 3).to_csv(index=False)
REFUSED = {
    "empty": ("", "empty"),
    "header only": (LINES[0], "no rows"),
    "one column": (X[["a"]].to_csv(index=False), "two columns"),
    "units": (with_line(2, "mg,mg,kg,s,s"), "line 2 has no numbers"),
    "a long row": (with_line(7, "1,2,3,4,5,6"), "line 7 has 6 fields"),
    "a late long row": (LONG + "1,2,3,4\n", "saw 4"),
    "a short row": (with_line(7, "1,2,3"), "line 7 has no value for 'd'"),
    "a name too few": (CSV.replace("a,", "", 1), "lacks a name"),
    "a name too many": ("z," + CSV, "no values in 'é f'"),
    "an unnamed column": (CSV.replace(",c,", ",,", 1), "column 3 has values"),
    "a bad cell": (with_line(7, "1,2,#DIV/0!,4,5"), "line 7, column 'c': '#DIV/0!'"),
    "a bad first cell": (with_line(7, "oops,2,3,4,5"), "line 7, column 'a': 'oops'"),
    "a bad cell in a first row of data": ("oops,2,3,4,5\n" + "".join(LINES[1:]), "--no-header"),
    "stray quotes": (
        with_first("s", SAMPLES).replace("s3,", '"s3,').replace("s6,", 's6",'),
        "line 5",
    ),
    "not text": (bytes(range(256)), "not UTF-8"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusals_name_the_cause(fit, content, cause):
    assert cause in fit(content).error()


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.npy", "t.csv.gz", "t.xls"])
def test_a_file_that_is_not_what_its_name_says(fit, name):
    assert name in fit(CSV, name=name).error()


@pytest.mark.parametrize(("sep", "decimal", "wrong"), [(",", ".", ";"), (";", ",", ",")])
def test_a_wrong_separator_is_named(fit, sep, decimal, wrong):
    content = X.to_csv(index=False, sep=sep, decimal=decimal)
    assert f"--sep {wrong!r} does not split" in fit(content, "--sep", wrong).error()
    assert_edges(fit(content, "--sep", sep).table(), NET)


def test_a_pickled_array_is_not_loaded(fit):
    outcome = fit(lambda path: np.save(path, X.to_numpy(object)), name="t.npy")
    assert "allow_pickle" in outcome.error()


def test_marks_between_thousands(fit):
    whole = (X * 1000).round().astype(int)
    german = whole.map(lambda value: f"{value:,}".replace(",", ".")).to_csv(index=False, sep=";")
    assert "--decimal" in fit(german).error()
    assert_edges(fit(german, "--thousands", ".").table(), grank.fit(whole))


def test_a_sheet_with_numbers_and_text_in_another_notation(fit):
    mixed = X.assign(a=[f"{value:.4f}".replace(".", ",") for value in X.a])
    outcome = fit(lambda path: mixed.to_excel(path, index=False), "--thousands", ".", name="t.xlsx")
    assert_edges(outcome.table(), NET)


def test_a_possible_id_is_never_used_silently(fit):
    assert "repeats: 'code'" in fit(with_last("code", SHUFFLED)).err
    kept = fit(with_first("dose", np.argsort(np.argsort(X.a))[::-1].values), "--keep", "dose")
    assert kept.status == 0
    assert "'dose'" not in kept.err


def test_a_first_column_of_booleans_is_a_variable(fit):
    flagged = pd.concat([(X.a > 0).rename("high"), X.drop(columns="a")], axis=1)
    assert_edges(fit(flagged.to_csv(index=False)).table(), grank.fit(flagged))


@pytest.mark.parametrize("index_label", ["", "gene", False])
def test_genes_in_rows(fit, index_label):
    assert_edges(fit(GENES.to_csv(index_label=index_label), "--transpose").table(), NET)


@pytest.mark.parametrize(
    ("names", "heading"),
    [(["NA", "nan", "007", "1e5", "TP53"], ""), (["7157", "672", "1", "25", "9"], "entrez_id")],
)
def test_the_names_of_genes_stay_as_written(fit, names, heading):
    genes = GENES.set_axis(names).assign(description="a kinase")
    outcome = fit(genes.to_csv(index_label=heading), "--transpose")
    assert_edges(outcome.table(), grank.fit(X.set_axis(names, axis=1)))
    assert "'description'" in outcome.err


def test_genes_named_in_another_column(fit):
    genes = GENES.set_axis([f"ENSG{k}" for k in range(5)]).assign(symbol=X.columns)
    outcome = fit(genes.to_csv(index_label="gene"), "--transpose", "--exclude", "gene")
    assert_edges(outcome.table(), NET)


def test_repeated_genes(fit):
    assert "'a'" in fit(GENES.set_axis(list("abcda")).to_csv(), "--transpose").error()


@pytest.mark.parametrize("name", ["gene_expression", "sachs", "fmri_rest68", "credit_default"])
def test_no_real_variable_is_taken_for_an_id(data, name, capsys):
    table, _ = load(parse(["fit", str(data.FOLDER / f"{name}.csv")]))
    np.testing.assert_array_equal(table, data.read(name))
    assert capsys.readouterr().err == ""
