"""Links as people publish them. Every form here holds the same links between 30 documents."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse

from gnntext_course import load_corpus

GRAPH = nx.gnm_random_graph(30, 70, seed=1)
GRAPH.remove_edges_from([(0, 1)])
PAIRS = sorted(map(sorted, GRAPH.edges))
CITED = {i: [b for a, b in PAIRS if a == i] for i in range(30)}
DOCS = pd.DataFrame({"id": range(30), "text": [f"the text number {i}" for i in range(30)]})
DOCS["label"] = DOCS["id"] % 2
pytestmark = pytest.mark.filterwarnings("error:Kept")


def found(corpus):
    number = [int(text.split()[-1]) for text in corpus.texts + corpus.unlabeled]
    return sorted(sorted([number[i], number[j]]) for i, j in corpus.links)


def lines(form):
    return "\n".join(form.format(*pair, k=k, w=1 + k % 3) for k, pair in enumerate(PAIRS))


def lists(start, between):
    return "\n".join(f"{i}{start}{between.join(map(str, some))}" for i, some in CITED.items())


@pytest.fixture
def read(tmp_path):
    def read(content, name="links.txt", docs=DOCS, **options):
        docs.to_csv(tmp_path / "docs.csv", index=False)
        (tmp_path / name).write_text(content)
        return load_corpus(tmp_path / "docs.csv", links=tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        lines("{} {} {{}}"),
        lines("{} {} {{'weight': 2, 'year': 3}}"),
        lines("{} {} {w}"),
        lines("{}\t{}\t1\t1700000000"),
        lines("{},{},{w}.0"),
        lines("{} {} 0.5").replace(" 0.5", "", 30),
        "% sym unweighted\n% 70 30 30\n" + lines("{} {}"),
        "source,target\n" + lines("{},{}.0"),
        "source,target,label\n" + lines("{},{},{w}"),
        ",from,to\n" + lines("{k},{},{}"),
        "u,v,weight\n" + lines("{},{},{k}"),
        ",0,1\n" + lines("{k},{},{}"),
        lines("{}\t{}").replace("\t", " ", 20),
        lines("{} {}").replace(" ", "\t", 20),
        lines("{:.18e} {:.18e}"),
        lists("\t", " "),
        "paper,references\n" + lists(",", ";"),
        "\n".join(json.dumps({"paper": i, "cites": some}) for i, some in CITED.items()),
    ],
)
def test_a_file_of_links(read, content):
    assert found(read(content)) == PAIRS


@pytest.mark.parametrize("suffix", ["graphml", "gexf", "gml"])
def test_a_graph_file(read, suffix):
    content = "\n".join(getattr(nx, f"generate_{suffix}")(GRAPH))
    assert found(read(content, f"graph.{suffix}")) == PAIRS
    with pytest.raises(ValueError, match=f"cannot read graph.{suffix}"):
        read("<graph", f"graph.{suffix}")


@pytest.mark.parametrize("value", [PAIRS, CITED, nx.node_link_data(GRAPH, edges="links")])
def test_a_json_file(read, value):
    assert found(read(json.dumps(value), "links.json")) == PAIRS


@pytest.mark.parametrize("write", [list, str, lambda some: "; ".join(map(str, some))])
@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_a_column_of_lists_beside_the_texts_and_never_the_labels(write, suffix, tmp_path):
    table, path = DOCS.assign(year=7, cites=[*map(write, CITED.values())]), tmp_path / f"d.{suffix}"
    table.to_csv(path) if suffix == "csv" else table.to_json(path, orient="records", lines=True)
    assert found(load_corpus(path, links=path)) == found(load_corpus(table, links=table)) == PAIRS
    assert found(load_corpus(DOCS, links=path)) == PAIRS
    with pytest.raises(ValueError, match="The label column, 'label', cannot be an end"):
        load_corpus(path, links=path, link_columns="id,label")


def test_a_column_of_numbers_beside_the_texts_must_be_named():
    table = DOCS.assign(parent=DOCS["id"] // 2 + 0.0).iloc[::-1]
    with pytest.raises(ValueError, match="--link-columns"):
        load_corpus(table, links=table)
    with pytest.warns(UserWarning, match="1 to themselves"):
        assert len(load_corpus(table, links=table, link_columns="parent").links) == 29


def test_an_adjacency_list_is_refused_with_a_cure_that_works(read):
    for content in [lists(" ", " "), "source,target\n" + lists(",", ",")]:
        with pytest.raises(ValueError, match="one row is .*--link-columns 1,2-"):
            read(content)
        assert found(read(content, link_columns="1,2-")) == PAIRS


def test_row_numbers_become_ids_when_that_is_asked_for(read):
    with pytest.raises(ValueError, match="--number-from 0"):
        read(lines("{},{}"), docs=DOCS[["text", "label"]])
    from_one = "\n".join(f"{a + 1},{b + 1}" for a, b in PAIRS)
    assert found(read(from_one, docs=DOCS[["text", "label"]], number_from=1)) == PAIRS


@pytest.mark.parametrize(
    ("content", "ids", "shown"),
    [
        (lines("{},{}"), "9{:03}", "'0'.*such as '9000'"),
        ("citing,cited\n" + lines("10.5/a.{},10.5/a.{}"), "10.5/A.{}", "'10.5/a.0'.*'10.5/A.0'"),
        (lines("5{k:03}\tpaper:{}\t|\tpaper:{}"), "{}", "'paper:0'.*such as '0'"),
    ],
)
def test_with_no_link_kept_it_stops_and_shows_an_id_from_each_file(read, content, ids, shown):
    with pytest.raises(ValueError, match=shown):
        read(content, docs=DOCS.assign(id=DOCS["id"].map(ids.format)))


def test_every_line_is_a_link_or_is_counted_with_an_example(read):
    with pytest.warns(UserWarning, match=f"Kept {len(PAIRS)} of {len(PAIRS) + 2} .* names 'x7'"):
        assert found(read(lines("{} {}") + "\n3 x7\n4\n")) == PAIRS
    with pytest.warns(UserWarning, match="If it is pandas' header"):
        assert found(read("0,1\n" + lines("{},{}"))) == [[0, 1], *PAIRS]


def test_python_objects_are_taken_as_they_are():
    A = nx.to_scipy_sparse_array(GRAPH, range(30))
    by_place = [A, sparse.coo_matrix(A), A.toarray(), np.array(PAIRS).T, torch.tensor(PAIRS).T]
    by_id = [GRAPH, iter(PAIRS), CITED, pd.DataFrame(PAIRS), [(a, b, 0.5) for a, b in PAIRS]]
    labels = [None, *DOCS["label"][1:]]  # so that the corpus has another order than the rows
    with pytest.warns(UserWarning, match="no label"):
        for links in by_place + by_id:
            assert found(load_corpus(DOCS["text"], labels, links=links)) == PAIRS
    assert found(load_corpus(DOCS.assign(id=DOCS["id"] + 500), links=A)) == PAIRS
    assert len(load_corpus(DOCS["text"], DOCS["label"], links=[(0, 1), (1, 2)]).links) == 2
    with pytest.raises(ValueError, match="must be 30 by 30"):
        load_corpus(DOCS, links=A[:9, :9])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "index.txt",
            "\n".join(f"{i}\t{'train' if i < 24 else 'test'}\t{i % 2}" for i in range(30)),
            "no column of texts",
        ),
        (
            "flags.content",
            "\n".join(f"{i}" + "\t0\t1" * 700 + "\tA" for i in range(9)),
            "1,402 columns",
        ),
        (
            "tags.txt",
            "\n".join(f"__label__a{i} __label__b{i} the text {i}" for i in range(30)),
            "several labels",
        ),
        ("columns.json", json.dumps({"text": {"0": "a"}, "label": {"0": 1}}), "orient='records'"),
        (
            "parts.json",
            json.dumps({"train": [["a b", 0]], "test": [["c", 1]]}, indent=1),
            "must be a list of objects",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_holds_no_corpus_is_told_the_true_cause(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=message):
        load_corpus(tmp_path / name)
