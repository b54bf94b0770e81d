import warnings

import matplotlib.pyplot as plt
import numpy as np
import pytest

from gnntext_course.plots import plot_comparison, plot_graph, plot_matrix, style
from gnntext_course.tools.migration import complete_record


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_comparison_marks_each_seed_and_the_mean_and_keeps_a_file_name_as_text():
    run = {"corpus": r"$\bad$.csv", "model": "svm", "variant": "", "setting": "inductive"}
    run = complete_record(run)
    ax = plot_comparison([run | {"accuracy": 0.5}, run | {"accuracy": 0.7}])
    ax.figure.canvas.draw()
    seeds, mean = (dots.get_offsets()[:, 0].tolist() for dots in ax.collections)
    assert (seeds, mean) == ([50, 70], [60])


@pytest.mark.parametrize("A", [np.zeros((3, 3)), np.eye(3, k=1), np.ones((3, 3))])
def test_every_node_is_drawn(A):
    ax = plot_graph(A, ["a", "b", "c"], signal=[1, 0, -1])
    assert [text.get_text() for text in ax.texts] == ["a", "b", "c"]
    assert ax.collections[-1].get_array().tolist() == [1, 0, -1]


def test_a_matrix_shows_its_entries_where_they_are():
    ax = plot_matrix(np.array([[0, 0.126], [-2, 0]]))
    assert {t.get_position(): t.get_text() for t in ax.texts} == {(1, 0): "0.13", (0, 1): "-2"}


def test_chinese_is_drawn_or_a_font_is_named(monkeypatch):
    style._fonts_with.cache_clear()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        plot_matrix(np.eye(2), ["好評", "差评"]).figure.canvas.draw()
    assert all("install Noto Sans CJK" in str(warning.message) for warning in caught)

    style._fonts_with.cache_clear()
    monkeypatch.setattr(style.font_manager, "findSystemFonts", list)
    with pytest.warns(UserWarning, match="install Noto Sans CJK"):
        plot_matrix(np.eye(2), ["好評", "差评"])
    style._fonts_with.cache_clear()
