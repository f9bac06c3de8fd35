"""Converting engine values to and from the JSON in their rows. An unknown field is an error."""

import json
from collections.abc import Iterable
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from bot.storage import upgrades
from engine.actions.undo.changes import Change
from engine.actions.undo.choice import Footprint
from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.state import Campaign, EpisodeRecord
from engine.campaign.story import GmNote, Passage
from engine.smallville.contests import Contest
from engine.smallville.rolls import Roll

T = TypeVar("T")

_CURRENT = f'{{"format":{upgrades.FORMAT},'
"""How a row of today's format begins. Rows of format 1 carry no number."""


class Document(Generic[T]):
    def __init__(self, kind: type[T], kept_elsewhere: Iterable[str] = ()) -> None:
        self._kind, self._adapter = kind, TypeAdapter(kind)
        self._left_out = set(kept_elsewhere) or None

    def dump(self, value: T) -> str:
        # One emoji would make Python hold every character of the text in four bytes.
        doc = self._adapter.dump_json(value, exclude=self._left_out, ensure_ascii=True)
        return _CURRENT + doc.decode()[1:]

    def columns(self, value: T) -> dict[str, str]:
        return {"doc": self.dump(value)}

    def load(self, doc: str) -> T:
        if doc.startswith(_CURRENT):
            return self._adapter.validate_json("{" + doc.removeprefix(_CURRENT), extra="forbid")
        data = json.loads(doc)
        upgrades.upgrade(self._kind, data, data.pop("format", 1))
        return self._adapter.validate_json(json.dumps(data), extra="forbid")


_NEVER_IN_PLAY = ("season", "story", "portraits", "gm_notes")
IN_OTHER_TABLES = ("leads", "requests", "contests", "rolls", "channels", *_NEVER_IN_PLAY)
CAMPAIGN = Document(Campaign, ("id", "next_id", "pool", *IN_OTHER_TABLES))
LEAD = Document(Lead, ("id", "player", "plot", "purse"))
REQUEST = Document(Request)
CONTEST = Document(Contest)
ROLL = Document(Roll)
EPISODE_RECORD = Document(EpisodeRecord)
PASSAGE = Document(Passage, ("id", "episode", "scene", "thread", "at", "author"))
GM_NOTE = Document(GmNote)
CHANGE = Document(Change)
FOOTPRINT = Document(Footprint)
