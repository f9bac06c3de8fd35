"""The one chain of upgrades over stored JSON: database rows, undo data and campaign files all pass it.

A new field with a default needs nothing here, since JSON that lacks it takes the default. Any other change of
shape needs a step in `_STEPS`, and the first such change after a release raises `FORMAT`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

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


def _make_venue(thread: int | None, room: dict[str, Any] | None) -> dict[str, Any]:
    aside = room if room and room["privacy"] != "open" else None
    return {"channel": thread or (room["id"] if room else 0), "is_thread": bool(thread), "aside": aside}


def _give_venue(node: dict[str, Any]) -> None:
    """Turns a thread and a room into a venue. The migration has copied each row's room onto it."""
    node["venue"] = _make_venue(node.pop("thread", None), node.pop("room", None))
    node.pop("anonymous", None)


def _give_aid_a_venue(face: dict[str, Any]) -> None:
    if thread := face.pop("thread", None):
        face["venue"] = _make_venue(thread, None)
    if unseen := re.fullmatch("unseen helper ([0-9]+)", face.get("source", "")):
        face.update(source="an unseen helper", helper=int(unseen[1]))


def _give_details_a_venue(lead: dict[str, Any]) -> None:
    lead["held_in"] = [(name, _make_venue(thread, None)) for name, thread in lead.get("held_in", ())]


def _gather_scenes(campaign: dict[str, Any]) -> None:
    """Moves what a format 3 campaign kept in tables of its own onto its scenes and crowds."""
    rooms, played = dict(campaign.pop("rooms", ())), campaign.pop("played_scenes", ())
    latest = [(None, *pair) for pair in campaign.pop("latest_rolls", ())] + campaign.pop(
        "latest_in_threads", []
    )
    campaign["scenes"] = [campaign.pop("scene", {}), *campaign.pop("thread_scenes", ())]
    campaign["scenes"].sort(key=lambda scene: scene.get("thread") or 0)
    for scene in campaign["scenes"]:
        scene["played"] = scene.get("id", 0) in played
        scene["latest_rolls"] = [
            (lead, roll)
            for thread, lead, roll in latest
            if thread == scene.get("thread") and (thread or not _make_venue(None, rooms.get(roll))["aside"])
        ]
    for crowd in campaign.get("crowds", ()):
        crowd["room"] = rooms.get(crowd["id"])


def _gather_ended_scenes(change: dict[str, Any]) -> None:
    ended = (change.get("table", {}).pop("scene", None), *change.pop("thread_scenes", {}).values())
    change["scenes"] = [scene | {"played": True} for scene in ended if scene is not None]


_STEPS: dict[int, dict[str, Step]] = {
    1: {"Contest": _link_last_roll, "Contestant": _turn_text_into_pool},
    2: {"Campaign": _mark_scene_played},
    3: {
        "Campaign": _gather_scenes,
        "Change": _gather_ended_scenes,
        "Face": _give_aid_a_venue,
        "Lead": _give_details_a_venue,
        **dict.fromkeys(("Scene", "Roll", "Contest", "Crowd", "Request", "Offer"), _give_venue),
    },
}
"""For each earlier format, what changes a class's JSON, in place, into that of the next format."""


def upgrade(kind: Any, data: Any, written_in: int) -> None:
    """Brings the parsed JSON of a `kind` up to today's format, in place."""
    for format_ in range(written_in, FORMAT):
        for each, node, _ in _walk_objects(kind, data):
            if step := _STEPS.get(format_, {}).get(each.__name__):
                step(node)


def find_missing_field(kind: Any, data: Any, written_in: int) -> str | None:
    """Finds the path of the first field that JSON of that format should hold, and does not."""
    for each, node, path in _walk_objects(kind, data):
        for name in _list_released_fields(each.__name__, written_in):
            if name not in node:
                return path + name
    return None


@cache
def _find_nesting_fields(kind: Any) -> dict[str, Any]:
    """Finds the fields of a dataclass that can hold other dataclasses, each with its type."""
    return {name: hint for name, hint in get_type_hints(kind).items() if _holds_objects(hint)}


def _holds_objects(kind: Any) -> bool:
    return is_dataclass(kind) or any(map(_holds_objects, get_args(kind)))


def _walk_objects(kind: Any, data: Any, path: str = "") -> Iterator[tuple[Any, dict[str, Any], str]]:
    """Yields each JSON object that stands for a dataclass, outermost first, skipping what is malformed."""
    origin, arguments = get_origin(kind), get_args(kind)
    parts: list[tuple[Any, Any, Any]] = []
    if isinstance(data, dict) and isinstance(kind, type) and is_dataclass(kind):
        yield kind, data, path
        parts = [(name, hint, data.get(name)) for name, hint in _find_nesting_fields(kind).items()]
    elif origin is UnionType:
        yield from _walk_objects(arguments[0], data, path)
    elif origin is dict and isinstance(data, dict):
        parts = [(key, arguments[1], value) for key, value in data.items()]
    elif origin is tuple and isinstance(data, list):
        kinds = arguments[:1] * len(data) if arguments[-1] is ... else arguments
        parts = list(zip(range(len(data)), kinds, data, strict=False))
    for key, part_kind, part in parts:
        yield from _walk_objects(part_kind, part, f"{path}{key}.")


_RELEASED: dict[int, dict[str, str]] = {
    1: {
        "Campaign": "name settings episode gms away using pool_open pool trouble leads requests contests",
        "Settings": (
            "game advances growth_spent step_back heritage_helps_itself values stresses "
            "plot_points wild_points max_bonus refresh heart_points vote_hours"
        ),
        "Episode": "number id title ended",
        "Purse": "wild heart",
        "Lead": (
            "name id player feature side heroic notes traits stress growth plot purse bonus "
            "bonus_id scene deeds"
        ),
        "Trait": "kind name rating text down heritage mark effects notes uses advanced",
        "Stress": "name die out",
        "TagScene": "id framing begun finished tried_step_up tried_new spent offer",
        "Offer": "id advance",
        "Advance": "kind name to heritage text",
        "Deed": "episode did trait before after",
        "Request": "id lead asker currency points expires reason complication approver reacted said",
        "Complication": "trait becomes problems opportunities",
        "Contest": "id turn last other stakes",
        "Contestant": "lead total typed pool challenged",
    },
    2: {
        "Campaign": "scene latest_rolls times_rolled season rooms introduced sketch pathways",
        "Settings": "plot_rules remind_hours",
        "Lead": "aid details gained hidden walk",
        "Trait": "out_of_action id",
        "TagScene": "room",
        "Advance": "effect",
        "Room": "id privacy",
        "Deed": "statement_before statement_after opponent stakes order room secret_roll",
        "Face": "sides value source",
        "Detail": "name die",
        "Walk": "at pace taken",
        "Progress": "stage step paths source later finished",
        "Shape": "kind name lead",
        "Taken": "before was now line new_shape caught_up",
        "Line": "source target label",
        "Contest": "test halted_by stress",
        "Contestant": "roll picks reroll given spent adjustments goes_on -typed -pool",
        "Pick": "source name die kind id owner count",
        "Adjustment": "increase kinds trigger",
        "EpisodeRecord": "id episode sheets times_rolled",
        "Sketch": "shapes lines",
        "Pathways": "id chart begun",
    },
    3: {
        "Campaign": (
            "ordinary_channels introduced_in thread_scenes played_scenes latest_in_threads story portraits "
            "cast_order crowds"
        ),
        "Episode": "season",
        "Lead": "held_in rolled_in_scene portrait retired depth",
        "Stress": "fed_growth_in",
        "Deed": "trait_id",
        "Contestant": "stakes paid_for",
        "Passage": "kind text name leads portrait author subject screened id episode scene thread room at",
        "Portrait": "digest jpeg giver",
        "Crowd": "id entrants stakes to_beat closed thread",
        "Entrant": "lead total roll failed reroll given dropped_out stressed",
        **dict.fromkeys(("Offer", "Face", "Request", "Contest"), "thread"),
    },
    4: {
        "Campaign": (
            "scenes clashes home shared undone_scenes deleted_threads gm_notes "
            "-scene -latest_rolls -rooms -thread_scenes -played_scenes -latest_in_threads"
        ),
        "Lead": "meanings hearts_pooled",
        "TagScene": "during",
        "Venue": "channel is_thread aside",
        "Room": "scene",
        "Face": "helper venue -thread",
        "Meaning": "words clauses",
        "Clause": "word die count stresses kind alternative",
        "Adjustment": "own",
        "Scene": "number title id venue venue_name played latest_rolls absent cues",
        "Cue": "id lead speaker venue speech",
        "Passage": "scene_name in_tag_scene to",
        "Entrant": "against",
        "Clash": "id lead defender action tech defended paid wound called_off venue",
        "Action": "ours theirs modifier bonus luck their_bonus",
        "Strength": "rating name villain doubled",
        "Luck": "trait difficulty good flip",
        "GmNote": "text topic id",
        "NoteTopic": "lead name season episode",
        **dict.fromkeys(("Offer", "Request", "Contest", "Crowd"), "venue -thread"),
    },
}
"""For each format, the fields that it added to each class of a campaign file. Dropped ones have a minus."""


def _list_released_fields(class_name: str, format_: int) -> list[str]:
    changes = " ".join(each.get(class_name, "") for at, each in _RELEASED.items() if at <= format_).split()
    return [name for name in changes if not name.startswith("-") and f"-{name}" not in changes]
