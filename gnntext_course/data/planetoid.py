"""Citation networks (Sen et al., 2008), with the split of Yang, Cohen and Salakhutdinov (2016)."""

import shutil
import tempfile
from pathlib import Path

from torch_geometric.data import Data
from torch_geometric.datasets import Planetoid

from gnntext_course._util import Refusal
from gnntext_course.data.download import fetch


def load_planetoid(name: str) -> Data:
    """Cora or Citeseer: ``x`` (a bag of words), ``edge_index``, ``y`` and the three masks.

    PyG unpickles the raw files, so it is given only copies that have passed their checksums.
    """
    name = name.lower()
    if name not in ("cora", "citeseer"):
        raise Refusal(f"Unknown network {name!r}. Choose Cora or Citeseer.")
    with tempfile.TemporaryDirectory() as root:
        raw = Path(root, name, "raw")
        raw.mkdir(parents=True)
        for part in ("x", "tx", "allx", "y", "ty", "ally", "graph", "test.index"):
            shutil.copyfile(fetch(f"data/ind.{name}.{part}"), raw / f"ind.{name}.{part}")
        return _Quiet(root, name)[0]


class _Quiet(Planetoid):
    log = property(lambda self: False, lambda self, value: None)  # no "Processing..." lines
