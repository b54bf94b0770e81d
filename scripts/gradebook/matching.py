"""Whose file is this, and which of a student's files counts? What is not sure waits.

The names follow lib/content_zipper.rb of Canvas, and mod/assign/classes/downloader.php of Moodle.
"""

import re
import unicodedata
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from gnntext_course._util import Refusal
from gnntext_course.tools.grading.marking import Result
from gnntext_course.tools.grading.sheet import Sheet, plain_key
from gnntext_course.tools.grading.submission import Submission, Ungraded, digest, opened
from gnntext_course.tools.grading.totals import Candidate
from scripts.gradebook.roster import Roster, Student

MOODLE = re.compile(r"(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_[a-z]+[_/]*(?P<own>.*)")
CANVAS = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)_(?P<late>LATE_)?(?P<id>\d+)_(?:(?P<upload>\d+)_)?(?P<own>[^/]*)$"
)
ANONYMOUS = re.compile(r"(?:^|/)(LATE_)?anon_[A-Za-z0-9]{5}_\d+_")
# What may stand beside a name, apart from the words of the assignment's own name.
FILLER = r"(a|v|hw|assignment|homework)?\d+|assignment|homework|hw|final|draft|copy|of|submission"


def words(text: str) -> list[str]:
    """In lower case, and with no accents or apostrophes, which file names often lose."""
    letters = unicodedata.normalize("NFKD", re.sub("['’`]", "", text.casefold()))
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def is_named(text: str, name: str) -> bool:
    """Whether a text is a whole name and no more. The surname may come first or last."""
    parts = words(name)
    return "".join(words(text)) in {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


def _by_system(form: re.Match, roster: Roster) -> list[Student]:
    """The id and the name must agree, because a team's files can bear the team's own number."""

    def agrees(student: Student) -> bool:
        if form.re is CANVAS:  # which may drop each letter that is not ASCII
            bare = student.name.encode("ascii", "ignore").decode()
            nameless = not form["name"] and not words(bare)
            return nameless or any(is_named(form["name"], name) for name in (student.name, bare))
        # Moodle may put a user's name first, and calls all "Participant" in anonymous marking.
        hidden = "participant" in words(form["name"])
        return hidden or {*words(student.name)} <= {*words(form["name"])} != set()

    return [s for s in roster.students if plain_key(s.id) == plain_key(form["id"]) and agrees(s)]


def _by_part(part: str, roster: Roster, assignment: str) -> list[list[Student]]:
    """The students whom a folder's or a file's name fits: by id, and by name."""
    found = words(re.sub(r"\(\d+\)", "", part))  # a browser numbers copies in this way
    bare = [word for word in found if word not in words(assignment)]
    plain = " ".join(word for word in bare if not re.fullmatch(FILLER, word))

    def has_id(student: Student) -> bool:
        """A short number may be a version or a week, so it counts only when it stands alone."""
        own = words(plain_key(student.id))
        rest = [plain_key(word) for word in (found if "".join(own).isdigit() else bare)]
        long = len(student.id) >= 5 and any(map(str.isdigit, student.id))
        return rest == own or long and f" {' '.join(own)} " in f" {' '.join(rest)} "

    with_id = [*filter(has_id, roster.students)]
    ids = {word for student in with_id for word in words(student.id)}
    texts = [" ".join(found), " ".join(word for word in plain.split() if word not in ids)]
    return [with_id, [s for s in roster.students if any(is_named(t, s.name) for t in texts)]]


def _teams(name: str, roster: Roster) -> list[Student]:
    found = [
        s for s in roster.students if s.team and "".join(words(s.team)) == "".join(words(name))
    ]
    return found if len({student.team for student in found}) == 1 else []


def owners(file: str, roster: Roster, assignment: str) -> list[Student]:
    """The one student or team whose file this is, or nobody."""
    moodle, canvas = MOODLE.search(file), CANVAS.search(file)
    parts = [*PurePosixPath(file).parent.parts, PurePosixPath(file).stem]
    if form := moodle or (canvas if canvas and roster.system == "Canvas" else None):
        if team := _teams(form["name"], roster):
            return team
        if roster.system == ("Moodle" if moodle else "Canvas"):
            clues = [_by_system(form, roster)]
        else:  # the system's ids are not this roster's
            clues = [[s for s in roster.students if is_named(form["name"], s.name)]]
    else:
        parts += [canvas["name"]] if canvas and canvas["upload"] else []
        clues = [clue for part in parts for clue in _by_part(part, roster, assignment)]
        clues += [_teams(part, roster) for part in parts]

    def unit(student: Student) -> tuple[str, str]:
        return (student.team, "") if student.team else ("", student.id)

    units = [{*map(unit, clue)} for clue in clues if clue]
    agreed = set.intersection(*units) if units else set()
    return [s for s in roster.students if unit(s) in agreed] if len(agreed) == 1 else []


def _own_name(file: str) -> str:
    """What the student called it."""
    form = MOODLE.search(file) or CANVAS.search(file)
    return PurePosixPath(form["own"] if form and form["own"] else file).name


def _notebooks(files: dict[str, Path], assignment: str) -> list[str]:
    """Those of a student's files that could be the work itself, and not its data or a PDF."""

    def opens(name: str) -> bool:
        try:
            with opened(Submission(files[name]), assignment):
                return True
        except Ungraded:
            return False

    tests: list[Callable[[str], bool]] = [
        lambda name: name.lower().endswith(".ipynb") or not name.endswith(".py") and opens(name),
        lambda name: name.endswith(".py"),
        bool,
    ]
    return next(filter(None, ([*filter(test, files)] for test in tests)), [])


def _latest(names: list[str], files: dict[str, Path], system: str) -> str:
    """Canvas numbers its uploads. A file's date only says when it was copied or packed."""
    if len({digest(files[name]) for name in names}) == 1:
        return names[0]
    forms = [CANVAS.search(name) for name in names]
    uploads = [int(form["upload"]) for form in forms if form and form["upload"]]
    numbered = system == "Canvas" and len(set(uploads)) == len(names)
    return names[uploads.index(max(uploads))] if numbered else ""


def _fill(
    one: Candidate,
    own: dict[str, Path],
    typed: str,
    files: dict[str, Path],
    system: str,
    assignment: str,
) -> None:
    names = _notebooks(own, assignment) if own else []
    if typed:
        fits = {name for name in files if plain_key(name) == plain_key(typed)}
        fits = fits or {name for name in own if typed in name} or {n for n in files if typed in n}
        one.file = fits.pop() if len(fits) == 1 else ""
        one.needs += [f"The column file must name one file, and {len(fits)} fit."] * (not one.file)
    elif names and not (latest := _latest(names, files, system)):
        one.needs.append(f"The file that counts, in the column file: {'; '.join(names)}.")
    elif names:
        one.file = latest
    if one.needs:
        one.result = Result("no file chosen")
    elif one.file:
        beside = {_own_name(name): path for name, path in own.items() if name not in names}
        one.submission = Submission(files[one.file], beside)
        if others := [name for name in names if name != one.file]:
            one.notes.append(f"Not counted: {'; '.join(others)}.")
            one.passed_over = [] if typed else others
        one.notes += ["Late."] * ("_LATE_" in one.file)


def candidates(
    files: dict[str, Path], roster: Roster, assignment: str, chosen: Callable[[str], str]
) -> list[Candidate]:
    """Each student with the file that counts, and then each file that is nobody's.

    ``chosen`` gives what the lecturer typed in the column ``file`` for a student's key.
    """
    if any(ANONYMOUS.search(name) for name in files):
        raise Refusal(
            "Canvas made this download anonymous, and takes no upload of anonymous grades. Mark it "
            "with `gnntext grade` and enter the totals in SpeedGrader, or turn anonymous grading "
            "off and download again."
        )
    tops = {name.partition("/")[0] for name in files}  # a folder that holds them all is no clue
    shared = len(tops) == 1 < len(files) and not MOODLE.search([*files][0])
    whose = {n: owners(n.partition("/")[2] if shared else n, roster, assignment) for n in files}
    found = [Candidate(student.id, student.name) for student in roster.students]
    for one, student in zip(found, roster.students, strict=True):
        team = [mate for mate in roster.students if mate.team and mate.team == student.team]
        choices = {chosen(plain_key(mate.id)) for mate in team} - {""}
        typed = chosen(one.key) or "".join(choices if len(choices) == 1 else [])
        own = {name: path for name, path in files.items() if student in whose[name]}
        _fill(one, own, typed, files, roster.system, assignment)
    given = {one.file for one in found}
    need = "Copy its name to the column file of each student whose work it is."
    need += " If it is a team's, give --teams." * (not any(s.team for s in roster.students))
    lost = [name for name in files if not whose[name] and name not in given]
    nobody = Result("matches nobody")
    return found + [Candidate(f"? {n}", file=n, result=nobody, needs=[need]) for n in lost]


def keep_teams(found: list[Candidate], sheet: Sheet) -> None:
    """A student who was given a teammate's file follows that teammate to a later one."""
    untyped = {one.key: one for one in found if "file" not in sheet.typed.values(one.key)}
    for one in (one for one in found if one.file and one.key not in untyped):
        mates = [
            untyped[key] for key in sorted(sheet.teammates(one.key, one.file) & untyped.keys())
        ]
        for mate in [mate for mate in mates if mate.file != one.file and mate.file][:1]:
            one.file, one.submission = mate.file, mate.submission
            one.notes.append(f"Graded on {mate.file}, the later file of teammate {mate.id}.")


def hold_doubtful(found: list[Candidate]) -> None:
    """The last of several notebooks may be a blank handout that came along with the work."""
    for one in found:
        if one.passed_over and not one.result.status.startswith("graded"):
            one.needs.append("The file that counts, in the column file: the latest has no answers.")
