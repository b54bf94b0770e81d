"""The code that a chapter shows is the code that `fit` runs, so a student's edit takes effect."""

from pkgutil import resolve_name

import numpy as np
import pytest

from gnntext_course import load_corpus, make_classifier
from gnntext_course.models import MODELS

SHOWN = {
    "texting": ["texting:TextING.forward", "texting:GatedUpdate.forward"],
    "dadgnn": ["dadgnn:DADGNN.forward", "dadgnn:DiffusionLayer.forward", "dadgnn:diffuse"],
    "textgcn": ["textgcn:TextGCN.forward", "textgcn:TextGCN.first_layer"],
    "textgcn-inductive": ["textgcn:TextGCN.forward", "textgcn:fold_in"],
    "graphbert": ["graphbert.network:GraphBert.forward", "graphbert.network:sinusoid"],
    "widemlp": ["widemlp:WideMLP.forward"],
    "widemlp-tfidf": ["widemlp:WideMLP.forward"],
    "widemlp-2": ["widemlp:WideMLP.forward"],
    "widemlp-vectors": ["widemlp:MeanMLP.forward"],
    "fasttext": ["shared.bag:Bag.forward"],
    "cnn": ["sequence:TextCNN.forward"],
    "lstm": ["sequence:TextLSTM.forward"],
    "svm-ngrams": ["ngrams:character_ngrams"],
    "sgc": ["sgc:regress"],
    "docsgc": ["sgc:smooth"],
    "docsage": ["docsage:surroundings"],
    "docgcn": ["docgcn:DocGCN.forward"],
    "propagation": ["propagation:spread"],
    "bertgcn": ["bertgcn:BankGCN.forward", "bertgcn:mix"],
}
OF_OTHER_LIBRARIES = "logreg svm majority nb lsa selftrain distilbert bert encoder encoder-tfidf"


def test_every_network_of_our_own_is_listed():
    assert {*SHOWN, *OF_OTHER_LIBRARIES.split()} == MODELS.keys()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "part"), [(n, p) for n, parts in SHOWN.items() for p in parts])
def test_an_edit_changes_the_fitted_model(name, part, tiny, monkeypatch):
    train, test = load_corpus("reviews").sample(50).split()

    def probabilities():
        model = make_classifier(name, **tiny.get(name, {}))
        if "max_epochs" in model.get_params():
            model.set_params(max_epochs=2, device="cpu")
        return model.fit(train.texts, train.labels).predict_proba(test.texts)

    def edited(*arguments):
        result = original(*arguments)
        return result[1:] if isinstance(result, list) else result + result * result

    before, original = probabilities(), resolve_name(f"gnntext_course.models.{part}")
    monkeypatch.setattr(f"gnntext_course.models.{part.replace(':', '.')}", edited)
    assert not np.allclose(probabilities(), before, rtol=0, atol=1e-6)
