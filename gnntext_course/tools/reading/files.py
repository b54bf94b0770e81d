"""A user's files as they lie on the disk: listed, unpacked and decoded."""

import gzip
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import chardet

from gnntext_course._util import Refusal, check_limit

_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 cp1251 big5 gb18030 cp949"
_ENCODINGS += " cp932 euc-jp"
_CODECS = {None: "utf-8", "ascii": "utf-8", "utf-8-sig": "utf-8", "big5hkscs": "cp950"}
_OUR_OUTPUT = (
    r"comparison[-\d]*\.(png|pdf|svg)|model\.json|weights-\w+\.safetensors|.*-seed\d+\.json"
)
OTHER_FORMAT = """If it is text, give --encoding. If it is not xlsx, Parquet, gz or zip, convert it:
  pandas.read_csv(FILE).to_csv("data.csv")  # or read_excel, read_feather, read_stata, read_xml"""
NOTES = re.compile(r"readme|licen[cs]e(?![a-z])|dataset_info|sample_?submission", re.IGNORECASE)


def check_size(size: int) -> None:
    check_limit(size, "bytes in the data")


def check_shape(rows: int, columns: int) -> None:
    """A table is held as a full grid, however few of its cells are filled."""
    check_limit(rows, "rows")
    check_limit(rows * columns, "cells, counting the empty ones")


def decode(path: Path, encoding: str | None) -> tuple[str, str]:
    """The text of a file, and its encoding."""
    if not encoding:
        content, some = path.read_bytes(), _ENCODINGS.split()
        found = chardet.detect(
            content, max_bytes=len(content) + 1, include_encodings=some, compat_names=False
        )["encoding"]
        encoding = _CODECS.get(found, str(found)).replace("-", "_")
    try:
        return path.read_text(encoding).lstrip("\ufeff"), encoding
    except (LookupError, UnicodeError) as error:
        raise Refusal(f"{path.name} is not a text file in {encoding}. {OTHER_FORMAT}") from error


def files_in(folder: Path, *litter: str) -> list[Path]:
    """Relative paths in order, less hidden files and any with a part that starts as ``litter``."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    skipped = (".", "__MACOSX", *litter)
    return [name for name in names if not any(part.startswith(skipped) for part in name.parts)]


def data_in(folder: Path) -> list[Path]:
    """The same, less what Windows and this package leave there: --out may be inside."""
    names = files_in(folder, "Thumbs.db", "desktop.ini")
    return [name for name in names if not re.fullmatch(_OUR_OUTPUT, name.name)]


def _unpack(path: Path, folder: Path, limit: str) -> None:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
            check_limit(sum(part.file_size for part in archive.infolist()), limit)
            archive.extractall(folder)
    elif path.name.lower().endswith((".tar.gz", ".tgz")):
        with tarfile.open(path) as tape:
            for size in accumulate(member.size for member in tape):
                check_limit(size, limit)
            tape.extractall(folder, filter(tarfile.TarInfo.isfile, tape), filter="data")
    else:
        with gzip.open(path) as packed, (folder / path.stem).open("wb") as file:
            while block := packed.read(2**20):
                check_limit(file.tell() + len(block), limit)
                file.write(block)


@contextmanager
def unpacked(path: Path, limit: str = "bytes in the data") -> Iterator[Path]:
    """An archive's one file or its whole folder, for the while. Any other path is itself."""
    if path.is_dir() or path.suffix.lower() not in (".zip", ".gz", ".tgz"):
        yield path
        return
    with TemporaryDirectory() as scratch:
        (folder := Path(scratch, path.name)).mkdir()
        try:
            _unpack(path, folder, limit)
        except UnicodeError as error:
            raise Refusal(
                f"The names of the files in {path.name} are not in UTF-8. Unpack it on the "
                "computer that made it, and name the folder."
            ) from error
        except (OSError, EOFError, RuntimeError, zlib.error, zipfile.error, tarfile.TarError) as e:
            raise Refusal(f"{path.name} could not be unpacked: {e}") from e
        names = data_in(folder)
        names = [name for name in names if not NOTES.match(name.name)] or names
        yield folder / names[0] if len(names) == 1 else folder
