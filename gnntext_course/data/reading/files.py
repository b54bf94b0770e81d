"""A user's files as they lie on the disk: listed, unpacked and decoded."""

import gzip
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import chardet

from gnntext_course._util.errors import Refusal
from gnntext_course._util.limits import check_limit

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


def _zip_name(part: zipfile.ZipInfo) -> str:
    """A name that is not marked as UTF-8 is in the encoding of the machine that packed it."""
    if part.flag_bits & 0x800:
        return part.filename
    raw = part.filename.encode("cp437")
    with suppress(UnicodeError):
        return raw.decode()
    if max(raw.rpartition(b"/")[0], default=0) > 0xA5:  # past cp437's accented letters
        raise Refusal(
            "The names of the folders in this zip file are not in UTF-8, and it does not say what "
            "they are in. Unpack it on the computer that made it, and name the folder."
        )
    return part.filename


def _extract(tape: tarfile.TarFile, member: tarfile.TarInfo, folder: Path) -> None:
    """Before Python 3.11.4, ``extract`` has no filter that keeps a file inside the folder."""
    target = (folder / member.name.lstrip("/")).resolve()
    if not target.is_relative_to(folder.resolve()):
        raise tarfile.TarError(f"{member.name!r} would lie outside the archive's folder")
    target.parent.mkdir(parents=True, exist_ok=True)
    if content := tape.extractfile(member):
        target.write_bytes(content.read())


def _unpack(path: Path, folder: Path, limit: str) -> None:
    size = 0
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            check_limit(sum(part.file_size for part in archive.infolist()), limit)
            for part in archive.infolist():
                part.filename = _zip_name(part)
                archive.extract(part, folder)
    elif path.name.lower().endswith((".tar.gz", ".tgz")):
        with tarfile.open(path) as tape:
            for member in filter(tarfile.TarInfo.isfile, tape):
                check_limit(size := size + member.size, limit)
                _extract(tape, member, folder)
    else:
        with gzip.open(path) as packed, (folder / path.stem).open("wb") as file:
            while block := packed.read(2**20):
                check_limit(size := size + len(block), limit)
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
        except (OSError, EOFError, RuntimeError, zlib.error, zipfile.error, tarfile.TarError) as e:
            raise Refusal(f"{path.name} could not be unpacked: {e}") from e
        names = data_in(folder)
        names = [name for name in names if not NOTES.match(name.name)] or names
        yield folder / names[0] if len(names) == 1 else folder
