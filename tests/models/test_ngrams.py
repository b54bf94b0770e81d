import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from gnntext_course import load_corpus, make_classifier
from gnntext_course.models.ngrams import character_ngrams
from gnntext_course.text import tokenize


def test_a_hand_case():
    assert character_ngrams("cat") == [" ca", "cat", "at ", " cat", "cat ", " cat "]


def test_it_is_three_of_scikit_learns_vectorizers_side_by_side():
    train, test = load_corpus("reviews").sample(400).split()
    words = {"tokenizer": tokenize, "token_pattern": None, "sublinear_tf": True}
    spaced = {"preprocessor": lambda text: " ".join(tokenize(text)), "sublinear_tf": True}
    blocks = [
        (1, TfidfVectorizer(**words)),
        (0.7, TfidfVectorizer(ngram_range=(2, 2), min_df=2, **words)),
        (1, TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2, **spaced)),
    ]
    X, new = (
        normalize(
            sparse.hstack([w * block.fit(train.texts).transform(part.texts) for w, block in blocks])
        )
        for part in (train, test)
    )
    theirs = LinearSVC(class_weight="balanced").fit(X, train.labels).decision_function(new)
    P = make_classifier("svm-ngrams").fit(train.texts, train.labels).predict_proba(test.texts)
    assert np.corrcoef(theirs, np.log(P[:, 1] / P[:, 0]))[0, 1] > 0.9999


def test_a_misspelt_word_is_known_by_its_parts_and_gets_their_share(topics):
    model = make_classifier("svm-ngrams").fit(topics.texts, topics.labels)
    why, (P,) = model.explain("the recipes today"), model.predict_proba(["the recipes today"])
    assert (why.label, why.top_words(1)) == ("food", ["recipes"])
    assert why.weights["contribution"].sum() + why.bias == pytest.approx(np.log(P[0] / P[1]))
