"""The settings of the networks that learn from mini-batches of texts."""

from gnntext_course.models.shared.base import TextClassifier
from gnntext_course.train import Score


class NeuralClassifier(TextClassifier):
    revision = 2
    dropout: float = 0.5
    batch_size: int = 64
    learning_rate: float = 0.003
    decay: float = 1.0  # multiplies the learning rate after each epoch
    max_epochs: int = 30
    patience: int = 3
    keep_by: Score = "macro_f1"  # the validation score that chooses the epoch
    device: str = "auto"
