"""The benchmarks that need the masters still run."""

import pytest

from tests.book.test_benchmarks import WITH_MASTERS, figures


@pytest.mark.parametrize("name", sorted(WITH_MASTERS))
def test_a_benchmark_runs_and_gives_figures(name):
    assert figures(name)
