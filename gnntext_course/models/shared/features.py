"""A choice of features for each document: TF-IDF, a frozen encoder's vector, or both."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from scipy import sparse

from gnntext_course._util import Refusal
from gnntext_course.embeddings import embed, sentence_encoder
from gnntext_course.graphs.matrices import Matrix
from gnntext_course.text import Document

Features = Literal["tfidf", "encoder", "both"]


def chosen_features(model: Any, tfidf: Callable, documents: list[Document], fit: bool) -> Matrix:
    """Those that the settings ``features``, ``encoder`` and ``device`` of a classifier name."""
    if model.features == "tfidf":
        return tfidf(documents, fit)
    encoder = sentence_encoder(model.encoder)
    if fit:
        model.encoder_revision_, model.encoder_probe_ = encoder.revision, encoder.probe
    same_weights = model.encoder_revision_ == encoder.revision
    if not (same_weights and np.allclose(model.encoder_probe_, encoder.probe, atol=1e-4)):
        raise Refusal(f"{model.encoder} has changed since this model was trained. Train again.")
    X = embed([document.text for document in documents], model.encoder, model.device)
    if model.features == "encoder":
        return X
    return sparse.hstack([tfidf(documents, fit), sparse.csr_array(X)], "csr")
