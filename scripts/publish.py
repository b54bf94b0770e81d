"""Push the notebooks, tied to this commit and to the book's site, to the branch `colab`.

    python -m scripts.publish

The book's Colab buttons open that branch. Nothing in the working tree or in your branch changes.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin

import yaml

ROOT = Path(__file__).resolve().parents[1]
BRANCH = "colab"
LINK = re.compile(r"(?<=\]\()([\w./-]+)\.(?:md|ipynb)(?=[#)])")


def git(*arguments: str, root: Path, stdin: bytes = b"", **env: str) -> str:
    command = ["git", *arguments]
    found = subprocess.check_output(command, cwd=root, input=stdin, env=os.environ | env)
    return found.decode().strip()


def address(root: Path = ROOT) -> str:
    """`repository.url` in _config.yml, or else the remote `origin`, without any password."""
    url = yaml.safe_load((root / "_config.yml").read_bytes())["repository"]["url"]
    if not url and (root / ".git").exists():
        url = git("config", "--default", "", "remote.origin.url", root=root)
    url = re.sub(r"^(?:ssh://)?git@([\w.-]+)[:/]", r"https://\1/", url or "")
    url = re.sub(r"(?<=://)[^/@]+@", "", url).rstrip("/")
    return url.removesuffix(".git") if url.startswith("https://github.com/") else url


def site_address(root: Path = ROOT) -> str:
    """`html.baseurl` in _config.yml, or else where GitHub Pages serves the repository."""
    if url := yaml.safe_load((root / "_config.yml").read_bytes()).get("html", {}).get("baseurl"):
        return url.rstrip("/") + "/"
    if not (found := re.fullmatch(r"https://github.com/(.+)/(.+)", address(root))):
        return ""
    host = f"{found[1]}.github.io".lower()
    return f"https://{host}/" + f"{found[2]}/" * (found[2].lower() != host)


def pinned(root: Path = ROOT) -> list[str]:
    """What pip needs to install today's commit, if there is one and it has an address."""
    url = address(root)
    url = Path(url).as_uri() if Path(url).is_absolute() else url
    commit = (root / ".git").exists() and git("rev-parse", "--revs-only", "HEAD", root=root)
    return [f"git+{url}@{commit}"] if url and commit else []


def notebooks(root: Path = ROOT) -> list[Path]:
    found = root.glob("notebooks/**/[!.]*.ipynb")
    return sorted(path for path in found if ".ipynb_checkpoints" not in path.parts)


def stamp(path: Path, root: Path, site: str, sources: list[str]) -> bytes:
    """A notebook that installs the package from ``sources``, and whose links lead to ``site``."""
    notebook, page = json.loads(path.read_bytes()), site + path.relative_to(root).as_posix()
    for cell in notebook["cells"]:
        text = "".join(cell["source"])
        if cell["cell_type"] == "code":
            text = text.replace("SOURCES = []", f"SOURCES = {json.dumps(sources)}")
        elif site:
            text = LINK.sub(lambda link: urljoin(page, f"{link[1]}.html"), text)
        cell["source"] = text.splitlines(keepends=True)
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def publish(root: Path = ROOT) -> None:
    if not (sources := pinned(root)):
        sys.exit("The repository has no address. Add a remote, or repository.url in _config.yml.")
    with tempfile.TemporaryDirectory() as folder:
        index = str(Path(folder, "index"))
        for path in notebooks(root):
            content = stamp(path, root, site_address(root), sources)
            blob = git("hash-object", "-w", "--stdin", root=root, stdin=content)
            entry = f"100644,{blob},{path.relative_to(root).as_posix()}"
            git("update-index", "--add", "--cacheinfo", entry, root=root, GIT_INDEX_FILE=index)
        tree = git("write-tree", root=root, GIT_INDEX_FILE=index)
    author = ["-c", "user.name=gnntext-course", "-c", "user.email="]
    commit = git(*author, "commit-tree", tree, "-m", "Publish the notebooks", root=root)
    git("push", "--force", "origin", f"{commit}:refs/heads/{BRANCH}", root=root)


if __name__ == "__main__":
    publish()
