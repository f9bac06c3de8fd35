"""The tokens in Tag Scene controls that version 1 posted: hashes of how Python then printed a move."""

from dataclasses import fields, is_dataclass
from hashlib import blake2s
from typing import Any

from bot.storage.upgrades import field_names
from engine.actions.growth.advance_odds import AdvanceOdds
from engine.actions.growth.tag_scenes import Move
from engine.core.traits import Trait


def of_move(move: Move) -> str:
    return _hashed(f"({_printed(move.advance if isinstance(move, AdvanceOdds) else move)},)")


def of_payer(trait: Trait) -> str:
    return _hashed(repr((trait.name, trait.rating)))


def _printed(value: Any) -> str:
    kind: Any = type(value)
    if not is_dataclass(value):
        return repr(value)
    # Moves are never stored, so no format lists their fields.
    names = field_names(kind, 1) or [each.name for each in fields(value)]
    parts = (f"{name}={_printed(getattr(value, name))}" for name in names)
    return f"{kind.__name__}({', '.join(parts)})"


def _hashed(text: str) -> str:
    return blake2s(text.encode(), digest_size=6).hexdigest()
