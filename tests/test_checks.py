import numpy as np
import pytest
import torch
from scipy import sparse

from gnntext_course.checks import check, expect

TEST = """
def test_double(double):
    expect(double(torch.tensor([1, 2])), [2, 4], "Multiply by two.")
"""


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("", "Not attempted"),
        ("def double(x):\n    'Twice x.'\n    ...", "Not attempted"),
        ("def double(x): raise NotImplementedError", "Not attempted"),
        ("def double(x): x + x", "Wrong. Your function returned None"),
        ("def double(x): return 3 * x", "Wrong. Multiply by two. Expected [2.0, 4.0], got [3.0, 6"),
        ("def double(x): return 2 * x[None]", "Wrong. Multiply by two. The shape is (1, 2)"),
        ("def double(x): return y", "Wrong. double, at"),
        ("def double(x): return x + x", "Right"),
        ("def double(x):\n    import torch_geometric\n    return x + x", "Right"),
        (
            "from torch_geometric.utils import degree as d\ndef double(x): d(x); return x + x",
            "Wrong. Your code calls torch_geometric",
        ),
    ],
)
def test_a_check_says_one_of_three_things(answer, said, capsys):
    exec(TEST + answer, notebook := {"expect": expect, "torch": torch})
    check(notebook["test_double"])
    assert capsys.readouterr().out.startswith(said)


def test_expect_takes_any_kind_of_matrix_and_refuses_nan():
    expect(sparse.eye_array(2), torch.eye(2, requires_grad=True), "")
    with pytest.raises(AssertionError, match="hint"):
        expect(np.nan, np.nan, "hint")
