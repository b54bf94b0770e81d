"""Outputs are checked before the work, writers do not collide, and vast inputs are refused."""

import gzip
import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from openpyxl import Workbook
from pyarrow import parquet
from typer.testing import CliRunner

from gnntext_course import load, load_corpus, make_classifier, save
from gnntext_course._util import Refusal, write_whole
from gnntext_course.compare import compare
from gnntext_course.models.linear import SVMClassifier
from gnntext_course.tools import cli


@pytest.fixture
def untrained(monkeypatch):
    monkeypatch.setattr(SVMClassifier, "fit", lambda *_: pytest.fail("The work had begun."))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("compare data --models svm --export data/train.csv", "is an input"),
        ("compare data --models svm --export alias.csv", "is an input"),
        ("compare data/train.csv --test data/test.csv --export data/test.csv", "is an input"),
        ("train data --out m --answers data/test.csv", "is an input"),
        ("predict m data --out data/test.csv", "is an input"),
        ("predict m data/test.csv --links data/train.csv --out data/train.csv", "is an input"),
        ("compare data --models svm --out alias.csv/runs", "Cannot write in"),
        ("compare data --models svm --export alias.csv/t.csv", "Cannot write in"),
        ("compare data --models svm --plot alias.csv/t.pdf", "Cannot write in"),
        ("compare data --models svm --plot t.gif", "must end in"),
        ("train data --out alias.csv/m", "Cannot write in"),
    ],
)
def test_an_output_is_checked_first(command, message, topics_csv, untrained, monkeypatch):
    monkeypatch.chdir(topics_csv.parent)
    os.mkdir("data")
    table = pd.read_csv(topics_csv)
    table[:80].to_csv("data/train.csv", index=False)
    table[80:].to_csv("data/test.csv", index=False)
    os.link("data/train.csv", "alias.csv")
    assert message in str(CliRunner().invoke(cli.app, command.split()).exception)
    assert pd.concat(
        map(pd.read_csv, ["data/train.csv", "data/test.csv"]), ignore_index=True
    ).equals(table)


def test_overlapping_writers_leave_one_whole_result(topics, tmp_path):
    models = [make_classifier("svm", C=C).fit(topics.texts, topics.labels) for C in (1, 2, 3, 4)]
    with ThreadPoolExecutor(4) as pool:
        for _ in range(10):
            list(pool.map(lambda model: save(model, tmp_path / "model", overwrite=True), models))
            assert load(tmp_path / "model").predict(["soup"]).tolist() == ["food"]
        list(pool.map(lambda k: write_whole(tmp_path / "file", bytes([k]) * 10**5), range(40)))
    assert len(set((tmp_path / "file").read_bytes())) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "model"]


def stray_cell(path):
    book = Workbook()
    book.active.append(["text", "label"])
    book.active["XFD1048576"] = "x"
    book.save(path)


def ragged(path):
    path.write_bytes(gzip.compress(b",".join([b"a"] * 999) + b"\n" + b"a,b\n" * 100_000))


def nulls(path):
    parquet.write_table(pa.table({"text": pa.nulls(30_000_000)}), path)


@pytest.mark.parametrize(
    ("name", "write"), [("a.xlsx", stray_cell), ("a.csv.gz", ragged), ("a.parquet", nulls)]
)
def test_a_small_file_of_a_vast_table_is_refused(name, write, tmp_path):
    write(tmp_path / name)
    with pytest.raises(Refusal, match="the limit is"):
        load_corpus(tmp_path / name)


def test_vast_options_are_refused(topics):
    for corpus, options in [(topics, {"seeds": 10**9}), (load_corpus("imdb"), {"folds": 20_000})]:
        with pytest.raises(Refusal, match="the limit is"):
            compare(corpus, ["svm"], **options)
    texts = [" ".join(f"w{i}x{k}" for k in range(20)) for i in range(1000)]
    with pytest.raises(Refusal, match="weights for L-BFGS"):
        make_classifier("docsgc").fit(texts, range(1000), links=[(0, 1)])


@pytest.mark.parametrize("field", ["accuracy", "seconds", "correct"])
def test_a_record_that_lacks_a_field_is_run_again(field, topics, tmp_path):
    compare(topics, ["svm"], 1, out=tmp_path)
    (path,) = tmp_path.iterdir()
    record = json.loads(path.read_bytes())
    path.write_text(json.dumps({key: record[key] for key in record.keys() - {field}}))
    assert compare(topics, ["svm"], 1, out=tmp_path, resume=True)[0]["accuracy"] == 1
    assert field in json.loads(path.read_bytes())


def test_row_numbers_are_not_a_mask_and_a_sample_says_what_it_loses(linked):
    for method in (linked.select, linked.hide):
        for rows in ([0, 3], np.arange(200)):
            with pytest.raises(Refusal, match="A mask is True or False"):
                method(rows)
    with pytest.warns(UserWarning, match=r"keeps \d+ of 600 links"):
        linked.sample(50)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_class_folders_in_a_zip_without_the_utf8_flag(encoding, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for k in range(6):
            archive.writestr("xy"[k % 2] * len("好评".encode(encoding)) + f"/{k}.txt", f"text {k}")
    content = (tmp_path / "a.zip").read_bytes()
    for letter, name in {b"x": "好评".encode(encoding), b"y": "差评".encode(encoding)}.items():
        content = content.replace(letter * len(name), name)
    (tmp_path / "a.zip").write_bytes(content)
    if encoding == "utf-8":
        assert set(load_corpus(tmp_path / "a.zip").labels) == {"好评", "差评"}
    else:
        with pytest.raises(Refusal, match="not in UTF-8"):
            load_corpus(tmp_path / "a.zip")


def test_a_parquet_files_index_is_kept(topics_csv, tmp_path):
    table = pd.read_csv(topics_csv).rename(index="p{}".format).rename_axis("id")
    table.to_parquet(tmp_path / "a.parquet")
    assert load_corpus(tmp_path / "a.parquet", links=[("p3", "p5")]).links.tolist() == [[3, 5]]
