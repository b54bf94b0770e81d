import csv
import io
import json
import signal
import subprocess
import sys
import time
import warnings

import pandas as pd
import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from gnntext_course import load, make_classifier, save
from gnntext_course.results import read_records
from gnntext_course.tools import cli


def gnntext(*arguments, cwd):
    command = [sys.executable, "-m", "gnntext_course", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")


def test_table_plot_and_records(topics_csv, tmp_path):
    done = gnntext("compare", topics_csv, "--models", "svm,textgcn", "--seeds", 2, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    rows = [line.split()[:6] for line in done.stdout.splitlines()]
    assert ["svm", "inductive", "2", "100.00", "±", "0.00"] in rows
    assert ["textgcn", "transductive", "2", "100.00", "±", "0.00"] in rows
    assert done.stdout.splitlines()[-1].startswith("Verdict: use svm, ")
    assert "textgcn (transductive)" in done.stdout
    assert len(list(tmp_path.glob("runs/*.json"))) == 4
    assert (tmp_path / "runs/comparison.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_options_of_a_second_run_which_keeps_the_first_plot(topics_csv, tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs/comparison.png").write_text("the first")
    options = "--models textgcn,texting --seeds 1 --folds 2 --metric macro_f1 --controls --json"
    options += " --set texting.window=5 --set max_epochs=2 --export t.md --export out/t.tex"
    options += " --plot out/p.pdf --baseline texting"
    done = gnntext("compare", topics_csv, *options.split(), cwd=tmp_path)
    found = [
        (run["settings"]["window"], run["settings"]["edges"]) for run in json.loads(done.stdout)
    ]
    assert found == [(w, edges) for w in (20, 5) for edges in ("window", "none", "random")]
    assert "intervals of macro-F1" in done.stderr and "100 documents in 2 folds" in done.stderr
    assert (tmp_path / "runs/comparison.png").read_text() == "the first"
    assert all(
        (tmp_path / name).exists() for name in ["runs/comparison-2.png", "t.md", "out/t.tex"]
    )
    assert (tmp_path / "out/p.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_links_from_the_file_to_a_curve_and_to_answers(linked, tmp_path):
    labels = [label * (i % 10 != 3) for i, label in enumerate(linked.labels)]
    rows = [f"p{i},{text},{labels[i]}" for i, text in enumerate(linked.texts)]
    (tmp_path / "papers.csv").write_text("\n".join(["key,text,label", *rows]))
    (tmp_path / "cites.csv").write_text("\n".join(f"p{i},p{j}" for i, j in linked.links))
    data = ["papers.csv", "--links", "cites.csv", "--id-column", "key"]
    facts = json.loads(gnntext("data", *data, "--json", cwd=tmp_path).stdout)
    assert (facts["links"], facts["isolated_documents"], facts["homophily"]) == (600, 0, 1)

    options = ["--models", "svm,docsgc", "--seeds", 2, "--labels-per-class", "5,20"]
    printed = gnntext("compare", *data, *options, cwd=tmp_path).stdout
    assert printed.count("Verdict: use docsgc (transductive), which beats") == 2
    assert (tmp_path / "runs/comparison.png").exists()

    gnntext("train", *data, "--model", "docsgc", "--out", "m", "--answers", "a.csv", cwd=tmp_path)
    answers = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [(a["id"], a["prediction"]) for a in answers] == [
        (f"p{i}", "food") for i in range(3, 200, 10)
    ]


@pytest.mark.filterwarnings("ignore:Left out")
def test_new_documents_bring_their_links_and_get_their_top_words(linked, tmp_path, monkeypatch):
    def run(command):
        done = CliRunner().invoke(cli.app, command.split(), catch_exceptions=False)
        return done.output

    monkeypatch.chdir(tmp_path)
    cites = [";".join(f"p{j}" for a, j in linked.links if a == i) for i in range(200)]
    table = pd.DataFrame({"text": linked.texts, "label": linked.labels, "cites": cites})
    table = table.rename(index="p{}".format).rename_axis("id")
    table[:160].to_csv("old.csv")
    table[160:].drop(columns="label").to_csv("new.csv")
    pd.DataFrame(linked.links).map("p{}".format).to_csv(
        "all.csv", index=False, header=["from", "to"]
    )
    with pytest.warns(UserWarning, match="to absent ids"):
        printed = run("train old.csv --links old.csv --out m --search hops=0,2")
    assert "Chose hops=2" in printed and "Saved docsage" in printed
    for links in ["new.csv", "all.csv"]:
        run(f"predict m new.csv --links {links} --explain --out a.csv")
        found = pd.read_csv("a.csv").fillna("")
        assert found["prediction"].tolist() == linked.labels[160:]
        assert found["top_words"][0].split(", ")[0] in linked.texts[160].split()[:2]
    with pytest.warns(UserWarning, match="svm does not read the links"):
        run("train old.csv --links all.csv --out m --model svm")
    with pytest.raises(ValueError, match="This model reads no links"):
        run("predict m new.csv --links all.csv")


def test_a_bug_is_not_passed_off_as_a_refusal_and_debug_shows_it(monkeypatch):
    monkeypatch.setattr(cli, "describe", lambda corpus: int("x"))
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)
    monkeypatch.setattr(sys, "argv", ["gnntext", "data", "reviews"])
    with pytest.raises(SystemExit, match="Error: ValueError: invalid literal .*--debug"):
        cli.main()
    monkeypatch.setattr(sys, "argv", ["gnntext", "data", "reviews", "--debug"])
    with pytest.raises(ValueError, match="invalid literal"):
        cli.main()


@pytest.mark.slow
def test_json_is_alone_on_standard_output(topics_csv, tmp_path):
    done = gnntext("compare", topics_csv, "--seeds", 1, "--set", "window=3", "--json", cwd=tmp_path)
    runs = {run["model"]: run for run in json.loads(done.stdout)}
    assert runs["textgcn"]["settings"]["window"] == 3
    assert (runs["svm"]["corpus"], runs["svm"]["macro_f1"]) == ("topics.csv", 1)


@pytest.mark.parametrize(
    "arguments", [["absent.csv"], ["--models", "nope"], ["--set", "nope"], ["--nope"]]
)
@pytest.mark.slow
def test_an_error_is_one_line(tmp_path, arguments):
    done = gnntext("compare", *arguments, cwd=tmp_path)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert line.startswith("Error: ") and arguments[-1] in line


def test_data_counts_by_hand(tmp_path):
    rows = "Review;Class\ngood film;a\nGood  film;b\n!!!;a\nthree more words;b\nno label;\n"
    (tmp_path / "own.csv").write_bytes(rows.encode("utf-16"))
    facts = json.loads(gnntext("data", "own.csv", "--json", cwd=tmp_path).stdout)
    expected = {
        "encoding": "utf_16",
        "separator": ";",
        "text_column": "Review",
        "rows": 5,
        "documents": 4,
        "unlabeled": 1,
        "classes": {"a": 2, "b": 2},
        "tokens": {"least": 0, "median": 2, "most": 3},
        "empty_texts": 1,
        "duplicates": 1,
        "texts_with_two_labels": 1,
    }
    assert {key: facts[key] for key in expected} == expected


@pytest.mark.slow
def test_train_and_predict_keep_the_rows_and_run_no_formula(topics_csv, tmp_path):
    done = gnntext("train", topics_csv, "--model", "textgcn", "--out", "model", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (tmp_path / "new.csv").write_text("id;Text;prediction\n007;=soup+bread;x\n-2; goal team ;\n")
    printed = gnntext("predict", "model", "new.csv", cwd=tmp_path).stdout
    header, *rows = csv.reader(io.StringIO(printed))
    assert header == ["id", "Text", "prediction", "new_prediction", "probability"]
    assert [row[:4] for row in rows] == [
        ["007", "'=soup+bread", "x", "food"],
        ["-2", " goal team ", "", "sport"],
    ]
    best = load(tmp_path / "model").predict_proba(["soup bread"]).max()
    assert float(rows[0][4]) == pytest.approx(best, abs=1e-4)

    (tmp_path / "lines.txt").write_text("=soup, bread\ngoal, team\n")
    gnntext("predict", "model", "lines.txt", "--out", "out/a.xlsx", cwd=tmp_path)
    sheet = load_workbook(tmp_path / "out/a.xlsx").active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["B3"].value) == (
        "=soup, bread",
        "s",
        "sport",
    )


def interrupt(arguments, folder, started):
    command = [sys.executable, "-m", "gnntext_course", *map(str, arguments)]
    endless = ["--set", "max_epochs=100000000", "--set", "patience=100000000"]
    # A shell that runs the tests in the background makes its children ignore Ctrl-C.
    listen = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(
        command + endless, cwd=folder, stderr=subprocess.PIPE, text=True, **listen
    ) as process:
        while started not in process.stderr.readline():
            assert process.poll() is None
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read() and process.wait() == 130


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.slow
def test_ctrl_c_loses_no_finished_run_and_no_earlier_model(topics, topics_csv, tmp_path):
    interrupt(["compare", topics_csv, "--models", "svm,textgcn"], tmp_path, "svm, seed 2")
    assert [run["model"] for run in read_records(tmp_path / "runs")] == ["svm"] * 3
    both = ["compare", topics_csv, "--models", "svm,textgcn", "--jobs", 2, "--seeds", 1]
    interrupt([*both, "--out", "jobs"], tmp_path, "svm, seed 0")
    assert [run["model"] for run in read_records(tmp_path / "jobs")] == ["svm"]

    save(make_classifier("svm").fit(topics.texts, topics.labels), tmp_path / "model")
    topics_csv.write_text(topics_csv.read_text() + "!!!,food\n")  # fit warns of it
    interrupt(["train", topics_csv, "--model", "textgcn", "--out", "model"], tmp_path, "no token")
    assert load(tmp_path / "model").predict(["soup"]).tolist() == ["food"]


@pytest.mark.slow
def test_predict_reads_the_column_that_train_did(tmp_path):
    rows = [
        "great film,pos,a.docx,train",
        "awful film,neg,b.docx,train",
        "great film,+,c.docx,test",
        "so awful,neg,d.docx,test",
    ]
    (tmp_path / "a.csv").write_text("\n".join(["Answer,label,Document,split", *rows]))
    options = ["--text-column", "answer", "--set", "stop_words=None", "--out", "m"]
    told = gnntext("train", "a.csv", *options, cwd=tmp_path).stderr
    assert "the column 'Answer', and the labels 'label'" in told
    assert "1 of 2 test texts have a near copy" in told and "test labels ['+']" in told

    done = gnntext("predict", "m", "a.csv", cwd=tmp_path)
    answers = [(r["label"], r["prediction"]) for r in csv.DictReader(io.StringIO(done.stdout))]
    assert answers == [("pos", "pos"), ("neg", "neg"), ("+", "pos"), ("neg", "neg")]
    assert "4 texts, from the column 'Answer'" in done.stderr


def test_a_test_file_joined_columns_segmented_words_and_blank_lines(tmp_path, monkeypatch):
    def run(command):
        done = CliRunner().invoke(cli.app, command.split(), catch_exceptions=False)
        return list(csv.DictReader(io.StringIO(done.stdout))), done.output

    monkeypatch.chdir(tmp_path)
    for name, thing in {"a.tsv": "水壶", "b.tsv": "台灯"}.items():
        rows = f"head\tbody\tlabel\n这个 {thing}\t结实\t好\n这个 {thing}\t损坏\t差\n"
        (tmp_path / name).write_text(rows, encoding="utf-8")
    options = "--text-column head --text-column body --set tokenizer=whitespace --out m"
    assert "Accuracy on the 2 test texts" in run(f"train a.tsv --test b.tsv {options}")[1]
    assert load("m").vocabulary_.words == sorted(["这个", "水壶", "结实", "损坏"])

    rows, told = run("predict m b.tsv")
    assert [row["prediction"] for row in rows] == ["好", "差"] and "['head', 'body']" in told
    (tmp_path / "new.txt").write_text("结实\n\n损坏\n  \n水壶 结实\n", encoding="utf-8")
    rows, told = run("predict m new.txt")
    found = [(row["input_row"], row["prediction"]) for row in rows]
    assert found == [("1", "好"), ("3", "差"), ("5", "好")] and "Skipped 2 blank lines" in told
