"""Near copies and the user's own groups stay on one side of every split."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV

from gnntext_course import Corpus, load_corpus, make_classifier
from gnntext_course.compare import compare, tune
from gnntext_course.data.groups import near_copies
from gnntext_course.data.report import cautions, describe
from gnntext_course.intervals import verdict
from gnntext_course.models.linear import SVMClassifier


def noise(rng, count):
    return [f"w{k}" for k in rng.integers(10**6, size=count)]


@pytest.fixture(scope="module")
def windows():
    """Six overlapping windows of each of 120 sources, whose labels are arbitrary."""
    rng = np.random.default_rng(0)
    sources = [noise(rng, 22) for _ in range(120)]
    texts = [" ".join(words[k : k + 12]) for words in sources for k in range(0, 12, 2)]
    return Corpus("windows", texts, [label for label in "ab" * 60 for _ in range(6)])


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Fine film", "fine film!", True),
        ("a b c d e f g h", "RT @me: a b c d e f g h", True),
        ("a b c d e f g h", "a b c d e f x y", True),  # two of four runs
        ("a b c d e f g h", "a b c d e x y z", False),
        ("a b c d e", "a b c d e " + " ".join(map(str, range(50))), False),
        ("!!!", "???", False),
        (
            "送餐很快，味道也很好，下次還會再點這家",
            "轉發：送餐很快，味道也很好，下次還會再點這家",
            True,
        ),
        ("送餐速度很快，好吃", "送餐速度很快，但是菜都涼了，不會再點", False),
    ],
)
def test_hand_cases(one, other, same):
    assert near_copies([one, other]).tolist() == [0, 1 - same]


def test_a_text_that_hundreds_repeat_is_one_group_and_a_signature_is_none():
    rng, signature = np.random.default_rng(0), " sent from my phone, please excuse any typing slips"
    viral = " ".join(noise(rng, 15))
    texts = [f"rt u{k} {viral}" for k in range(200)] + [" ".join(noise(rng, 6)) for _ in range(800)]
    sizes = np.bincount(near_copies([text + signature for text in texts]))
    assert sizes.tolist() == [200] + [1] * 800


def test_a_chain_never_joins_a_whole_corpus():
    book = noise(np.random.default_rng(0), 2010)
    groups = near_copies([" ".join(book[k : k + 12]) for k in range(0, 2000, 2)])
    assert groups.tolist() == [k // 10 for k in range(1000)]


def test_overlapping_windows_score_chance(windows):
    assert windows.group_numbers.tolist() == [k // 6 for k in range(720)]
    assert describe(windows)["groups"] == {"count": 120, "largest": 6, "texts_not_alone": 720}
    assert windows.test_mask().sum() == 144
    for folds in (None, 3):
        assert compare(windows, ["svm"], 1, folds=folds)[0]["accuracy"] < 0.6


def test_every_inner_split_keeps_groups_whole(windows):
    checked = []

    class Watched(SVMClassifier):
        def fit(self, texts, labels, groups=None):
            self.words_ = {word for text in texts for word in text.split()}
            super().fit(texts, labels, groups=groups)
            if groups is not None:
                fit, held = self._validation_split(np.array(labels))
                checked.append(len(held) and not set(groups[fit]) & set(groups[held]))
                self._best_on_folds([0], lambda a, b: [apart(groups[a], groups[b])], groups)
            return self

        def predict_proba(self, texts):
            apart(self.words_, " ".join(texts).split())
            return super().predict_proba(texts)

    def apart(some, others):
        checked.append(len(set(some) & set(others)) < 3)  # two sources may share a word by luck
        return 0

    searched = GridSearchCV(Watched(), {"C": [1, 2]}, error_score="raise")
    compare(windows, {"ours": Watched(), "theirs": searched}, 1, search={"ours.C": [1, 2]})
    assert len(checked) > 50 and all(checked)


def test_tune_reads_no_label_of_the_test_fifth(topics):
    class Counting(SVMClassifier):
        def fit(self, texts, labels):
            seen.update(texts)
            return super().fit(texts, labels)

    train, _ = topics.split()
    for corpus in (topics, train):
        seen = set()
        tune(Counting(), {"C": [1]}, corpus)
        assert seen == set(train.texts)


def test_copies_count_once_towards_a_verdict(topics):
    corpus = Corpus("copies", topics.texts[:60] * 8, topics.labels[:60] * 8)
    assert "No verdict: the test documents form 12 groups" in verdict(
        compare(corpus, ["svm", "nb"], 1)
    )


def test_a_given_test_text_with_a_near_copy_is_left_out_and_counted(windows, tmp_path):
    table = pd.DataFrame({"text": windows.texts, "label": windows.labels})
    test = pd.concat([table[600:], table[:30].assign(text=table["text"] + "!")])
    corpus, message = load_corpus(table[:600], test=test), "30 of 150 test texts have a near copy"
    with pytest.warns(UserWarning, match=message):
        runs = compare(corpus, ["svm", "nb"], 1)
    runs.export(tmp_path / "table.csv")
    assert runs[0]["split"]["test"] == 120 and message in verdict(runs[:])
    assert message in pd.read_csv(tmp_path / "table.csv")["cautions"][0]
    with pytest.raises(ValueError, match="none can be scored"):
        compare(load_corpus(table, test=table), ["svm"])


def test_a_named_corpus_keeps_its_split():
    reviews = load_corpus("reviews")
    assert reviews.group_numbers is None and reviews.split()[1].fingerprint() == "7d99a5cd420d83a5"


def test_authors_need_their_column():
    rng = np.random.default_rng(0)
    habits = [noise(rng, 12) for _ in range(100)]
    rows = [
        (f"Writer {k}", " ".join(rng.choice(habits[k], 6)), "ab"[k % 2]) for k in [*range(100)] * 6
    ]
    table = pd.DataFrame(rows, columns=["author", "text", "label"])
    table.loc[::7, "author"] = table["author"].str.upper()
    assert compare(load_corpus(table), ["svm"], 1)[0]["accuracy"] > 0.95
    assert compare(load_corpus(table, group_column="Author"), ["svm"], 1)[0]["accuracy"] < 0.6


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %H:%M", "%d %b %Y", "%Y%m%d"])
def test_the_latest_fifth_is_the_test_set(form, topics):
    days = np.random.default_rng(0).permutation(100) // 2 * 3
    dates = (pd.Timestamp("2031-01-01") + pd.to_timedelta(days, "D")).strftime(form)
    table = pd.DataFrame({"when": dates, "text": topics.texts, "label": topics.labels})
    corpus = load_corpus(table, time_column="when")
    assert corpus.is_test == (days >= 120).tolist()
    with pytest.raises(ValueError, match="--folds or --time-column"):
        corpus.folds(5)


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["01/02/2031", "02/01/2031"], "the day or the month may come first"),
        (["2031-01-02", "soon"], "the time in row 2 is 'soon'"),
        (["2031-01-02", ""], "the time in row 2 is ''"),
        (["7", "7"], "the same time"),
    ],
)
def test_unclear_times_are_refused(times, message, topics):
    table = pd.DataFrame({"when": times * 50, "text": topics.texts, "label": topics.labels})
    with pytest.raises(ValueError, match=message):
        load_corpus(table, time_column="when")


def test_groups_must_fit_the_texts(topics):
    with pytest.raises(ValueError, match="100 texts but 2 values"):
        make_classifier("svm").fit(topics.texts, topics.labels, groups=[1, 2])


def test_a_post_that_over_a_third_of_the_file_retweets_stays_one_group():
    post = " ".join(f"word{k}" for k in range(14))
    texts = load_corpus("reviews").texts[:100] + [f"RT @u{k}: {post}" for k in range(60)]
    groups = near_copies(texts)
    assert len(set(groups[100:])) == 1 and len(set(groups)) == 101


def test_a_group_is_the_same_with_a_decimal_point(topics):
    names = [f"{k // 4}" + ".0" * (k % 2) for k in range(100)]
    table = pd.DataFrame({"text": topics.texts, "label": topics.labels, "author": names})
    groups = load_corpus(table, group_column="author").group_numbers
    assert (groups[::2] == groups[1::2]).all()


@pytest.mark.parametrize("form", ["%m.%Y", "%d%m%Y", "%m%d%Y", "%m%Y", "{0.year}.{0.month}"])
def test_a_date_that_would_sort_wrongly_as_a_number_is_refused(form, topics):
    days = pd.date_range("2030-02-01", periods=100, freq="3D" if "{" in form else "5D")
    when = [day.strftime(form).format(day) for day in days]
    table = pd.DataFrame({"text": topics.texts, "label": topics.labels, "when": when})
    with pytest.raises(ValueError, match="a number or a date"):
        load_corpus(table, time_column="when")


def test_a_latest_moment_that_has_most_rows_is_refused(topics):
    table = pd.DataFrame({"text": topics.texts, "label": topics.labels, "when": [1] * 5 + [2] * 95})
    with pytest.raises(ValueError, match="most rows have the latest time"):
        load_corpus(table, time_column="when")


def test_a_class_with_no_test_text_is_pointed_out(topics):
    corpus = Corpus("c", topics.texts, ["rare"] * 6 + topics.labels[6:], [False] * 80 + [True] * 20)
    assert any("No test text has the labels ['rare']" in line for line in cautions(corpus))


def test_a_search_has_no_more_folds_than_groups(topics):
    corpus = Corpus("c", topics.texts, topics.labels, [], groups=np.arange(100) // 50)
    assert tune(make_classifier("svm"), {"C": [1, 10]}, corpus) == {"C": 1}
