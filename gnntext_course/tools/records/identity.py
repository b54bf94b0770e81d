"""Which runs are seeds of one experiment. Resuming, summaries and verdicts all ask here."""

import hashlib
import json
import pickle
import re
import secrets
import sys
import sysconfig
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from types import FunctionType, SimpleNamespace

import numpy as np

from gnntext_course.models import MODELS, make_classifier
from gnntext_course.pretrained import state_of_files
from gnntext_course.text import TOKENIZERS
from gnntext_course.tools.records.files import Header, Plain, Record, read_record

_LIBRARIES = [sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")]
_INSTALLED = (*_LIBRARIES, str(Path(__file__).parents[2]))


def plain(value: object) -> Plain:
    """A setting as JSON holds it. A function or another object is known by its name."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value if value == value else "nan"
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, list | tuple):
        return str([plain(part) for part in value[:20]])
    return str(getattr(value, "__qualname__", getattr(value, "name", type(value).__name__)))


def _is_own(code: FunctionType | type) -> bool:
    """Whether a function or a class is the user's, and so may have been edited since last time."""
    if code.__module__ == "__main__" or "<" in code.__qualname__:
        return True
    file = getattr(sys.modules.get(code.__module__), "__file__", _INSTALLED[0])
    return not str(file).startswith(_INSTALLED)


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: object) -> list | None:
        if isinstance(value, set | frozenset):  # its order differs between processes
            return sorted(map(digest, value))
        if isinstance(value, FunctionType | type) and _is_own(value):
            return [value.__qualname__, vars(value)["revision"]]  # with none, it has no hash
        return None


def digest(value: object) -> str:
    """A hash of an object's content. One that cannot be hashed never matches again.

    A function or a class of the user's own is known by its name and the ``revision`` it declares.
    """
    found = hashlib.sha256()
    pickler = _Pickler(SimpleNamespace(write=found.update), protocol=4)
    pickler.fast = True  # whether equal parts are shared does not count
    try:
        pickler.dump(value)
    except Exception:  # pickling runs the object's own code, which may raise anything
        return f"unknown-{secrets.token_hex(4)}"
    return found.hexdigest()[:16]


def hashes(settings: Mapping[str, object]) -> dict[str, str]:
    """For each setting whose name does not say what it holds: an object, a file or a folder."""
    found = {}
    for key, value in settings.items():
        may_be_a_path = key.endswith(("vectors", "tokenizer", "pretrained", "encoder"))
        may_be_a_path &= str(value) not in ("pmi", "imdb", *TOKENIZERS)  # a name wins over a folder
        if not isinstance(value, str | Path | int | float | np.generic | None):
            found[key] = digest(value)
        elif may_be_a_path and value and (files := state_of_files(str(value))):
            found[key] = digest(list(files))
    return found


@cache
def _defaults(name: str) -> dict[str, object]:
    return make_classifier(name).get_params() if name in MODELS else {}


def identity(run: Header, without: Collection[str] = ()) -> str:
    """A hash of a run's data, model, revision and settings, less its seed.

    A setting at its default is left out, so a record from before that setting existed matches.
    """
    estimator, settings = run["estimator"], run["settings"]
    changed = {}
    for key, value in settings.items():
        counts = not key.endswith("random_state") and key not in without
        if counts and value != _defaults(estimator).get(key, ...):
            changed[key] = float(value) if isinstance(value, int) else value
    revision = str(run["revision"])
    revision += f".{run['arrival_revision']}" if "arrival_revision" in run else ""
    model = run["model"], estimator, revision, run["setting"], run["hashes"]
    content = json.dumps([run.get("corpus"), run.get("split"), model, changed], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:8]


def record_name(run: Header, code: str = "") -> str:
    """A file name that two runs share only if they have the same identity, settings and seed."""
    corpus, model = re.sub(r"\W+", "_", run["corpus"]), re.sub(r"[^\w-]+", "_", run["model"])
    code = code or f"{zlib.crc32(ascii([identity(run), run['settings']]).encode()):08x}"
    return f"{corpus[:40]}-{model[:30]}-{code}-seed{run['seed']}.json"


def find_record(run: Header, folder: Path) -> tuple[Path, Record | None]:
    """Where a run belongs, and its earlier record if it has one."""
    for path in folder.glob(record_name(run, code="????????")):
        if identity(saved := read_record(path)) == identity(run):
            return path, saved
    return folder / record_name(run), None


def by_model(records: Iterable[Record]) -> dict[str, list[Record]]:
    """The seeds of each experiment, under the shortest name that tells it from the others."""
    groups = defaultdict(list)
    for run in records:
        groups[identity(run)].append(run)
    variants = defaultdict(list)
    for first, *_ in groups.values():
        variants[first["model"]].append(set(first["variant"].split()))

    named: dict[str, list[Record]] = {}
    for runs in groups.values():
        model = runs[0]["model"]
        shared = set.intersection(*variants[model])
        stem = " ".join([model, *(v for v in runs[0]["variant"].split() if v not in shared)])
        name, copies = stem, 1
        while name in named:
            copies += 1
            name = f"{stem} ({copies})"
        named[name] = runs
    return named
