"""Push the notebooks, with the repository's address written into them, to the branch `colab`.

    python -m scripts.publish

The book's Colab buttons open that branch. Nothing in the working tree or in your branch changes.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
BRANCH = "colab"


def git(*arguments: str, root: Path, stdin: bytes = b"", **env: str) -> str:
    options = {"cwd": root, "input": stdin, "env": os.environ | env, "stdout": subprocess.PIPE}
    return subprocess.run(["git", *arguments], check=True, **options).stdout.decode().strip()


def address(root: Path = ROOT) -> str:
    """`repository.url` in _config.yml, or else the remote `origin`, without any password."""
    url = yaml.safe_load((root / "_config.yml").read_bytes())["repository"]["url"]
    if not url and (root / ".git").exists():
        url = git("config", "--default", "", "remote.origin.url", root=root)
    url = re.sub(r"^(?:ssh://)?git@([\w.-]+)[:/]", r"https://\1/", url or "")
    url = re.sub(r"(?<=://)[^/@]+@", "", url).rstrip("/")
    return url.removesuffix(".git") if url.startswith("https://github.com/") else url


def stamp(notebook: str, url: str) -> str:
    """A notebook's JSON, with the address in its set-up cell."""
    url = Path(url).as_uri() if Path(url).is_absolute() else url
    if not re.fullmatch(r"[\w%+./:~-]*", url):
        raise ValueError(f"{url!r} is not a git address that can go into a notebook.")
    return notebook.replace('REPOSITORY = \\"\\"', f'REPOSITORY = \\"{url}\\"')


def publish(root: Path = ROOT) -> None:
    if not (url := address(root)):
        sys.exit("The repository has no address. Add a remote, or repository.url in _config.yml.")
    with tempfile.TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        for path in sorted(root.glob("notebooks/**/[!.]*.ipynb")):
            if ".ipynb_checkpoints" not in path.parts:
                content = stamp(path.read_text(encoding="utf-8"), url).encode()
                blob = git("hash-object", "-w", "--stdin", root=root, stdin=content)
                entry = f"100644,{blob},{path.relative_to(root).as_posix()}"
                git("update-index", "--add", "--cacheinfo", entry, root=root, **env)
        tree = git("write-tree", root=root, **env)
    author = ["-c", "user.name=gnntext-course", "-c", "user.email="]
    commit = git(*author, "commit-tree", tree, "-m", "Publish the notebooks", root=root)
    git("push", "--force", "origin", f"{commit}:refs/heads/{BRANCH}", root=root)


if __name__ == "__main__":
    publish()
