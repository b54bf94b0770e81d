"""What the manual of a release offered still works. To add to the list, run this file."""

import inspect
import json
import re
from pathlib import Path
from pkgutil import resolve_name

from typer.main import get_command

from gnntext_course.models import MODELS, make_classifier
from gnntext_course.tools.cli import app

API = Path(__file__).parents[1] / "book/api.md"
RELEASED = Path(__file__).with_name("released.json")


def arguments(function):
    """Their names in order, with * after one that must be given and = after a keyword."""
    if not callable(function):  # a constant
        return []
    found = inspect.signature(function).parameters.values()
    named = [p for p in found if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    return [p.name + "=" * (p.kind == p.KEYWORD_ONLY) + "*" * (p.default is p.empty) for p in named]


def offered():
    surface = {
        f"model {name}": [f"{s}=" for s in make_classifier(name).get_params()] for name in MODELS
    }
    for name, command in get_command(app).commands.items():
        surface[f"gnntext {name}"] = [
            p.opts[0] + "=" * p.opts[0].startswith("-") + "*" * p.required for p in command.params
        ]
    for name in re.findall(r"\.\. auto\w+:: (\S+)", API.read_text("utf-8")):
        surface[name] = arguments(thing := resolve_name(name))
        for member, function in inspect.getmembers(thing, inspect.isfunction):
            if (
                member in vars(thing)
                and member[0] != "_"
                and function.__module__.startswith("gnntext")
            ):
                surface[f"{name}.{member}"] = arguments(function)
    for name in json.loads(RELEASED.read_text("utf-8")).keys() - surface.keys():
        if " " not in name:  # a method that its class now inherits
            surface[name] = arguments(resolve_name(name))
    return surface


def accepts(new, old):
    """Whether every call that suited the old arguments suits the new."""

    def names(some, keep):
        return [a.rstrip("=*") for a in some if keep(a)]

    before, now = (names(some, lambda a: "=" not in a) for some in (old, new))
    return (
        now[: len(before)] == before
        and set(names(old, bool)) <= set(names(new, bool))
        and set(names(new, lambda a: "*" in a)) <= set(names(old, lambda a: "*" in a))
    )


def test_released_names_and_arguments_remain():
    released, surface = json.loads(RELEASED.read_text("utf-8")), offered()
    broken = [
        n for n in released if n not in surface or not accepts(surface[n], released[n].split())
    ]
    assert not broken
    assert released == {n: " ".join(a) for n, a in surface.items()}, f"Run {Path(__file__).name}."


if __name__ == "__main__":
    released = json.loads(RELEASED.read_text("utf-8"))
    for name, new in offered().items():
        if accepts(new, released.get(name, " ".join(new)).split()):
            released[name] = " ".join(new)
    RELEASED.write_text(json.dumps(released, indent=1, sort_keys=True) + "\n")
