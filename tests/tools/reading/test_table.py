import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from gnntext_course import load_corpus
from gnntext_course._util import LIMITS
from gnntext_course.tools.reading.table import Table

CLEAN = 'text,label\n"un café, s\'il vous plaît",NA\n"two\nlines",spam\nnull,spam\n'
WORDS = {
    "cp1252": ["très", "naïve", "café", "good", "film", "the", "plot", "was", "NA", "“fine”"],
    "big5": ["很好吃", "送餐很快", "態度特別好", "味道不錯", "，", "分量太少了", "null"],
    "utf-8": ["привет", "電影", "😀", "naïve", "good", "film", "=1+1", "<b>", "a\u2028b"],
}
pytestmark = pytest.mark.filterwarnings(
    "ignore:.*(skipped a row|read the label|for a header|read as)"
)


@pytest.fixture
def read(tmp_path):
    def read(content, name="file.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_corpus(path, **options)

    return read


def pairs(corpus):
    return list(zip(corpus.texts, corpus.labels, strict=True))


def random_table(rng, script):
    marks = [" "] * 12 + [", ", "; ", ' "', '" ', "\n", "\t", " | "]
    texts = []
    for _ in range(24):
        first, *others = rng.choice(WORDS[script], rng.integers(3, 9)).tolist()
        texts.append(first + "".join(rng.choice(marks) + word for word in others))
    classes = [["spam", "ham"], ["0", "1"], ["NA", "null", "very good"]][rng.integers(3)]
    return texts, (classes * 12)[:24]


def untidy_rows(rng, texts, labels):
    """The table with a choice of what people do to one."""
    labels = [f"{label.title()} " if k == 7 else label for k, label in enumerate(labels)]
    headers = [[["text", "label"]], [["Text", " LABEL "]], [["review", "class"]], [["a", "b"]], []]
    rows = [*headers[rng.integers(5)], *map(list, zip(texts, labels, strict=True))]
    step, stray = rng.choice([1, -1]), [""] * rng.integers(3)
    rows = [row[::step] + stray for row in rows]
    for place in rng.integers(len(rows), size=rng.integers(3)):
        rows.insert(place, [""] * rng.integers(4))
    return [["Survey of 2026"], []] * rng.integers(2) + rows


@pytest.mark.parametrize("seed", range(120))
def test_a_delimited_file_reads_back_the_same(read, seed):
    rng, script = np.random.default_rng(seed), list(WORDS)[seed % 3]
    texts, labels = random_table(rng, script)
    dialect = {"delimiter": ",;\t|"[seed % 4], "lineterminator": ["\n", "\r\n"][rng.integers(2)]}
    quoting = [csv.QUOTE_MINIMAL, csv.QUOTE_ALL][rng.integers(2)]
    writer = csv.writer(content := io.StringIO(), quoting=quoting, **dialect)
    writer.writerows(untidy_rows(rng, texts, labels))
    corpus = read(content.getvalue().encode(rng.choice([script, "utf-8-sig", "utf-16"])))
    assert (corpus.texts, corpus.labels, corpus.unlabeled) == (texts, labels, [])


@pytest.mark.parametrize("seed", range(12))
def test_every_other_form_reads_back_the_same(read, tmp_path, seed):
    rng = np.random.default_rng(seed)
    texts, labels = random_table(rng, list(WORDS)[seed % 3])
    typed = [int(label) if label.isdigit() else label for label in labels]
    book = Workbook()
    for i, row in enumerate(untidy_rows(rng, texts, labels), start=1):
        for j, value in enumerate(row, start=1):
            book.active.cell(i, j, value).data_type = "s"
    book.create_sheet("Read me", 0)["A1"] = "The data are on the next sheet"
    book.save(tmp_path / "book.xlsx")
    rows = [{"id": k, "Text": texts[k], "label": typed[k]} for k in range(24)]
    for row in rows:
        (folder := tmp_path / "classes" / str(row["label"])).mkdir(parents=True, exist_ok=True)
        (folder / f"{row['id']}.txt").write_text(row["Text"], encoding="utf-8")
    (folder / ".DS_Store").write_bytes(b"\0\1")
    lines = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    expected = list(zip(texts, labels, strict=True))
    assert pairs(load_corpus(tmp_path / "book.xlsx")) == expected
    assert pairs(read(lines, "rows.jsonl")) == pairs(read(json.dumps(rows), "a.json")) == expected
    assert pairs(load_corpus(pd.DataFrame(rows))) == pairs(load_corpus(texts, typed)) == expected
    assert sorted(pairs(load_corpus(tmp_path / "classes"))) == sorted(expected)


@pytest.mark.parametrize("separator", ",;\t")
def test_bare_quotes_are_text_and_swallow_no_row(read, separator):
    texts = ['"Great" film', '"never closed', 'a 5" disc', "plain words", 'he said "no" twice']
    rows = "".join(f"{text}{separator}{k % 2}\n" for k, text in enumerate(texts))
    corpus = read(f'text{separator}label\n{rows}"quoted{separator} ""too"""{separator}1\n')
    assert corpus.texts == [*texts, f'quoted{separator} "too"']


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("😀😀😀!!! 👩‍🔧✅", "utf-8"),
        ("très naïve but lovely", "cp1252"),
        ("很快，好吃，味道足，量大", "big5"),
    ],
)
def test_short_files_are_decoded(read, text, encoding):
    assert pairs(read(f"text,label\n{text},good\n".encode(encoding))) == [(text, "good")]


def test_a_class_with_a_columns_name_is_no_header(read):
    assert len(read("so good,review\nbuy it now,advert\ntoo long,review\nhalf price,advert\n")) == 4


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Good, content, fine\nbad film\n"),
        ("a.csv", "text\nGood, content, fine\nbad film\n"),
        ("a.csv", ',text\n0,"Good, content, fine"\n1,bad film\n'),
        ("a.csv", '1,"Good, content, fine"\n2,bad film\n'),
        ("a.csv", "id;Tweet\n1;Good, content, fine\n2;bad film\n"),
        ("a.txt", "Good, content, fine\nbad film\t\n"),
        ("a.json", '[{"text": "Good, content, fine"}, {"text": "bad film"}]'),
    ],
)
def test_a_file_to_predict_loses_no_text(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    texts = Table(tmp_path / name, labelled=False).column("text")
    assert list(texts) == ["Good, content, fine", "bad film"]


def test_two_rows_with_no_header(read):
    assert pairs(read("good film,pos\nbad film,neg\n")) == [
        ("good film", "pos"),
        ("bad film", "neg"),
    ]


def test_one_number_spelt_three_ways(read):
    assert read("text,label\na,1\nb,1.0\nc,１\n").labels == ["1"] * 3


def test_the_encoding_can_be_given(read):
    assert read("text,label\nпривет,a\n".encode("koi8-r"), encoding="koi8-r").texts == ["привет"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\na,Spam\nb,spam\nc,spam \n", "'Spam' as 'spam'"),
        ("text,label\na,x\nforgotten,\n", "1 of 2 rows have no label"),
        (CLEAN + CLEAN, "1 more copies of the header"),
        ("Tweet,Mood\n" + "a b,x\nc d,y\ne f,x\ng h,y\n", "took .'Tweet', 'Mood'. for a header"),
        (CLEAN + "a,spam\nTotal,4\n", "only one row has the label .*'4'"),
        ("My survey\n" + CLEAN, "skipped a row above the table: 'My survey'"),
    ],
)
def test_what_was_changed_is_reported(read, content, message):
    with pytest.warns(UserWarning, match=message):
        read(content)


@pytest.mark.filterwarnings("ignore:.*no label")
def test_a_split_column_and_unlabelled_rows(read):
    corpus = read("text,label,Split\na,x,train\nb,y,Dev\nc,,\nd,x, TEST\n")
    assert (corpus.is_test, corpus.unlabeled) == ([False, False, True], ["c"])
    frame = pd.DataFrame({"text": ["a", "b", None], "label": [1, None, 0]})
    assert (pairs(load_corpus(frame)), load_corpus(frame).unlabeled) == (
        [("a", "1"), ("", "0")],
        ["b"],
    )


def test_folders_for_a_split(tmp_path):
    for name in ["all/train/a/1.txt", "all/val/b/2.txt", "all/test/a/3.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    train, test = load_corpus(tmp_path).split()
    assert (train.labels, test.texts) == (["a", "b"], ["all/test/a/3.txt"])


def test_columns_by_content_by_name_and_by_number(read):
    rows = "".join(
        f"{k},2026-01-0{k},some words {k} here,{k % 2},{'ab'[k // 5]}\n" for k in range(9)
    )
    with pytest.raises(ValueError, match="'no', 'day', 'said', 'ok', 'shop'.*--label-column"):
        read("no,day,said,ok,shop\n" + rows)
    assert pairs(read("no,day,said,ok,shop\n" + rows, label_column="OK"))[1] == (
        "some words 1 here",
        "1",
    )
    assert pairs(read(rows, text_column="3", label_column="5"))[0] == ("some words 0 here", "a")


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "0 rows"),
        ("text,label\n", "a.csv", "0 rows"),
        ("text\nno labels\nat all\nin here\n", "a.csv", "no clear label column"),
        ("no,label\n1,a\n2,b\n", "a.csv", "no clear text column"),
        ("text,text,label\na,b,c\n", "a.csv", "no clear text column.*--text-column"),
        ("text,label\nfine,a\nwell, good,a\n", "a.csv", "row 3 has more cells.*quotes"),
        (
            "1,a fine one,\n0,it is long, sadly\n1,so good,\n0,so bad, yes\n1,so so, hm\n0,a b,\n",
            "a.csv",
            "row 1 leaves a cell empty.*--text-column",
        ),
        (CLEAN, "a.parquet", "not a Parquet file"),
        (CLEAN, "a.csv.gz", "could not be unpacked"),
        (CLEAN, "a.zip", "could not be unpacked"),
        ("text,label,split\na,b,fold1\n", "a.csv", "row 2, the split 'fold1' is not train"),
        (bytes(range(256)) * 8, "a.csv", "not a text file"),
        ('{"text": "a", "label": 1}\n{"text": ', "a.jsonl", "line 2"),
        (CLEAN, "a.xlsx", "not an xlsx"),
        ("text,label\n" + "a" * 1_000_001 + ",x\n", "a.csv", "characters in one text.*Cut it"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_name_the_cause(read, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(content, name)


def test_a_workbook_of_two_sheets_needs_a_choice(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "two.xlsx") as book:
        for name in "AB":
            pd.DataFrame({"text": [name], "label": [1]}).to_excel(
                book, sheet_name=name, index=False
            )
    with pytest.raises(ValueError, match="'A', 'B'.*--sheet"):
        load_corpus(path)
    assert pairs(load_corpus(path, sheet="B")) == [("B", "1")]


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(LIMITS["bytes in the data"][0] + 1)
    with pytest.raises(ValueError, match="the limit is 200,000,000"):
        load_corpus(tmp_path / "huge.csv")


def test_a_form_with_a_long_question_has_a_header(read):
    question = "Bitte beschreiben Sie Ihren Eindruck vom Film."
    rows = [f"0{k}.03.2026 14:0{k}:11,Der Film {'x' * k} war gut,{'ab'[k % 2]}" for k in range(8)]
    with pytest.warns(UserWarning, match="for a header"):
        corpus = read("\n".join([f"Zeitstempel,{question},Bewertung", *rows]))
    assert corpus.labels == ["a", "b"] * 4


def test_labelled_rows_that_two_quotes_join_are_refused(read):
    with pytest.raises(ValueError, match="row 2 seems to hold other rows"):
        read('text,label\n"opens,x\nb,y\ncloses",x\nd,y\n')


def test_rows_that_two_quotes_join_are_reported_without_labels_too(tmp_path):
    path = tmp_path / "new.tsv"
    path.write_text('id\ttext\n1\t"Great, I say\n2\tawful\n3\tit is 5"\n4\tfine\n')
    table = Table(path, labelled=False)
    with pytest.warns(UserWarning, match="row 2 seems to hold other rows"):
        table.check_quotes(table.column("text"), None)


def test_a_folder_is_read_without_our_own_output(tmp_path):
    for name in ["a/1.txt", "b/1.txt", "runs/comparison.png", "runs/c-svm-0a-seed0.json"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("some text")
    assert load_corpus(tmp_path).labels == ["a", "b"]


def test_a_folder_that_a_corpus_of_ours_hides_is_pointed_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reviews").mkdir()
    (tmp_path / "reviews/mine.csv").write_text(CLEAN)
    with pytest.raises(ValueError, match="Write ./reviews for your own data, or course:reviews"):
        load_corpus("reviews")


@pytest.mark.parametrize("texts", [np.array([["a b"], ["c d"]]), [b"a b", b"c d"]])
def test_what_is_no_text_is_not_made_into_one(texts):
    with pytest.raises(TypeError, match="must be a string"):
        load_corpus(texts, ["x", "y"])
