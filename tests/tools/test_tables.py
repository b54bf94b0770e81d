import html

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from gnntext_course.tools.tables import to_csv, write_table


@pytest.mark.parametrize("cell", ["-3", "+1.5", "-0,5", "-1e-05", "-5%", "-"])
def test_a_number_is_left_as_it_is(cell):
    assert to_csv(pd.DataFrame({"a": [cell]}), "\t").split() == ["a", cell]


@pytest.mark.parametrize("cell", ["=1", "-2+3", "+A1", "@SUM(1)", "-1e5+cmd|x!A0", "-E1"])
def test_a_formula_is_made_text(cell):
    assert to_csv(pd.DataFrame({"a": [cell]}), "\t").split() == ["a", f"'{cell}"]


def test_markdown_and_latex_keep_names_as_text(tmp_path):
    name = r"<b>a|b</b> *c* [d](e) $f$ `g` \input{h} 5% & ~"
    table = pd.DataFrame({"model": [name], "accuracy %": ["1 ± 2"]})
    write_table(table, tmp_path / "t.md")
    page = MarkdownIt().enable("table").render((tmp_path / "t.md").read_text("utf-8"))
    assert f"<td>{html.escape(name)}</td>" in page

    write_table(table.assign(model="[a_b] \\input{h} 5% & $"), tmp_path / "t.tex")
    assert (tmp_path / "t.tex").read_text("utf-8").splitlines() == [
        r"% This needs \usepackage{booktabs}.",
        r"\begin{tabular}{ll}",
        r"\toprule",
        r"model & accuracy \% \\",
        r"\midrule",
        r"{[}a\_b] \textbackslash{}input\{h\} 5\% \& \$ & 1 $\pm$ 2 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
