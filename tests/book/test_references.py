"""The references, the glossary and the API page agree with the notebooks."""

import ast
import re
from pkgutil import resolve_name

import nbformat
import pytest
from myst_parser.mdit_to_docutils.base import default_slugify

from scripts.bibliography import bibliography, stale_lists
from scripts.glossary import ALSO, AMBIGUOUS, terms, uses
from scripts.references import ROOT, UnknownWork, citations, works

WORKS = {work.key: work for work in works()}
LESSON = """# %% [markdown]
# # 1. A lesson
#
# It follows Kipf and
# Welling (2017), and uses a CNN (Kim, 2014).

# %%
size = len("Nobody (1999)")

# %% [markdown]
# ## References
#
# - T. Kipf and M. Welling (2017). Semi-Supervised Classification with Graph
#   Convolutional Networks. *Proceedings of ICLR*. The layer of section 2.
# - Y. Lin et al. (2021). [BertGCN: Transductive Text Classification by Combining GCN and BERT](x).
#
# The lab goes further.
"""


def cited(text, listed=(), before=""):
    found = citations(text, [WORKS[key] for key in listed], before)
    return [(text[start:end], work.key) for start, end, work in found]


@pytest.fixture
def lesson(tmp_path):
    path = tmp_path / "notebooks/01_lesson.py"
    path.parent.mkdir()
    path.write_text(LESSON, encoding="utf-8")
    return path


def test_every_citation_has_an_entry_and_the_notebooks_lists_are_current():
    assert [path.name for path in stale_lists()] == [], "run `make notebooks`"


def test_every_work_has_a_well_formed_identifier_of_its_own():
    forms = {"doi": r"10\.\d{4,5}/\S+", "arxiv": r"\d{4}\.\d{4,5}(v\d)?", "url": r"https://\S+"}
    forms["isbn"] = r"[\d-]{17}"
    seen = []
    for work in works():
        given = {field: value for field in forms if (value := getattr(work, field))}
        assert given and all(re.fullmatch(forms[field], given[field]) for field in given), work.key
        seen += given.values()
    assert len(seen) == len(set(seen))


@pytest.mark.parametrize(
    ("text", "words", "key"),
    [
        ("However, Kipf and Welling (2016) add", "Kipf and Welling (2016)", "kipf2016"),
        ("a GCN (Kipf and Welling, 2017).", "Kipf and Welling, 2017", "kipf2017"),
        ("(GRU; Li, Han and Wu, 2018; exercise 4)", "Li, Han and Wu, 2018", "li2018"),
        ("as Li et al. (2018) did", "Li et al. (2018)", "li2018"),
        ("IDF (Spärck Jones, 1972)", "Spärck Jones, 1972", "sparck1972"),
        ("Von Luxburg (2007) proves", "Von Luxburg (2007)", "luxburg2007"),
        ("of Veličković et al. (2018),", "Veličković et al. (2018)", "velickovic2018"),
        ("(McCallum et al., 2000)", "McCallum et al., 2000", "mccallum2000"),
        ("J. Zhang et al. (2020) ask", "J. Zhang et al. (2020)", "zhang2020-graphbert"),
    ],
)
def test_the_forms_of_a_citation(text, words, key):
    assert cited(text) == [(words, key)]


def test_other_years_are_not_citations():
    assert cited("In 2022 Galke took MR (2000 texts) and Cora, 2000 papers (ACL 2022).") == []


def test_two_works_in_the_same_words_are_told_apart():
    both = ["zhang2020-texting", "zhang2020-graphbert"]
    for key in both:
        assert cited("Zhang et al. (2020)", [key], "TextING, Graph-BERT")[0][1] == key
    text = "TextING (Zhang et al., 2020) and the deeper Graph-BERT (Zhang et al., 2020)"
    assert [key for _, key in cited(text, both)] == both
    with pytest.raises(UnknownWork, match="may be zhang2020-graphbert or zhang2020-texting"):
        cited("Zhang et al. (2020)", both)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("(Kim, 2014)", "(Kim, 2015)", '"Kim, 2015"'),
        ("(Kim, 2014)", "(Park and Kim, 2014)", '"Park and Kim, 2014"'),
        ("(Kim, 2014)", "(Kim et al., 2014)", '"Kim et al., 2014"'),
        ("[BertGCN: Transductive", "[Another Paper on", "Y. Lin et al. (2021). [Another Paper"),
    ],
)
def test_an_unknown_work_is_named_with_its_file_and_the_remedy(lesson, old, new, named):
    lesson.write_text(LESSON.replace(old, new), encoding="utf-8")
    with pytest.raises(UnknownWork) as fault:
        bibliography(lesson.parents[1])
    assert all(part in str(fault.value) for part in ["01_lesson.py", named, "references.yml"])


def test_a_list_is_rewritten_once_and_keeps_its_notes(lesson):
    new = stale_lists(lesson.parents[1])[lesson]
    before, after = LESSON.split("# - ")[0], "#\n# The lab goes further.\n"
    kipf, lin, kim = new.removeprefix(before).removesuffix(after).splitlines()
    assert kipf == (
        "# - T. Kipf and M. Welling (2017). [Semi-Supervised Classification with Graph "
        "Convolutional Networks](https://arxiv.org/abs/1609.02907). ICLR. "
        "[arXiv:1609.02907](https://arxiv.org/abs/1609.02907). The layer of section 2."
    )
    assert "Combining GNN and BERT" in lin and "(https://doi.org/10.3115/v1/D14-1181)" in kim
    lesson.write_text(new, encoding="utf-8")
    assert stale_lists(lesson.parents[1]) == {}


def test_every_row_of_the_glossary_links_to_a_section_of_a_lesson():
    rows = re.findall(r"(?m)^\| ", (ROOT / "book/glossary.md").read_text(encoding="utf-8"))
    keys = {term.key for term in terms()}
    assert len(keys) == len(rows) - 1 and keys >= {*ALSO, *AMBIGUOUS}
    sections = {
        (f"notebooks/{path.stem}", default_slugify(heading))
        for path in ROOT.glob("notebooks/*.py")
        for heading in re.findall(r"(?m)^# #{2,3} (.+)", path.read_text(encoding="utf-8"))
    }
    assert [term.name for term in terms() if (term.page, term.section) not in sections] == []


def test_the_simplified_column_has_mainland_terms_and_characters():
    simplified = {term.name: term.simplified for term in terms()}
    mainland = {"document": "文档", "message passing": "消息传递", "bootstrap": "自助法"}
    assert simplified.items() >= mainland.items()
    for term in terms():  # each character set lacks the other's own forms, and the codec raises
        assert term.simplified.encode("gb2312") and term.traditional.encode("big5")


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("A graph neural network has nodes", ["graph-neural-network", "node"]),
        ("Two GCNs, but not TextGCN or gin", ["graph-convolutional-network"]),
        ("Pay attention to a degree, and follow the link to fold it in", []),
        ("Deep Attention Diffusion Graph Networks fit a polynomial of degree four", []),
        ("Control the scale with a control", ["control"]),
        ('The fold-in of "an edge case" by Edge et al. (2024)', []),
    ],
)
def test_a_term_is_found_in_its_own_sense_alone(text, keys):
    assert [term.key for _, _, term in uses(text)] == keys


def test_the_api_page_has_every_name_that_a_notebook_imports():
    page = (ROOT / "book/api.md").read_text(encoding="utf-8")
    names = re.findall(r"\.\. auto\w+:: (\S+)", page)
    listed = {(name.rpartition(".")[2], id(resolve_name(name))) for name in names}
    missing = set()
    for path in ROOT.glob("notebooks/**/[!.]*.ipynb"):
        cells = [] if ".ipynb_checkpoints" in path.parts else nbformat.read(path, 4).cells
        for code in (cell.source for cell in cells if cell.cell_type == "code"):
            for node in ast.walk(ast.parse(re.sub(r"(?m)^[!%].*", "", code))):
                if isinstance(node, ast.ImportFrom) and node.module.startswith("gnntext_course"):
                    missing |= {
                        f"{node.module}.{alias.name}"
                        for alias in node.names
                        if (alias.name, id(resolve_name(f"{node.module}:{alias.name}")))
                        not in listed
                    }
    assert sorted(missing) == []
