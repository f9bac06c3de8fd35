"""Each button, menu and form as a typed value. It carries only ids; the database carries the state."""

import json
from dataclasses import dataclass, field, fields
from functools import cache
from hashlib import blake2s
from string import ascii_letters
from typing import Annotated, Any, ClassVar, Self, dataclass_transform

from pydantic import TypeAdapter

LONGEST_ID = 100
ItemId = Annotated[int, "item"]
"""The id of a roll, a Contest's turn or an offer. A roll that a control names is loaded for its handler."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True)
class Control:
    """What a button, menu or form does, as a value that packs into its `custom_id`.

    The id is the class's `verb` and then its fields, with colons between. Messages outlive versions of the
    bot, so a verb and the order of its fields never change.
    `campaign` is the campaign's id, or 0 for whichever covers the channel.
    `answers` holds the answers given so far to follow-up questions.
    """

    verb: ClassVar[str]
    campaign: int
    answers: tuple[str, ...] = field(default=(), kw_only=True)

    def __init_subclass__(cls, verb: str = "") -> None:
        dataclass(frozen=True)(cls)
        cls.verb = verb

    def __str__(self) -> str:
        values = [getattr(self, name) for name in _list_packed_fields(type(self))]
        while values[-1] is None and not self.answers:
            values.pop()
        return ":".join([self.verb, *map(_pack_value, values), *self.answers])

    @classmethod
    def unpack(cls, custom_id: str) -> Self:
        """Reads a `custom_id`, and raises ValueError if it is malformed. An empty part takes its default."""
        names, parts = _list_packed_fields(cls), custom_id.split(":")[1:]
        values = {name: part for name, part in zip(names, parts, strict=False) if part}
        kind: type = cls
        control: Self = _make_reader(kind).validate_python({**values, "answers": parts[len(names) :]})
        return control

    @property
    def item_ids(self) -> tuple[int, ...]:
        return tuple(getattr(self, each.name) for each in fields(self) if each.type == ItemId)


def _list_packed_fields(kind: type[Control]) -> list[str]:
    return [each.name for each in fields(kind) if not each.kw_only]


def _pack_value(value: object) -> str:
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


@cache
def _make_reader(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def make_token(*facts: str | int | None) -> str:
    """Hashes values that are too long for a control's id. If they change, the old token no longer matches."""
    return blake2s(json.dumps(facts).encode(), digest_size=6).hexdigest()


def make_letter_token(text: str, length: int) -> str:
    """Hashes text to a few letters, which take less room in a control than `make_token`."""
    digest = blake2s(text.encode(errors="replace"), digest_size=length).digest()
    return "".join(ascii_letters[byte % len(ascii_letters)] for byte in digest)
