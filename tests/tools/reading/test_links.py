import networkx as nx
import numpy as np
import pandas as pd
import pytest

from gnntext_course import Corpus, load_corpus
from gnntext_course.data.report import describe

PAPERS = (
    "id,text,label\n007,one two,a\n7,three four,\nx9,five six,a\n10,seven eight,b\n11,nine ten,b\n"
)
CITES = [("007", "x9"), ("7", "10"), ("10", "x9")]


def named(corpus):
    return {frozenset(corpus.ids[i] for i in pair) for pair in corpus.links}


@pytest.fixture
def read(tmp_path):
    def read(cites, papers=PAPERS, encoding="utf-8", **options):
        (tmp_path / "papers.csv").write_text(papers)
        (tmp_path / "cites.csv").write_text(cites, encoding)
        return load_corpus(tmp_path / "papers.csv", links=tmp_path / "cites.csv", **options)

    return read


@pytest.mark.filterwarnings("ignore:.*no label", "error:Kept")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("", "{},{}"),
        ("SOURCE;Target\n", "{}; {}"),
        ("paper_a\tpaper_b\n", "{}\t{}"),
        ("Citations, 2024\n\nfrom,to\n", '"{}","{}"\n,'),
        ("My citations\n", "{},{}"),
        ("# A directed graph\n# FromNodeId ToNodeId\n", "{} {}"),
        ("year,citing,cited\n", "10,{},{}"),
        ("", "{},{},0.5"),
        ("", '{{"a": "{}", "b": "{}"}}'),
    ],
)
def test_a_file_as_people_save_it(read, top, row, encoding):
    corpus = read(top + "\n".join(row.format(*pair) for pair in CITES), encoding=encoding)
    assert named(corpus) == set(map(frozenset, CITES)) and corpus.ids[-1] == "7"


def test_odd_links_are_counted_and_not_fatal(read):
    with pytest.warns(
        UserWarning, match="Kept 1 of 7 links. Dropped: 3 to absent ids, 1 to themselves, 2 rep"
    ):
        corpus = read("98,99\n007,x9\nx9,007\n007,x9\n10,10\n10,99\n11,\n")
    assert describe(corpus)["isolated_documents"] == 3


@pytest.mark.parametrize(
    ("cites", "papers", "message"),
    [
        ("7,10", PAPERS + "x9,more words,a\n", "The id 'x9' is on several documents"),
        ("7,10", PAPERS.replace("id,", "key,"), "--id-column"),
        ("7,10,11\n10,11,7", PAPERS, "Which columns hold the links"),
        ("7\n10\n", PAPERS, "two ids in each row"),
        ("source,target\n", PAPERS, "two ids in each row"),
        ("", PAPERS, "two ids in each row"),
    ],
)
def test_what_cannot_be_read_is_named(read, cites, papers, message):
    with pytest.raises(ValueError, match=message):
        read(cites, papers)


def test_links_in_python():
    frame = pd.DataFrame(
        {"key": [5, 6, 7], "text": ["a b", "c d", "e f"], "label": ["x", "y", "x"]}
    )
    for links in [[(7, 5)], pd.DataFrame({"u": ["5"], "v": [7]}), np.array([[5, 7]])]:
        assert load_corpus(frame, links=links, id_column="key").links.tolist() == [[0, 2]]
    assert load_corpus(frame["text"], frame["label"], links=[(2, 0)]).links.tolist() == [[0, 2]]
    with pytest.raises(ValueError, match="from 0 to 1"):
        Corpus("c", ["a", "b"], ["x", "y"], links=[(0, 2)])


def test_links_survive_as_networkx_subgraphs():
    graph, names = nx.gnm_random_graph(60, 200, seed=0), [str(i) for i in range(60)]
    corpus = Corpus(
        "c", names[:50], ["a", "b"] * 25, None, names[50:], links=[*graph.edges], ids=names
    )
    whole = [corpus.split(transductive=True)[0], corpus.hide(np.arange(50) < 9), *corpus.folds(3)]
    for part in [corpus.sample(20), *corpus.split(), *whole]:
        assert part.ids == part.texts + part.unlabeled
        expected = graph.subgraph(map(int, part.ids)).edges
        assert named(part) == {frozenset(map(str, edge)) for edge in expected}
    assert all(len(part.links) == 200 for part in whole)


def test_links_are_in_the_fingerprint_but_not_their_order():
    made = [
        Corpus("c", ["a", "b", "c"], ["x", "y", "x"], links=links)
        for links in ([(0, 1), (1, 2)], [(2, 1), (1, 0)], [(0, 1), (0, 2)], None)
    ]
    assert made[0] == made[1] != made[2]
    assert [len({c.fingerprint() for c in some}) for some in (made[:2], made)] == [1, 3]


def test_homophily_by_hand_reads_no_test_label():
    """The training links are a-a, a-a, a-b and b-b. Their eight ends hold five a's."""
    links = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (0, 6)]
    for last in "ab":
        is_test = [False] * 5 + [True]
        facts = describe(Corpus("c", [*"uvwxyz"], [*"aaabb", last], is_test, ["t"], links=links))
        assert (facts["homophily"], facts["homophily_by_chance"]) == (0.75, round(34 / 64, 3))


@pytest.mark.mirror
def test_cora_text():
    facts = describe(load_corpus("cora-text"))
    found = [facts[key] for key in ("documents", "unlabeled", "links", "isolated_documents")]
    assert found == [2211, 66, 4771, 72] and facts["homophily"] == pytest.approx(0.8, abs=0.02)
