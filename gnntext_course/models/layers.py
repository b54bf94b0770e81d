"""Aggregation and readout: the parts of every graph network (chapter 2).

``edge_index`` is PyG's (2, E) tensor: column (j, i) sends a message from node j to node i.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.utils import add_remaining_self_loops, degree, scatter, softmax

from gnntext_course._util import Refusal


def aggregate(H: Tensor, edge_index: Tensor, how: str, scores: Tensor | None = None) -> Tensor:
    """Combine each node's incoming messages by "sum", "mean", "max", "gcn" or "attention".

    "attention" takes ``scores``, one for each edge. No self-loops are added here, and a node that
    receives nothing gets zeros.
    """
    (j, i), N = edge_index, len(H)
    messages = H.index_select(0, j)  # (E, h)
    if how == "gcn":  # Σ_j h_j / √(d_i d_j)
        d = degree(i, N, H.dtype).clamp(min=1)
        return readout(messages * (d[i] * d[j]).rsqrt()[:, None], i, "sum", size=N)
    return readout(messages, i, how, scores, size=N)


def readout(
    H: Tensor, group: Tensor, how: str, scores: Tensor | None = None, size: int | None = None
) -> Tensor:
    """One vector for each group of rows, by "sum", "mean", "max" or "attention".

    ``group[v]`` is the graph that node v belongs to, which PyG calls ``batch``. "attention" takes
    ``scores``, one for each row. ``size`` counts the groups; an empty one gets zeros.
    """
    if how not in ("sum", "mean", "max", "attention"):
        raise Refusal(f"Cannot combine rows by {how!r}. Use sum, mean, max or attention.")
    if how == "attention":  # Σ_v α_v h_v, with α the softmax of the scores within a group
        if scores is None:
            raise Refusal("Attention needs scores.")
        H, how = softmax(scores, group, num_nodes=size)[:, None] * H, "sum"
    return scatter(H, group, dim_size=size, reduce=how)


class GraphLayer(nn.Module):
    """One round of message passing.

    - "sum", "mean", "max":  h_i' = U h_i + W agg_j h_j + b   (PyG's GraphConv)
    - "gcn":        h_i' = Σ_j W h_j / √(d_i d_j) + b   (Kipf and Welling, 2017)
    - "attention":  h_i' = Σ_j α_ij W h_j + b           (Veličković et al., 2018)

    In the last two, a self-loop makes i one of its own neighbours j.
    """

    def __init__(self, inputs: int, outputs: int, how: str = "gcn") -> None:
        super().__init__()
        self.how = how
        self.W = nn.Parameter(nn.init.xavier_uniform_(torch.empty(inputs, outputs)))
        self.b = nn.Parameter(torch.zeros(outputs))
        if how == "attention":
            self.a = nn.Parameter(nn.init.xavier_uniform_(torch.empty(2, outputs)))
        elif how != "gcn":
            self.U = nn.Parameter(nn.init.xavier_uniform_(torch.empty(inputs, outputs)))

    def forward(self, H: Tensor, edge_index: Tensor) -> Tensor:
        if self.how not in ("gcn", "attention"):
            return H @ self.U + aggregate(H.to_dense(), edge_index, self.how) @ self.W + self.b
        edge_index, _ = add_remaining_self_loops(edge_index, num_nodes=len(H))
        Z, scores = H @ self.W, None  # (N, outputs)
        if self.how == "attention":  # e_ij = LeakyReLU(aᵀ[W h_i ‖ W h_j])
            j, i = edge_index
            scores = F.leaky_relu((Z @ self.a[0])[i] + (Z @ self.a[1])[j], 0.2)  # (E,)
        return aggregate(Z, edge_index, self.how, scores) + self.b


class GNN(nn.Module):
    """Graph layers with ReLU between them and dropout before each. ``sizes`` lists the widths.

    ``GNN([features, 16, classes])`` is Kipf and Welling's GCN. X may be a sparse COO tensor.
    """

    def __init__(self, sizes: Sequence[int], how: str = "gcn", dropout: float = 0.5) -> None:
        super().__init__()
        self.layers = nn.ModuleList(GraphLayer(a, b, how) for a, b in pairwise(sizes))
        self.dropout = nn.Dropout(dropout)

    def forward(self, X: Tensor, edge_index: Tensor) -> Tensor:
        if X.is_sparse:  # zeros need no dropout
            H = X.coalesce().clone()
            H.values().copy_(self.dropout(H.values()))
        else:
            H = self.dropout(X)
        for depth, layer in enumerate(self.layers):
            H = layer(self.dropout(H.relu()) if depth else H, edge_index)
        return H  # (N, sizes[-1])


class ResidualGCN(GNN):
    """A GCN that adds Graph-BERT's graph-raw residual, Â X W, after every layer (chapter 7).

    The hidden layers must have one width.
    """

    def __init__(self, sizes: Sequence[int], dropout: float = 0.5) -> None:
        super().__init__(sizes, "gcn", dropout)
        self.to_hidden, self.to_output = (GraphLayer(sizes[0], sizes[i]) for i in (1, -1))

    def forward(self, X: Tensor, edge_index: Tensor) -> Tensor:
        H = X = X.to_sparse().coalesce().clone()
        X.values().copy_(self.dropout(X.values()))
        R = self.to_hidden(X, edge_index)
        for layer in self.layers[:-1]:
            H = self.dropout(layer(H, edge_index).relu() + R)
        return self.layers[-1](H, edge_index) + self.to_output(X, edge_index)
