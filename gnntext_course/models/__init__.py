"""The table of models. Each is a scikit-learn classifier of raw texts."""

from importlib import import_module
from typing import Any, NamedTuple

from gnntext_course._util import Refusal

__all__ = ["MODELS", "make_classifier"]

#: The name of BERT on the Hugging Face hub.
BERT = "google-bert/bert-base-uncased"


class Entry(NamedTuple):
    module: str  # imported on first use, since PyTorch takes seconds to load
    classifier: str
    family: str  # what it sees of a text: a "bag" of words, a "graph" or a "sequence"
    transductive: bool = False  # whether `compare` passes it the test texts as `unlabeled`
    settings: dict[str, Any] = {}  # what makes it a variant of its class


#: Each name that ``make_classifier`` takes, with its ``family`` and whether it is ``transductive``.
MODELS = {
    "logreg": Entry("linear", "LogisticClassifier", "bag"),
    "svm": Entry("linear", "SVMClassifier", "bag"),
    "svm-ngrams": Entry("ngrams", "NgramSVMClassifier", "bag"),
    "majority": Entry("linear", "MajorityClassifier", "bag"),
    "nb": Entry("linear", "NaiveBayesClassifier", "bag"),
    "lsa": Entry("semisupervised", "LSAClassifier", "bag", transductive=True),
    "selftrain": Entry("semisupervised", "SelfTrainingClassifier", "bag", transductive=True),
    "fasttext": Entry("fasttext", "FastTextClassifier", "bag"),
    "widemlp": Entry("widemlp", "WideMLPClassifier", "bag"),
    "widemlp-tfidf": Entry("widemlp", "WideMLPClassifier", "bag", settings={"weighting": "tfidf"}),
    "widemlp-2": Entry("widemlp", "WideMLPClassifier", "bag", settings={"layers": 2}),
    "widemlp-vectors": Entry("widemlp", "VectorMLPClassifier", "bag"),
    "textgcn": Entry("textgcn", "TextGCNClassifier", "graph", transductive=True),
    "textgcn-inductive": Entry("textgcn", "TextGCNClassifier", "graph"),
    "texting": Entry("texting", "TextINGClassifier", "graph"),
    "dadgnn": Entry("dadgnn", "DADGNNClassifier", "graph"),
    "graphbert": Entry("graphbert.text", "GraphBertClassifier", "graph", transductive=True),
    "sgc": Entry("sgc", "SGCClassifier", "graph", transductive=True),
    "propagation": Entry("propagation", "PropagationClassifier", "graph", transductive=True),
    "docsgc": Entry("sgc", "DocSGCClassifier", "graph", transductive=True),
    "docsage": Entry("docsage", "DocSAGEClassifier", "graph", transductive=True),
    "docgcn": Entry("docgcn", "DocGCNClassifier", "graph", transductive=True),
    "cnn": Entry("sequence", "CNNClassifier", "sequence"),
    "lstm": Entry("sequence", "LSTMClassifier", "sequence"),
    "distilbert": Entry("bert", "BertClassifier", "sequence"),
    "bert": Entry("bert", "BertClassifier", "sequence", settings={"pretrained": BERT}),
    "encoder": Entry("linear", "EncoderClassifier", "sequence"),
    "encoder-tfidf": Entry(
        "linear", "EncoderClassifier", "sequence", settings={"features": "both"}
    ),
    "bertgcn": Entry("bertgcn", "BertGCNClassifier", "graph", transductive=True),
}


_LINEAR = ("svm", "svm-ngrams", "nb")
DEFAULT_MODELS = ("logreg", *_LINEAR, "textgcn", "textgcn-inductive", "texting", "dadgnn")
LINK_MODELS = (*_LINEAR, "propagation", "docsgc", "docsage", "docgcn")  # for a linked corpus
SEMI_SUPERVISED = ("lsa", "selftrain")  # they join the others when there are unlabelled texts


def make_classifier(name: str, **settings: Any) -> Any:
    """An unfitted classifier, such as ``make_classifier("textgcn", window=10)``."""
    from gnntext_course.models.shared.base import check_settings  # --help should not wait for it

    if name not in MODELS:
        raise Refusal(f"Unknown model {name!r}. Choose from {', '.join(MODELS)}.")
    entry = MODELS[name]
    model = getattr(import_module(f"{__name__}.{entry.module}"), entry.classifier)()
    if unknown := settings.keys() - model.get_params().keys():
        known = ", ".join(model.get_params())
        raise Refusal(f"{name} has no setting {', '.join(sorted(unknown))}. It has {known}.")
    check_settings(model.set_params(**entry.settings | settings))
    model.transductive = entry.transductive
    return model
