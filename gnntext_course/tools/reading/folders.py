"""What a folder holds: tables named for the parts of a split, or a subfolder for each class."""

import os
import re
import warnings
from pathlib import Path

import pandas as pd

from gnntext_course._util import Refusal
from gnntext_course.tools.reading.files import NOTES, check_size, data_in, decode

PARTS = dict.fromkeys(["unsup", "unlabeled", "unlabelled", "unsupervised"], "unlabelled")
PARTS |= dict.fromkeys(["train", "training"], "train") | dict.fromkeys(["test", "testing"], "test")
PARTS |= dict.fromkeys(["dev", "devel", "development", "eval", "val", "valid", "validation"], "dev")
_SCRIPTS = ".py", ".ipynb", ".sh", ".log"
_BY_HAND = """Name the file of a table, and its test set with --test. Or make a table in Python:
  import pathlib, pandas as pd; lines = lambda file: list(open(file, encoding="utf-8"))
from a file of texts and a file of labels:
  pd.DataFrame({"text": lines("texts.txt"), "label": lines("labels.txt")}).to_csv("train.csv")
or from a file of lines for each class:
  files = pathlib.Path("FOLDER").glob("*.txt")
  pd.concat(pd.DataFrame({"text": lines(f), "label": f.stem}) for f in files).to_csv("all.csv")"""


def part_of(name: str) -> str:
    """The part of a split that a name such as drugsTrain_raw.tsv speaks of, or ""."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    found = {PARTS[word] for word in map(str.lower, words) if word in PARTS}
    return "unlabelled" if "unlabelled" in found else found.pop() if len(found) == 1 else ""


def _listed(names: list[Path]) -> str:
    more = f" and {len(names) - 8:,} more" * (len(names) > 8)
    return ", ".join(name.as_posix() for name in names[:8]) + more


def _pass_over(folder: Path, names: list[Path]) -> None:
    if names := [name for name in names if not NOTES.match(name.name)]:
        warnings.warn(f"{folder.name}: passed over {_listed(names)}.", stacklevel=2)


def _is_table(name: Path) -> bool:
    return name.suffix.lower() in (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx", ".gz", ".zip")


def find_tables(folder: Path) -> list[tuple[str, Path]]:
    """Each table with its part of the split. A folder of classes counts as one table."""
    names = [name for name in data_in(folder) if not NOTES.match(name.name)]
    if not names:
        raise Refusal(f"{folder.name} has 0 files of data.")
    if len(names) == 1:
        return [("", folder / names[0])]
    trains = [n for n in names if _is_table(n) and part_of(n.name) == "train"]
    homes = [n.parent for n in trains if not part_of(n.parent.name)] or [n.parent for n in names]
    home = Path(os.path.commonpath(homes))  # past the folders that merely wrap the data
    nested = [n for n in names if n.parent != home]
    parts = {n: part_of(n.name) for n in names if n.parent == home and n.suffix not in _SCRIPTS}
    if "train" in parts.values():  # train.csv, or shards such as train-00000-of-00002.parquet
        kinds = {n: re.sub(r"\d+-of-\d+(-\w+)?", "", n.name) for n in parts}
    else:  # train/ with one file, or with any number of tables
        parts = {n: part_of(n.parent.name) * (n.parent.parent == home) for n in nested}
        kinds = {n: n.suffix if _is_table(n) else n.name for n in nested}
        if not all(parts.values()) and sum(map(_is_table, nested)) <= len(nested) / 2:
            return [("", folder)]
    parts = {name: part for name, part in parts.items() if part}
    mixed = len({(part, kinds[n]) for n, part in parts.items()}) > len(set(parts.values()))
    if mixed or "train" not in parts.values():
        raise Refusal(
            f"{folder.name} holds {_listed(names)}. That is neither one table for each of train, "
            f"dev and test, nor a subfolder of documents for each class.\n{_BY_HAND}"
        )
    _pass_over(folder, [name for name in names if name not in parts])
    return [(part, folder / name) for name, part in parts.items()]


def read_documents(folder: Path, encoding: str | None) -> tuple[pd.DataFrame, str]:
    """LABEL/FILE, or train/LABEL/FILE beside test/LABEL/FILE; and the encodings of the files."""
    names = data_in(folder)
    tops = {name.parts[0] for name in names if name.parts[1:] or not NOTES.match(name.name)}
    deep = {name.parts[0] for name in names if len(name.parts) > 2}
    if len(tops) == 1 and tops == deep:  # a mere wrapper
        return read_documents(folder / tops.pop(), encoding)
    split = any(part_of(top) == "train" for top in deep) and all(map(part_of, deep))
    split = split or any(PARTS.get(top.lower()) in ("train", "dev", "test") for top in deep)
    if split or folder.name.lower() in PARTS and any(name.parts[1:] for name in names):
        loose = {n for n in names if len(n.parts) == 1 or len(n.parts) == 2 and n.parts[0] in deep}
        _pass_over(folder, sorted(loose))  # they lie beside folders, as word lists and indexes do
        names = [name for name in names if name not in loose]
    check_size(sum((folder / name).stat().st_size for name in names))
    rows, encodings = [], set()
    for name in names:
        text, found = decode(folder / name, encoding)
        places = dict(zip(["split"] * split + ["label"], name.parts[:-1], strict=False))
        if places.get("label", "").lower() in ("unsup", "unlabeled", "unlabelled"):
            places["label"] = ""
        rows.append({"file": name.as_posix(), "text": text} | places)
        encodings.add(found)
    return pd.DataFrame(rows), ", ".join(sorted(encodings))
