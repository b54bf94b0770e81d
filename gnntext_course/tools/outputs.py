"""A user's output files: checked before any work is done, and never written over in silence."""

import shutil
import warnings
from collections.abc import Iterable
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

from gnntext_course._util import Refusal, write_whole


def dated(path: Path) -> Path:
    """The name under which a file or a folder is kept before it is replaced."""
    stem, suffix = (path.name, "") if path.is_dir() else (path.stem, path.suffix)
    names = (f"{stem}-before-{datetime.now():%Y%m%d-%H%M%S}{f'-{n}' * (n > 1)}" for n in count(1))
    return next(new for name in names if not (new := path.with_name(name + suffix)).exists())


def write_output(path: Path, content: bytes, overwrite: bool = False) -> None:
    """Write a file that the user named. An earlier one is kept beside it, unless ``overwrite``."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not overwrite and path.read_bytes() != content:
        kept = shutil.copy2(path, dated(path))
        warnings.warn(f"The earlier {path.name} is kept as {kept}.", stacklevel=3)
    write_whole(path, content)


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be made, or written in."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OSError(f"Cannot write in {folder}: {error.strerror}.") from error


def check_file(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a file that cannot be written, or that is one of ``inputs`` or a file inside one."""
    check_folder(path.parent)
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name a file.")
    if not path.exists():
        return
    for source in inputs:
        files = source.rglob("*") if source.is_dir() else [source]
        if any(file.is_file() and file.samefile(path) for file in files):
            raise Refusal(f"{path} is an input, and would be replaced. Choose another name.")
