"""Word vectors: factorised from a corpus, or loaded (chapter 0)."""

import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from os import PathLike
from pathlib import Path

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from gnntext_course._util import Caution, Refusal
from gnntext_course.data.embedded import load_embedded
from gnntext_course.graphs.corpus import positive_pmi
from gnntext_course.text import Tokens, Vocabulary, tokenize

_GLOVE = re.compile(r"glove\.(6B\.(50|100|200|300)|(42|840)B\.300)d")


class WordVectors:
    """A named table with a row for each word. A lower-case word may stand for a capitalised one."""

    def __init__(self, name: str, words: Sequence[str], matrix: np.ndarray) -> None:
        self.name, self.words, self.matrix = name, list(words), np.asarray(matrix, np.float32)
        rows = list(enumerate(self.words))[::-1]  # the first spelling wins
        self.index = {w.lower(): i for i, w in rows} | {w: i for i, w in rows}

    def __repr__(self) -> str:
        return f"WordVectors({self.name!r}, {len(self.words)} words, {self.matrix.shape[1]}d)"

    def __contains__(self, word: str) -> bool:
        return word in self.index

    def lookup(self, words: Sequence[str]) -> tuple[np.ndarray, float]:
        """A row for each word, zero if it is unknown, and the coverage: the share that is known."""
        rows = np.array([self.index.get(word, -1) for word in words], dtype=np.int64)
        coverage = float(np.mean(rows >= 0)) if len(rows) else 1.0
        if coverage < 0.5:
            message = f"The vectors {self.name} cover only {coverage:.0%} of {len(rows):,} words."
            warnings.warn(message, Caution, stacklevel=2)
        return self.matrix[rows] * (rows >= 0)[:, None], coverage

    def nearest(self, word: str, count: int = 5) -> list[str]:
        """The other words whose vectors have the largest cosine with this word's."""
        cosines = normalize(self.matrix) @ self.matrix[self.index[word]]
        order = np.argsort(-cosines, kind="stable")[: count + 1]
        return [self.words[i] for i in order if i != self.index[word]][:count]


def pmi_vectors(
    documents: Sequence[Tokens],
    dimension: int = 100,
    window: int = 5,
    min_count: int = 1,
    name: str = "pmi",
) -> WordVectors:
    """With positive PMI ≈ U Σ Vᵀ, the rows of U √Σ, scaled to length 1 (Levy and Goldberg, 2014).

    A word with no positive PMI gets zeros, as do the dimensions that a tiny corpus cannot fill.
    """
    vocabulary = Vocabulary(documents, min_count)
    P = positive_pmi(vocabulary.encode(documents), len(vocabulary), window).astype(np.float32)
    matrix = np.zeros((len(vocabulary), dimension), np.float32)
    if P.nnz:
        U, sigma, _ = randomized_svd(P, min(dimension, len(vocabulary)), n_iter=3, random_state=0)
        matrix[:, : len(sigma)] = normalize(U * np.sqrt(sigma)) * (P.sum(axis=1) > 0)[:, None]
    return WordVectors(name, vocabulary.words, matrix)


def load_vectors(source: str | PathLike[str] | WordVectors) -> WordVectors:
    """Vectors by name, or from a GloVe or word2vec text file. Loaded ones pass through.

    - ``"imdb"``: factorised from the training part of the embedded IMDB reviews, with no download.
    - ``"glove.6B.300d"`` (or 50d, 100d, 200d; 42B or 840B with 300d): from the Hugging Face hub.
    - ``"spacy:en_core_web_lg"``: those of an installed spaCy model, or of one in a folder.
    """
    if isinstance(source, WordVectors):
        return source
    name = str(source)
    if name == "imdb" or name.startswith("spacy:") or _GLOVE.fullmatch(name):
        return _named(name)
    if not Path(source).is_file():
        raise FileNotFoundError(
            f"No vector file '{source}'. Names are imdb, glove.6B.300d and spacy:en_core_web_lg."
        )
    with open(source, "rb") as file:
        return _read_text(Path(source).name, file)


@lru_cache(maxsize=2)
def _named(name: str) -> WordVectors:
    if name == "imdb":
        train, _ = replace(load_embedded("imdb"), groups_complete=True).split()
        documents = [tokenize(text) for text in train.texts]
        return pmi_vectors(documents, min_count=10, name=name)
    return _spacy(name) if name.startswith("spacy:") else _glove(name)


def _read_text(name: str, lines: Iterable[bytes]) -> WordVectors:
    """Each line is a word and its numbers. word2vec starts with a line of two counts."""
    words, rows, dimension, promised = [], [], 0, None
    for number, line in enumerate(lines, start=1):
        fields = line.removeprefix(b"\xef\xbb\xbf").split()
        if not dimension and len(fields) == 2 and all(field.isdigit() for field in fields):
            promised, dimension = map(int, fields)
        elif fields:
            dimension = dimension or max(1, len(fields) - 1)
            try:
                row = np.array(fields[-dimension:], np.float32)
                words.append(b" ".join(fields[:-dimension]).decode())  # a few words hold spaces
            except ValueError:
                row = np.empty(0, np.float32)
            if len(fields) <= dimension or not len(row) or not np.isfinite(row).all():
                raise Refusal(
                    f"{name}, line {number}: expected a UTF-8 word and {dimension} numbers."
                )
            rows.append(row)
    if not rows or promised not in (None, len(rows)):
        raise Refusal(f"{name} is incomplete: it holds {len(rows)} vectors.")
    return WordVectors(name, words, np.stack(rows))


def _glove(name: str) -> WordVectors:
    from huggingface_hub import hf_hub_download

    archive = "glove.6B.zip" if ".6B." in name else f"{name}.zip"
    try:
        path = hf_hub_download("stanfordnlp/glove", archive)
    except OSError as error:
        raise OSError(
            f"Could not download {archive}. Fetch it from https://huggingface.co/stanfordnlp/glove,"
            f" unzip it, and pass the path of {name}.txt."
        ) from error
    with zipfile.ZipFile(path) as folder, folder.open(f"{name}.txt") as file:
        return _read_text(name, file)


def _spacy(name: str) -> WordVectors:
    model = name.removeprefix("spacy:")
    remedy = f"Run: pip install spacy && python -m spacy download {model}"
    try:
        import spacy

        parts = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
        vocab = spacy.load(model, exclude=parts).vocab
    except (ImportError, OSError) as error:
        raise OSError(f"The vectors {name} are not installed. {remedy}") from error
    key_to_row = vocab.vectors.key2row
    if not key_to_row:
        raise Refusal(f"{model} has no word vectors. Use a model such as en_core_web_lg.")
    matrix = np.asarray(vocab.vectors.data)[list(key_to_row.values())]
    return WordVectors(name, [vocab.strings[key] for key in key_to_row], matrix)
