"""What is said of results/ is what is in it."""

import re

import pytest

from gnntext_course import make_classifier
from gnntext_course.plots.interactive import _results
from gnntext_course.presets import preset
from gnntext_course.results import read_records
from scripts.summarize import TABLES
from scripts.tables import PAGES, ROOT, filled
from scripts.tables.accuracy import measured, scores

FOLDERS = [f for name, (folders, _) in TABLES.items() if name != "citations" for f in folders]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_table_of_figures_is_generated_and_current(path):
    page = path.read_text(encoding="utf-8")
    assert page == filled(page), "run `python -m scripts.tables`"
    drifted = re.sub(r"(?m)^(\|.*\| )\d", r"\g<1>0", page)
    assert drifted != filled(drifted)
    by_hand = re.sub(r"<!-- table: \w+ -->\n\n(\|.*\n)+", "", page)
    assert not re.findall(r"(?m)^\|.*\d\.\d.*", by_hand)


def test_no_stored_run_is_stale():
    """Revision 2 of most networks changed only a default, keep_by, which their presets replace."""
    for run in (run for folder in FOLDERS for run in read_records(ROOT / "results" / folder)):
        today = make_classifier(run["model"], **preset(run["model"], run["corpus"]))
        given = {"random_state", "vectors", *re.findall(r"(\w+)=", run["variant"])}
        stored = {key: value for key, value in run["settings"].items() if key not in given}
        assert stored.items() <= today.get_params().items(), "run `make results`"
        revision, whole = run.get("revision", 1), "label" not in run["variant"]
        if revision == 1 and whole and getattr(today, "keep_by", "") == "accuracy":
            revision += run["model"] != "texting"
        assert revision == today.revision, "run `make results`"


def test_the_live_figure_has_every_cell_of_the_tables():
    shown = {(cell["model"], cell["corpus"]): cell["scores"] for cell in _results()}
    assert shown == {(m, c): scores(c, m).tolist() for m, c in measured()}
    assert ("distilbert", "MR") in shown  # its run has a changed setting
