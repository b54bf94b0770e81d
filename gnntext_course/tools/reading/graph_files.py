"""Links in the formats of graph programs, which networkx reads."""

import re
from collections.abc import Collection
from functools import partial
from pathlib import Path

import networkx as nx

from gnntext_course._util import Refusal
from gnntext_course.tools.reading.files import check_size


def _read_gml(path: Path, ids: Collection[str]) -> nx.Graph:
    """networkx keeps a node's name in its label, and other programs a title. Edges may repeat."""
    text = re.sub(r"\bmultigraph\s+\d", "", path.read_text("utf-8-sig", "replace"))
    graph = nx.parse_gml(
        re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1), label=None
    )
    labels = dict(graph.nodes(data="label"))
    by_label, by_id = (
        sum(str(name) in ids for name in names) for names in (labels.values(), labels)
    )
    return nx.relabel_nodes(graph, labels) if by_label >= max(by_id, 1) else graph


def read_graph(path: Path, ids: Collection[str]) -> nx.Graph:
    check_size(path.stat().st_size)
    readers = {".graphml": nx.read_graphml, ".gexf": nx.read_gexf, ".net": nx.read_pajek}
    try:
        return readers.get(path.suffix.lower(), partial(_read_gml, ids=ids))(path)
    except (nx.NetworkXException, SyntaxError, ValueError, KeyError) as error:
        cure = "Mend that, or save the links as a table with two ids in each row."
        raise Refusal(f"networkx cannot read {path.name}: {error}. {cure}") from error
