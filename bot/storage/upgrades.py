"""The one chain of upgrades over stored JSON: database rows, undo data and campaign files all pass it.

A new field with a default needs nothing here, since JSON that lacks it takes the default. Any other change of
shape needs a step in `_STEPS`, and the first such change after a release raises `FORMAT`.
"""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from bot.storage.released_fields import RELEASED_FIELDS
from engine.core.traits import Kind, Trait

FORMAT = 4

Step = Callable[[dict[str, Any]], None]


def _turn_text_into_pool(side: dict[str, Any]) -> None:
    """Turns the typed pool of a format 1 Contest into picks. A Trait's id comes from its name alone."""

    def pick(name: str, die: int) -> dict[str, Any]:
        return {"source": "trait", "name": name, "die": die, "id": Trait(Kind.VALUE, name, die).id}

    side["reroll"] = side.pop("pool")
    typed = ((name.strip(), 4) for name in side.pop("typed").split(",") if name.strip())
    named = {name.casefold(): pick(name, die) for name, die in (*typed, *side["reroll"]) if name}
    side["picks"] = list(named.values())
    side["challenged"] = [pick(name, die) | {"kind": "value"} for name, die in side["challenged"]]


def _link_last_roll(contest: dict[str, Any]) -> None:
    contest["last"]["roll"] = contest["turn"]


def _mark_scene_played(campaign: dict[str, Any]) -> None:
    """Marks a format 2 campaign's scene as played, so that `/scene` ends it and does not just title it."""
    campaign["played_scenes"] = [0]


_STEPS: dict[int, dict[str, Step]] = {
    1: {"Contest": _link_last_roll, "Contestant": _turn_text_into_pool},
    2: {"Campaign": _mark_scene_played},
}
"""For each earlier format, what changes a class's JSON, in place, into that of the next format."""


def upgrade(kind: Any, data: Any, written_in: int) -> None:
    """Brings the parsed JSON of a `kind` up to today's format, in place."""
    for format_ in range(written_in, FORMAT):
        for each, node, _ in _walk_objects(kind, data):
            if step := _STEPS.get(format_, {}).get(each.__name__):
                step(node)


def find_missing_field(kind: Any, data: Any, written_in: int, left_out: frozenset[str]) -> str | None:
    """Finds the path of the first field that JSON of that format should hold, and does not."""
    for each, node, path in _walk_objects(kind, data):
        for name in _list_required_fields(each, written_in):
            if name not in node and path + name not in left_out:
                return path + name
    return None


@cache
def _list_required_fields(kind: Any, format_: int) -> tuple[str, ...]:
    """Lists the fields that a format was released with. Any that were added since may be missing."""
    if format_ in RELEASED_FIELDS:
        return tuple(RELEASED_FIELDS[format_].get(kind.__name__, "").split())
    earlier = _list_required_fields(kind, format_ - 1)
    return tuple(each.name for each in fields(kind) if each.name in earlier)


@cache
def _get_hints(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind) if is_dataclass(kind) else {}


@cache
def _holds_objects(kind: Any) -> bool:
    return is_dataclass(kind) or any(map(_holds_objects, get_args(kind)))


def _walk_objects(kind: Any, data: Any, path: str = "") -> Iterator[tuple[Any, dict[str, Any], str]]:
    """Yields each JSON object that stands for a dataclass, outermost first, skipping what is malformed."""
    origin, arguments = get_origin(kind), get_args(kind)
    parts: list[tuple[Any, Any, Any]] = []
    if isinstance(data, dict) and _get_hints(kind):
        yield kind, data, path
        parts = [(name, hint, data.get(name)) for name, hint in _get_hints(kind).items()]
    elif origin is UnionType:
        yield from _walk_objects(arguments[0], data, path)
    elif origin is dict and isinstance(data, dict):
        parts = [(key, arguments[1], value) for key, value in data.items()]
    elif origin is tuple and isinstance(data, list):
        kinds = arguments[:1] * len(data) if arguments[-1] is ... else arguments
        parts = list(zip(range(len(data)), kinds, data, strict=False))
    for key, part_kind, part in parts:
        if _holds_objects(part_kind):
            yield from _walk_objects(part_kind, part, f"{path}{key}.")
