"""Tokenizers and encoders from the transformers library, which is an extra."""

import json
from functools import lru_cache
from typing import Any


def _transformers() -> Any:
    try:
        import transformers
    except ImportError as error:
        message = "This model needs the extra 'bert'. Install it with: pip install transformers"
        raise RuntimeError(message) from error
    transformers.logging.set_verbosity_error()  # it reports a new output layer as a fault
    transformers.logging.disable_progress_bar()
    return transformers


def from_pretrained(kind: str, name: str, **options: Any) -> Any:
    """``transformers.<kind>.from_pretrained``, for a name on the Hugging Face hub or a folder."""
    try:
        return getattr(_transformers(), kind).from_pretrained(
            name, trust_remote_code=False, **options
        )
    except (OSError, ValueError) as error:
        raise OSError(
            f"Could not load {name!r}, as a folder or from the Hugging Face hub. With no network, "
            f"fetch the model's files from huggingface.co and pass their folder. Cause: {error}"
        ) from error


@lru_cache
def load_tokenizer(name: str) -> Any:
    tokenizer = from_pretrained("AutoTokenizer", name)
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ValueError(f"{name} has no vocabulary. It needs tokenizer.json or vocab.txt.")
    return tokenizer


def load_encoder(name: str, classes: int) -> Any:
    """A pretrained encoder under a new output layer."""
    options = {"num_labels": classes, "ignore_mismatched_sizes": True, "output_loading_info": True}
    network, report = from_pretrained("AutoModelForSequenceClassification", name, **options)
    new = [*report["missing_keys"], *(key[0] for key in report["mismatched_keys"])]
    if lost := [key for key in new if "classifier" not in key and "pooler" not in key]:
        raise ValueError(f"The weights in {name} do not fit its configuration: {min(lost)}.")
    return network


def rebuild_tokenizer(rules: str, **special_tokens: str) -> Any:
    fast = _transformers().PreTrainedTokenizerFast
    from tokenizers import Tokenizer

    return fast(tokenizer_object=Tokenizer.from_str(rules), **special_tokens)


def rebuild_encoder(config: str) -> Any:
    """An encoder of a saved shape, with random weights. The file may not choose what code runs."""
    plain = {k: v for k, v in json.loads(config).items() if "implementation" not in k}
    library = _transformers()
    shape = library.AutoConfig.for_model(**plain)
    return library.AutoModelForSequenceClassification.from_config(shape, trust_remote_code=False)
