"""TextING: Zhang et al., "Every Document Owns Its Structure" (2020).

Taught in chapter 5. Shapes: B documents with N nodes in all, h hidden units, C classes.
"""

import torch
from torch import Tensor, nn

from gnntext_course.models.shared.documents import DocumentGraphClassifier
from gnntext_course.models.shared.sparse import Dropout, GraphBatch


def glorot(inputs: int, outputs: int, bias: bool = True) -> nn.Linear:
    """A linear layer with Glorot's starting weights, which keep the size of a signal."""
    layer = nn.Linear(inputs, outputs, bias)
    nn.init.xavier_uniform_(layer.weight)
    if bias:
        nn.init.zeros_(layer.bias)
    return layer


class GatedUpdate(nn.Module):
    """A GRU in which the input is a node's message a, and the state is its vector h."""

    def __init__(self, hidden: int, message_weights: bool = True) -> None:
        super().__init__()
        self.W_a = glorot(hidden, hidden, bias=False) if message_weights else nn.Identity()
        self.W_z, self.W_r, self.W_h = (glorot(hidden, hidden) for _ in range(3))
        self.U_z, self.U_r, self.U_h = (glorot(hidden, hidden, bias=False) for _ in range(3))

    def forward(self, neighbours: Tensor, h: Tensor) -> Tensor:
        a = self.W_a(neighbours)  # a = Ā h W_a
        z = torch.sigmoid(self.W_z(a) + self.U_z(h))  # how much to change
        r = torch.sigmoid(self.W_r(a) + self.U_r(h))  # how much of h the candidate sees
        candidate = torch.tanh(self.W_h(a) + self.U_h(r * h))
        return torch.lerp(h, candidate, z)  # z ⊙ candidate + (1 - z) ⊙ h


class TextING(nn.Module):
    """Gated message passing, with the same weights at every step, then an attention readout."""

    def __init__(
        self,
        inputs: int,
        classes: int,
        hidden: int = 96,
        steps: int = 2,
        dropout: float = 0.5,
        edge_dropout: float = 0.0,
        message_weights: bool = True,
    ) -> None:
        super().__init__()
        self.steps = steps
        self.encode = glorot(inputs, hidden)
        self.update = GatedUpdate(hidden, message_weights)
        self.f1, self.f2 = glorot(hidden, 1), glorot(hidden, hidden)
        self.output = glorot(hidden, classes)
        self.dropout, self.edge_dropout = Dropout(dropout), Dropout(edge_dropout)

    def nodes(self, X: Tensor, graphs: GraphBatch) -> tuple[Tensor, Tensor]:
        h = torch.tanh(self.encode(self.dropout(X)))  # (N, h)
        for _ in range(self.steps):
            A_bar = self.edge_dropout(graphs.edge_weight)  # the entries of Ā, one for each edge
            h = self.update(graphs.weighted_sum(A_bar, h), h)
        # g = σ(f₁ h) ⊙ tanh(f₂ h)
        gate = torch.sigmoid(self.f1(h))  # (N, 1)
        return gate, gate * torch.tanh(self.f2(h))  # (N, h)

    def classify(self, G: Tensor, graphs: GraphBatch) -> Tensor:
        document = graphs.pool(G, "mean") + graphs.pool(G, "max")  # (B, h)
        return self.output(self.dropout(document))  # (B, C)

    def forward(self, X: Tensor, graphs: GraphBatch) -> Tensor:
        return self.classify(self.nodes(X, graphs)[1], graphs)


class TextINGClassifier(DocumentGraphClassifier):
    """TextING on raw texts. Pretrained vectors are frozen, as in the paper; "pmi" is trained.

    As in its authors' code, edges have dropout and there is no W_a. ``message_weights=True`` gives
    the paper's equation.
    """

    freeze: bool | None = None
    table_speed: float = 0.3
    hidden: int = 96
    steps: int = 2
    edge_dropout: float = 0.5
    message_weights: bool = False

    def make_network(self, dimension: int, classes: int) -> nn.Module:
        dropouts = self.dropout, self.edge_dropout
        return TextING(dimension, classes, self.hidden, self.steps, *dropouts, self.message_weights)
