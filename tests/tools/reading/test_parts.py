"""Data sets in the forms in which they are published."""

import gzip
import json
import re
import tarfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.parquet
import pytest

from gnntext_course import Corpus, load_corpus, make_classifier
from gnntext_course._util import LIMITS
from gnntext_course.data.report import cautions, check_testable

THINGS = ["bike", "tent", "boot", "rope", "stove", "map", "torch", "flask", "oar", "sled"]
SAID = {"up": ["held up well", "is light, dry and warm"], "down": ["tore on day one", "is heavy"]}
ROWS = [(f"my {thing} {SAID[y][k]}", y) for thing in THINGS for k in (0, 1) for y in SAID]
FRAME = pd.DataFrame(ROWS, columns=["text", "label"])
TRAIN, DEV, TEST = FRAME[:24], FRAME[24:32], FRAME[32:]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    """A DataFrame goes in the format of the suffix."""
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, pd.DataFrame):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    elif ".parquet" in name:
        content.to_parquet(path, index=False)
    elif ".jsonl" in name:
        content.to_json(path, orient="records", lines=True)
    else:
        content.to_csv(path, index=False, sep="\t" if ".tsv" in name.lower() else ",")
    return name


def lines(form, rows=ROWS):
    return "".join(form.format(text=text, y=y, k=k) + "\n" for k, (text, y) in enumerate(rows))


def pairs(corpus):
    return list(zip(corpus.texts, corpus.labels, strict=True))


def sizes(corpus):
    return len(corpus) - sum(corpus.is_test), sum(corpus.is_test), len(corpus.unlabeled)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.jsonl.gz", "a.tsv.zip", "a.parquet"])
def test_packed_tables(name):
    assert pairs(load_corpus(write(name, FRAME))) == ROWS
    assert [path.name for path in Path().iterdir()] == [name]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.txt", "__label__{y} {text}"),
        ("a.train", "{text} __label__{y}"),
        ("a.txt", "{y} {text}"),
        ("a.label", "{y} {text}"),
        ("a.csv", '{y};"{text}"'),
    ],
)
def test_lines_that_carry_their_label(name, form):
    rows = [(text + "; it's so; yes" * (k % 7 == 0), y) for k, (text, y) in enumerate(ROWS)]
    assert pairs(load_corpus(write(name, lines(form, rows)))) == rows


@pytest.mark.parametrize(
    "content", [lines("w{k} {text}") + lines("the {text}"), "0\n1\n" * 9], ids=len
)
def test_not_every_first_word_is_a_label(content):
    with pytest.raises(ValueError, match="no clear"):
        load_corpus(write("a.txt", content))


@pytest.mark.parametrize(
    ("text", "encoding", "told"),
    [
        ("the café doesn\x92t open", "utf-8", ""),
        ("très naïve, “fine”", "cp1252", "cp1252"),
        ("палатка очень лёгкая и тёплая", "cp1251", "cp1251"),
        ("이 텐트는 가볍고 따뜻해서 좋아요", "cp949", "cp949"),
        ("このテントは軽くて暖かいです", "shift_jis", "cp932"),
        ("このテントは軽くて暖かいです", "euc_jp", "euc_jis_2004"),
        ("这个帐篷很轻，也很暖和", "gb18030", "gb18030"),
        ("這個帳篷很輕，也很暖和～", "cp950", "cp950"),
        ("plain words", "utf-16", "utf_16"),
    ],
)
def test_encodings_are_read_and_named(text, encoding, told, recwarn):
    texts = [f"{text} {k}" for k in range(12)]
    content = pd.DataFrame({"text": texts, "label": [0, 1] * 6}).to_csv(index=False)
    assert load_corpus(write("a.csv", content.encode(encoding))).texts == texts
    assert re.findall(r"read as (\w+)", str([w.message for w in recwarn])) == [told] * bool(told)


def test_half_an_emoji_is_kept():
    rows = '{"text": "cut \\ud83d", "label": 1}\n{"text": "whole", "label": 0}'
    assert load_corpus(write("a.jsonl", rows)).texts == ["cut \ud83d", "whole"]


@pytest.mark.parametrize(
    "names",
    [
        "train.tsv dev.tsv test.tsv",
        "SST/TRAIN.CSV SST/Valid.csv SST/TEST.CSV",
        "gearTrain_raw.jsonl.gz gear.val.jsonl gear_test.parquet",
        "train/0000.parquet validation/0000.parquet test/0000.parquet",
        "train/train.csv dev/dev.csv test/test.csv",
        "data/train-00000-of-00002.parquet data/train-00001-of-00002.parquet data/test-0.parquet",
    ],
)
def test_a_table_for_each_part_in_a_folder_or_an_archive(names):
    for name, part in zip(names.split(), [TRAIN, DEV, TEST], strict=True):
        write(f"set/{name}", part)
    for name in ["README.md", "sample_submission.csv", "train.py", "__MACOSX/._train.csv"]:
        write(f"set/{name}", "notes")
    with zipfile.ZipFile("set.zip", "w") as archive, tarfile.open("set.tar.gz", "w:gz") as tape:
        for path in Path("set").rglob("*"):
            archive.write(path)
        tape.add("set")
    for source in ["set", "set.zip", "set.tar.gz"]:
        corpus = load_corpus(source)
        assert (pairs(corpus), corpus.is_test) == (ROWS, [False] * 32 + [True] * 8)


def test_a_test_set_apart():
    given = load_corpus(write("a.csv", TRAIN), test=write("b.jsonl", TEST))
    assert given.split()[1].texts == list(TEST["text"]) and sizes(given) == (24, 8, 0)
    assert pairs(load_corpus(TRAIN, test=TEST[["label", "text"]])) == pairs(given)
    write("a.txt", lines("{y} {text}"))
    assert load_corpus("a.txt", test=write("b.txt", "up so good")).texts[-1] == "so good"
    with pytest.raises(ValueError, match="a test set of its own"):
        load_corpus({"train": TRAIN, "test": DEV}, test=TEST)


def test_dev_rows_stand_in_for_a_test_set_that_has_no_labels():
    with pytest.warns(UserWarning, match="the 16 dev rows are the test set"):
        assert sizes(load_corpus(FRAME.assign(split=["train"] * 24 + ["dev"] * 16))) == (24, 16, 0)
    write("set/train.tsv", lines("s{k}\t{y}\t\t{text}", ROWS[:24]))
    write("set/test.tsv", "index\tsentence\n" + lines("{k}\t{text}", ROWS[32:]))
    with pytest.warns(UserWarning, match="no test row has a label, so compare tests on a fifth"):
        assert load_corpus("set").is_test is None
    write("set/dev.tsv", lines("s{k}\t{y}\t*\t{text}", ROWS[24:32]))
    corpus = load_corpus("set", text_column="4", label_column="2")
    assert (pairs(corpus), sizes(corpus)) == (ROWS[:32], (24, 8, 8))
    assert corpus.unlabeled == list(TEST["text"])


def test_folders_of_classes_with_unsup_and_indexes():
    folders = ["train/up"] * 3 + ["train/down"] * 3 + ["test/up", "test/down"] * 2
    for k, folder in enumerate(folders + ["train/unsup"] * 8):
        write(f"set/{folder}/{k}.txt", ROWS[k][0])
    for name in ["README", "words.vocab", "train/urls_up.txt", "test/counts.feat"]:
        write(f"set/{name}", "no document")
    for corpus in load_corpus("set"), load_corpus("set/train", test="set/test"):
        assert sizes(corpus) == (6, 4, 8) and set(corpus.labels) == {"up", "down"}


def test_classes_may_be_called_train_and_unsupervised():
    for name in ["train/1.txt", "unsupervised/1.txt", "bus/train.txt"]:
        write(f"set/{name}", "some words")
    assert load_corpus("set").labels == ["bus", "train", "unsupervised"]


def test_class_names_of_hugging_face_in_python_and_in_parquet():
    """The stand-in has what is read of a Dataset. -1 is its mark for no label."""
    names, sets = ["down", "up"], {}
    about = {"info": {"features": {"label": {"names": names, "_type": "ClassLabel"}}}}
    for part, rows in {"test": TEST, "validation": DEV, "train": TRAIN}.items():
        rows = rows.assign(label=-1 if part == "test" else rows["label"].map(names.index))
        features = {"text": SimpleNamespace(), "label": SimpleNamespace(names=names)}
        sets[part] = SimpleNamespace(to_pandas=rows.copy, features=features)
        table = pyarrow.table(rows).replace_schema_metadata({"huggingface": json.dumps(about)})
        pyarrow.parquet.write_table(table, f"{part}-00000-of-00001.parquet")
    for corpus in load_corpus(sets), load_corpus("."):
        assert (pairs(corpus), sizes(corpus)) == (ROWS[:32], (24, 8, 8))
    assert pairs(load_corpus(sets["train"])) == ROWS[:24]
    with pytest.raises(ValueError, match="keys .'text', 'label'"):
        load_corpus(FRAME.to_dict("list"))


@pytest.mark.parametrize("layout", ["FOLDER/up.txt FOLDER/down.txt", "texts.txt labels.txt"])
def test_the_lines_that_a_refusal_shows_do_load_the_files(layout):
    for name in "up", "down":
        write(f"FOLDER/{name}.txt", lines("{text}", [row for row in ROWS if row[1] == name]))
    write("texts.txt", lines("{text}")), write("labels.txt", lines("{y}"))
    for name in layout.split():
        write(f"set/{Path(name).name}", Path(name).read_bytes())
    with pytest.raises(ValueError, match=f"set holds .*{Path(name).name}") as refusal:
        load_corpus("set")
    exec("\n".join(re.findall(r"^  (.*)", str(refusal.value), re.MULTILINE)), {})
    assert sorted(pairs(load_corpus("all.csv"))) == sorted(ROWS)
    assert pairs(load_corpus("train.csv")) == ROWS


@pytest.mark.parametrize(
    "names",
    [
        "train_text.txt train_labels.txt test_text.txt test_labels.txt",
        "train/up.txt train/down.txt test/up.txt",
        "en/train.csv de/train.csv",
        "train.csv train.jsonl",
    ],
)
def test_other_layouts_are_not_taken_for_classes_or_parts(names):
    for name in names.split():
        write(f"set/{name}", "text,label\na b,c\n")
    with pytest.raises(ValueError, match=f"(?s)holds .*{name}.*pd.DataFrame"):
        load_corpus("set")


def test_text_columns_are_joined():
    write("a.csv", lines('"{y}","Note number {k}","{text}"'))
    joined = [(f"Note number {k} {text}", y) for k, (text, y) in enumerate(ROWS)]
    assert pairs(load_corpus("a.csv", text_column=["2", "3"])) == joined


@pytest.mark.parametrize("options", [{}, {"text_column": "v2", "label_column": "v1"}])
def test_a_text_that_spills_into_further_cells_is_joined(options):
    rows = [f'{y},"{text}",,,' for text, y in ROWS]
    rows[4], rows[9] = "up,cheap,and good,,", "down,wet,cold, torn,lost"
    with pytest.warns(UserWarning, match="in 2 rows, the first of them row 6"):
        corpus = load_corpus(write("a.csv", "\n".join(["v1,v2,,,", *rows])), **options)
    assert [corpus.texts[k] for k in (0, 4, 9)] == [
        ROWS[0][0],
        "cheap,and good",
        "wet,cold, torn,lost",
    ]
    assert pairs(load_corpus(write("b.csv", lines("{y},{text}")), text_column="2")) == ROWS


@pytest.mark.parametrize(
    ("order", "text"), [("{y}\t{mark}\t{text}", 3), ("{y}\t{text}\t{mark}", 2)]
)
def test_named_columns_are_believed_beside_a_sparse_one(order, text):
    rows = [order.format(y=y, text=text, mark="*" * (y == "up")) for text, y in ROWS]
    assert (
        pairs(load_corpus(write("a.tsv", "\n".join(rows)), text_column=text, label_column=1))
        == ROWS
    )


def relabelled(*labels):
    return FRAME.assign(label=[*labels, *FRAME["label"][len(labels) :]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.tsv",
            relabelled("up", "price,up", "up,price"),
            "2 rows have several.*row 3.*--whole-l",
        ),
        ("a.csv", relabelled("up|down"), "1 rows have several labels"),
        ("a.jsonl", FRAME.assign(label=[[0], [0, 1]] * 20), "20 rows have several labels"),
        ("a.parquet", FRAME.assign(label=[[0], [2, 3]] * 20), "20 rows have several labels"),
        ("a.train", "__label__a x y\n__label__a __label__b z w\n", "1 rows have several.*row 2"),
        ("a.tsv", FRAME.set_axis(["label", "text"], axis=1), "every label differs.*--label-column"),
        ("a.csv", FRAME.assign(label=range(40)), "nearly every label differs"),
        ("a.csv", FRAME.assign(split="test"), "marks no training row"),
        (
            "a.csv",
            relabelled(-1, -1).assign(split=["test"] * 2 + ["train"] * 38),
            "no test label occurs in training.*-1 often marks hidden labels",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_no_model_could_learn_is_stopped(name, content, message):
    with pytest.raises(ValueError, match=message) as refusal:
        load_corpus(write(name, content))
    assert len(str(refusal.value)) < 400


def test_commas_may_be_part_of_a_name():
    assert load_corpus(relabelled("up, mostly"), whole_labels=True).labels[0] == "up, mostly"
    towns = ["Salem, OR", "Bend, OR", "Salem, MA", "very good", "good"] * 8
    assert load_corpus(FRAME.assign(label=towns)).labels == towns


@pytest.mark.parametrize(
    ("check", "corpus", "message"),
    [
        (
            check_testable,
            Corpus("c", ["a", "b"] * 10, ["x", "y"] * 10),
            "20 documents form 2 groups",
        ),
        (check_testable, Corpus("c", ["a"] * 20, ["x"] * 20), "at least 2 classes.*'x'"),
        (check_testable, Corpus("c", ["a", "b"], ["x", "y"]), "2 documents leave none"),
        (cautions, Corpus("c", [*"abc"], [*"xyz"], [False, False, True]), "no test label"),
    ],
)
def test_a_corpus_that_cannot_be_tested_is_told_why(check, corpus, message):
    with pytest.raises(ValueError, match=message):
        check(corpus)


@pytest.mark.parametrize(
    "labels", [[["a"], ["a", "b"]], [{"a"}, {"b"}], np.eye(2), pd.DataFrame({"y": ["a", "b"]})]
)
def test_each_text_takes_one_label(labels):
    for take in load_corpus, make_classifier("svm").fit:
        with pytest.raises(ValueError, match="Each text takes one label"):
            take(["one text", "another"], labels)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.csv.zip", "a.parquet", "a.tar.gz", "shards"])
def test_the_limit_is_on_unpacked_bytes(name, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes in the data", (20_000, ""))
    rows = pd.DataFrame({"text": ["word " * 100] * 60, "label": ["a", "b"] * 30})
    if name == "shards":
        for part in "train", "test":
            write(f"shards/{part}.csv.gz", gzip.compress(rows[:30].to_csv().encode()))
    else:
        assert Path(write(name, rows)).stat().st_size < 20_000
    with pytest.raises(ValueError, match="the limit is 20,000"):
        load_corpus(name)
