"""With no option given, a result is right, or says what spoils it, or is refused."""

import gzip
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy import sparse

from gnntext_course import Corpus, load, load_corpus, make_classifier, save
from gnntext_course.compare import compare
from gnntext_course.intervals import verdict
from gnntext_course.models import MODELS
from gnntext_course.models.linear import SVMClassifier
from gnntext_course.models.texting import TextINGClassifier
from gnntext_course.tools.cli.options import parse_searches
from tests.tools.test_cli import gnntext

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def uneven():
    reviews = load_corpus("reviews").sample(4000)
    return reviews.select((np.array(reviews.labels) == "positive") | (np.arange(4000) % 8 == 0))


def test_uneven_classes_get_macro_f1_and_balanced_weights(uneven):
    runs = compare(uneven, ["majority", "logreg"], 1, baseline="logreg")
    assert [run["settings"]["class_weight"] for run in runs] == [None, "balanced"]
    assert "Against logreg, with 95% intervals of macro-F1" in verdict(runs[:])
    for told in [{"metric": "accuracy"}, {"settings": {"class_weight": None}}]:
        (plain,) = compare(uneven, ["logreg"], 1, **told)
        assert plain["settings"]["class_weight"] is None
        assert plain["macro_f1"] < runs[1]["macro_f1"]


def test_train_weighs_uneven_classes_and_prints_each_recall(uneven, tmp_path):
    pd.DataFrame({"text": uneven.texts, "label": uneven.labels}).to_csv(tmp_path / "u.csv")
    told = gnntext("train", "u.csv", "--out", "m", cwd=tmp_path).stdout
    assert "Macro-F1" in told and "recall of 'negative'" in told and "recall of 'positive'" in told
    assert load(tmp_path / "m").class_weight == "balanced"


def test_the_verdict_names_what_decided_it(topics, linked):
    tagged = [f"Forum: {y}. {text}" for text, y in zip(topics.texts, topics.labels, strict=True)]
    assert "Caution: The texts hold their labels" in str(
        compare(replace(topics, texts=tagged), ["svm"], 1)
    )
    short = compare(topics, ["svm", "cnn"], 1, settings={"max_tokens": 2, "max_epochs": 5})
    assert "texts were cut to max_tokens=2" in verdict(short).split("Caution: cnn: ")[1]
    assert not short.scores()["cautions"][0] and "were cut" in short.scores()["cautions"][1]
    shuffled = replace(linked, links=np.random.default_rng(0).permutation(200)[linked.links])
    assert "The links are no better than chance" in verdict(compare(shuffled, ["svm", "docsgc"], 1))
    assert "Caution" not in verdict(compare(linked, ["svm", "docsgc"], 1))


@pytest.mark.parametrize("name", ["propagation", "docsgc", "docsage", "docgcn", "graphbert"])
def test_a_new_document_with_no_link_is_classified_as_by_the_svm(name):
    train, test = load_corpus("reviews").sample(300).split()
    alike = [
        (i, j)
        for i in range(240)
        for j in (i + 1, i + 5)
        if j < 240 and train.labels[i] == train.labels[j]
    ]
    model = make_classifier(name, **{"max_epochs": 2} if name in ("docgcn", "graphbert") else {})
    model.fit(train.texts, train.labels, links=alike)
    expected = make_classifier("svm").fit(train.texts, train.labels).predict(test.texts)
    assert (model.predict(test.texts) == expected).all()
    found = model.predict(test.texts, links=[(240, 0), (241, 242)])
    assert (found[1:] == expected[1:]).all()
    if name in ("docsgc", "docsage"):
        assert model.explain(test.texts[0]).label == expected[0]


@pytest.mark.parametrize("name", ["distilbert", "encoder", "svm"])
def test_an_encoder_that_cannot_read_the_texts_is_refused(name, tiny):
    settings = tiny.get(name, {"tokenizer": tiny["bert"]["pretrained"]})
    with pytest.raises(ValueError, match="cannot read these texts.*multilingual"):
        make_classifier(name, **settings).fit([f"外送太慢 {n}" for n in range(12)], [0, 1] * 6)


def test_a_checkpoint_of_other_data_is_refused(topics, tiny, tmp_path):
    model = make_classifier("distilbert", **tiny["distilbert"] | {"max_epochs": 1})
    model.fit(topics.texts, topics.labels, checkpoint=tmp_path / "epochs")
    with pytest.raises(ValueError, match="other data or settings"):
        model.fit(topics.texts, topics.labels[::-1], checkpoint=tmp_path / "epochs")


@pytest.mark.slow
def test_no_output_destroys_a_file(topics_csv, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(b"my other sheets")
    for model in ["svm", "nb"]:
        told = gnntext("train", topics_csv, "--model", model, "--out", "m", cwd=tmp_path).stderr
    (kept,) = tmp_path.glob("m-before-*")
    assert kept.name in told and type(load(kept)) is SVMClassifier
    told = gnntext("predict", "m", topics_csv, "--out", "book.xlsx", cwd=tmp_path).stderr
    (kept,) = tmp_path.glob("book-before-*.xlsx")
    assert kept.name in told and kept.read_bytes() == b"my other sheets"
    gnntext("train", topics_csv, "--out", "m", "--overwrite", cwd=tmp_path)
    assert len([*tmp_path.glob("*-before-*")]) == 2 and type(load(tmp_path / "m")) is SVMClassifier


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_spells_out_no_text(name, tiny, tmp_path):
    train, test = load_corpus("reviews").sample(60).split()
    model = make_classifier(name, **tiny.get(name, {}))
    model.set_params(**{"max_epochs": 2} if "max_epochs" in model.get_params() else {})
    save(model.fit(train.texts, train.labels), tmp_path)
    state = json.loads((tmp_path / "model.json").read_bytes())["state"]
    lists = [part[1]["words"][1] for part in state.values() if "'words': " in str(part)[:60]]
    assert lists and all(words == sorted(words) for words in lists)
    expected = model.predict_proba(test.texts)
    assert load(tmp_path).predict_proba(test.texts) == pytest.approx(expected, abs=1e-4)


def test_loading_waits_for_a_save(topics, tmp_path):
    models = [make_classifier("svm", C=C).fit(topics.texts, topics.labels) for C in (1, 2)]
    save(models[0], tmp_path)
    with ThreadPoolExecutor(1) as pool:
        saving = pool.submit(lambda: [save(m, tmp_path, overwrite=True) for m in models * 50])
        while not saving.done():
            assert load(tmp_path).C in (1, 2)


def test_edges_that_are_all_dropped_are_refused(topics):
    class Positions(TextINGClassifier):
        def document_edges(self, tokens):
            return [(i, i + 1) for i in range(len(tokens) - 1)]

    with pytest.raises(ValueError, match="left the training texts with no edge"):
        Positions().fit(topics.texts, topics.labels)


def test_settings_that_cannot_hold(topics):
    assert parse_searches(["C=1,2", "C=2,3"]) == {"C": [1, 2, 3]}
    with pytest.raises(ValueError, match="both set and searched"):
        compare(topics, ["docsgc"], settings={"hops": 8}, search={"hops": [2, 4]})
    with pytest.raises(ValueError, match="at most 1"):
        make_classifier("propagation", alpha=1.5).fit(topics.texts, topics.labels)


def test_a_folder_with_the_name_of_a_setting_resumes(topics, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = {"settings": {"max_epochs": 1}, "out": "pmi", "resume": True}
    assert compare(topics, ["cnn"], 1, **options)[0] == compare(topics, ["cnn"], 1, **options)[0]


@pytest.mark.parametrize(
    "links", [[(2, 3)], sparse.coo_array(([1], ([2], [3])), (5, 5)), np.array([[2], [3]])]
)
def test_links_by_row_count_an_empty_row(links):
    corpus = load_corpus(["aa", "", "cc", "dd", "ee"], ["x", None, "y", "x", "y"], links=links)
    assert [corpus.texts[end] for end in corpus.links[0]] == ["cc", "dd"]


ROWS = "".join(f"{k},some text {k},{'ab'[k % 2]}\n" for k in range(4))


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (
            ROWS.replace("1,some text 1,b", ",,"),
            {"links": [(2, 3)], "number_from": 0},
            "row 3 holds no",
        ),
        (ROWS, {"links": [(1, 2), (3, 4)]}, "give --number-from 1"),
        (ROWS, {"links": np.array([[0, 1], [2, 3]])}, "two pairs or an edge_index"),
        (ROWS + '4,"well, then",a\n5,"it stops, in the mid', {}, "ends inside a quote"),
        (ROWS + '4,"so he said,a\n5,and left",b\n', {}, "row 6 seems to hold other rows"),
        (
            "".join(f"{i}{j},text {i} {j},t{i}|t{j}\n" for i in range(4) for j in range(4)),
            {},
            "several labels",
        ),
    ],
)
def test_a_file_that_could_be_misread_is_refused(rows, options, message, tmp_path):
    (tmp_path / "docs.csv").write_text("id,text,label\n" + rows, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        load_corpus(tmp_path / "docs.csv", **options)


GML = "graph [ {} edge [ source 0 target 1 ] edge [ source 0 target 1 ] ]"


@pytest.mark.parametrize(
    ("ids", "name", "content", "absent"),
    [
        (
            "York Bath Texas",
            "l.csv",
            'from,to\nYork,Bath\nTexas,New York\nBath,"Paris, Texas"\n',
            2,
        ),
        ("York Bath Texas", "l.csv", "from,to\nYork,Bath\nYork Minster,Texas\nBath,York\n", 1),
        ("0 1 2", "l.gml", GML.format('node [ id 0 label "Book A" ] node [ id 1 label "B" ]'), 0),
        ("p q r", "l.gml", GML.format('node [ id 0 label "p" ] node [ id 1 label "q" ]'), 0),
    ],
)
def test_an_id_is_never_cut_up(ids, name, content, absent, tmp_path):
    (tmp_path / name).write_text(content, encoding="utf-8")
    table = pd.DataFrame({"id": ids.split(), "text": ["a b", "c d", "e f"], "label": [*"xyx"]})
    corpus = load_corpus(table, links=tmp_path / name)
    assert corpus.links.tolist() == [[0, 1]]
    assert corpus.source["links_dropped"]["to_absent_ids"] == absent


def test_names_that_mislead(topics, topics_csv, tmp_path):
    (tmp_path / "license.csv.gz").write_bytes(gzip.compress(topics_csv.read_bytes()))
    assert len(load_corpus(tmp_path / "license.csv.gz")) == 100
    save(make_classifier("svm").fit(topics.texts, topics.labels), tmp_path / "m")
    (tmp_path / "new.txt").write_text("w1 v1\n", encoding="utf-8")
    assert "\nw1 v1," in gnntext("predict", "m", "new.txt", cwd=tmp_path).stdout


def test_a_killed_worker_gets_a_clear_error(topics):
    class Dies(SVMClassifier):
        def fit(self, texts, labels):
            os._exit(1)

    with pytest.raises(ValueError, match="was killed.*--resume"):
        compare(Corpus("t", topics.texts, topics.labels), [Dies()], 2, n_jobs=2)


@pytest.mark.slow
def test_workers_end_with_a_terminated_command(tmp_path):
    command = [sys.executable, "-m", "gnntext_course", "compare", "--models", "svm", "--jobs", "2"]
    with subprocess.Popen(
        [*command, "--seeds", "500"], cwd=tmp_path, stderr=subprocess.PIPE
    ) as run:
        assert b"seed" in run.stderr.readline()
        workers = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGTERM)
        assert run.wait(60) == 130 and workers
        assert all(p.status() == psutil.STATUS_ZOMBIE for p in psutil.wait_procs(workers, 30)[1])
