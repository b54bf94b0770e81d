"""The settings that `compare` gives each model on each benchmark."""

Settings = dict[str, str | int | float | None]

_TOPICS = ("20NG", "R8", "R52", "Ohsumed")

# The papers drop stop words and rare words, except from MR's one-sentence documents.
_CLEANING: Settings = {"stop_words": "english", "min_count": 5}
_CLEANED = ("textgcn", "textgcn-inductive", "texting", "dadgnn", "sgc", "bertgcn")

# The papers keep the most accurate epoch, and TextGCN's stops after ten with no gain.
_BY_ACCURACY = ["fasttext", "widemlp", "widemlp-tfidf", "widemlp-2", "widemlp-vectors"]
_BY_ACCURACY += ["cnn", "lstm", "texting", "dadgnn", "graphbert", "docgcn"]
_STOPPING: dict[str, Settings] = {name: {"keep_by": "accuracy"} for name in _BY_ACCURACY}
_STOPPING["textgcn"] = _STOPPING["textgcn-inductive"] = {"keep_by": "accuracy", "patience": 10}

# Galke and Scherp's length and epochs. BertGCN starts from that encoder, at its authors' rate.
_WHOLE_TEXTS: Settings = {"max_tokens": 512, "max_epochs": 10, "batch_size": 32}
_JOINT: Settings = {"encoder_epochs": 10, "learning_rate": 1e-5}

# BertGCN's authors fine-tune on a text's first 128 pieces at this rate, which a CPU can afford.
_OPENINGS: Settings = {"max_tokens": 128, "learning_rate": 1e-4, "batch_size": 32}

# They then train jointly for 50 epochs. We make one, so the GCN first learns alone.
_BRIEF_JOINT: Settings = {"encoder_learning_rate": 1e-4, "graph_epochs": 100, "max_epochs": 1}

# TextING's authors drop NLTK's stop words, and train for long on large batches with no early stop.
_LONG: Settings = {"stop_words": "nltk", "learning_rate": 0.005, "batch_size": 256, "decay": 0.98}
_LONG |= {"max_epochs": 60, "patience": 100}
_WIDE: Settings = {"hidden": 256, "batch_size": 32, "learning_rate": 0.001}
_FROZEN_LSTM: Settings = {"freeze": True, "learning_rate": 0.01, "decay": 0.93, "patience": 5}

# Chosen on validation data; docs/measurements.md counts the trials. On 20NG, only TextING had any.
_TUNED: dict[str, dict[str, Settings]] = {
    "fasttext": {corpus: {"learning_rate": 0.03} for corpus in _TOPICS},
    "widemlp": {
        **{corpus: {"learning_rate": 0.01} for corpus in _TOPICS},
        "R8": {"learning_rate": 0.01, "decay": 0.9},
    },
    "widemlp-tfidf": {
        "MR": {"learning_rate": 0.0003},
        "R8": {"learning_rate": 0.003},
        "R52": {"learning_rate": 0.003},
    },
    "widemlp-2": {
        **{corpus: {"table_speed": 30, "patience": 5} for corpus in _TOPICS},
        "R8": {"learning_rate": 0.01},
        "R52": {"table_speed": 100, "patience": 5},
    },
    "cnn": {
        **{corpus: {"freeze": True} for corpus in _TOPICS},
        "20NG": {"freeze": True, "max_tokens": 200},
        "MR": {"learning_rate": 0.001, "width": 5},
    },
    "lstm": {
        "20NG": _FROZEN_LSTM | {"max_tokens": 100},
        "R8": {"max_tokens": 100},
        "R52": _FROZEN_LSTM | {"max_tokens": 50},
        "Ohsumed": _FROZEN_LSTM | {"max_tokens": 50},
        "MR": {"learning_rate": 0.001},
    },
    # Not searched: this is its authors' cleaning and counting.
    "sgc": {"20NG": {"tokenizer": "unpunctuated", "min_count": 6, "counting": "positions"}},
    "distilbert": {
        **dict.fromkeys(("20NG", "R8"), _WHOLE_TEXTS),
        "R52": _OPENINGS | {"max_epochs": 6},
        "Ohsumed": _OPENINGS | {"max_epochs": 10},
    },
    "bert": dict.fromkeys(_TOPICS, _WHOLE_TEXTS),
    "bertgcn": {
        **dict.fromkeys(_TOPICS, _WHOLE_TEXTS | _JOINT),
        "Ohsumed": _OPENINGS | _JOINT | _BRIEF_JOINT,
    },
    "texting": {
        "20NG": _LONG | {"freeze": False, "max_tokens": 350, "max_epochs": 25, "decay": 0.95},
        "R8": _LONG,
        "R52": _LONG | {"max_epochs": 90},
        "Ohsumed": _LONG | {"min_count": 1},
        "MR": {"freeze": False, "learning_rate": 0.001, "decay": 0.9, "table_speed": 1.0},
    },
    "dadgnn": {
        "20NG": {"decay": 0.9, "max_tokens": 350},  # its authors cut texts there too
        "MR": {"learning_rate": 0.001},
        "R8": {"decay": 0.9, "stop_words": None},
        "R52": _WIDE | {"decay": 0.95, "patience": 4},
        "Ohsumed": {"freeze": True, "decay": 0.95, "patience": 4, "min_count": 1},
    },
}


def preset(model: str, corpus: str) -> Settings:
    """Settings that differ from the model's defaults. Other corpora have none."""
    cleaning = _CLEANING if model in _CLEANED and corpus in _TOPICS else {}
    stopping = _STOPPING.get(model, {}) if corpus in (*_TOPICS, "MR") else {}
    return cleaning | stopping | _TUNED.get(model, {}).get(corpus, {})
