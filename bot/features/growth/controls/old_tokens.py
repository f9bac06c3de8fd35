"""The tokens in Tag Scene controls that version 1 posted: hashes of how Python then printed a move."""

from dataclasses import fields, is_dataclass
from hashlib import blake2s
from typing import Any

from bot.storage.upgrades import list_field_names
from engine.actions.growth.advance_odds import AdvanceOdds
from engine.actions.growth.tag_scenes import Move
from engine.core.traits import Trait


def hash_move(move: Move) -> str:
    return _hash(f"({_print_as_version_1(move.advance if isinstance(move, AdvanceOdds) else move)},)")


def hash_payer(trait: Trait) -> str:
    return _hash(repr((trait.name, trait.rating)))


def _print_as_version_1(value: Any) -> str:
    kind: Any = type(value)
    if not is_dataclass(value):
        return repr(value)
    # Moves are never stored, so no format lists their fields.
    names = list_field_names(kind, 1) or [each.name for each in fields(value)]
    parts = (f"{name}={_print_as_version_1(getattr(value, name))}" for name in names)
    return f"{kind.__name__}({', '.join(parts)})"


def _hash(text: str) -> str:
    return blake2s(text.encode(), digest_size=6).hexdigest()
