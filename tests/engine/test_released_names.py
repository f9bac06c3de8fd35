"""The promise that what was written against a release keeps working."""

import inspect
from importlib import import_module
from pathlib import Path

import pytest

NAMES = Path(__file__).parents[1] / "fixtures" / "engine-names.txt"
LINES = NAMES.read_text(encoding="utf-8").splitlines()[1:]


def find_break(module, name, shape=""):
    found, parts = getattr(import_module(module), name, None), list(filter(None, shape[1:-1].split(",")))
    if found is None or inspect.ismodule(found):
        return "is gone: add it to engine/old_names.py"
    if shape.startswith("{"):
        lost = set(parts) - {*dir(found), *vars(found), *getattr(found, "__annotations__", ())}
        return lost and f"has lost {lost}"
    if shape.startswith("("):
        parameters = inspect.signature(found).parameters
        positional = parts[: parts.index("*")] if "*" in parts else parts
        added = [each for each in parameters.values() if each.name not in parts]
        needs_more = any(each.default is each.empty and "VAR" not in each.kind.name for each in added)
        if list(parameters)[: len(positional)] != positional or set(parts) - {"*", *parameters} or needs_more:
            return f"took {shape}, and now takes {list(parameters)}"
    return None


def test_every_public_name_of_release_2_is_where_it_was_and_takes_what_it_took():
    breaks = [f"{line.split()[:2]} {why}" for line in LINES if (why := find_break(*line.split()))]
    assert breaks == []


def test_an_old_module_holds_no_name_that_it_never_had():
    from engine.actions import rolling

    with pytest.raises(AttributeError):
        _ = rolling.no_such_name
