"""A request that waits for agreement: a draw on the Wild Pool, or a Complication."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from engine.core.rooms import TABLE, Venue
from engine.signature.complications import Complication
from engine.signature.points import Currency


@dataclass(frozen=True, slots=True)
class Request:
    """A Wild Pool draw or a Complication that waits for agreement.

    `reacted` are the members who agree by a ✅ reaction, which they can take back.
    `said` are the members whose agreement is permanent.
    `approver` is the GM who approved the Complication, if one has.
    """

    id: int
    lead: int
    asker: str
    currency: Currency
    points: int
    expires: datetime
    reason: str = ""
    complication: Complication | None = None
    approver: str | None = None
    reacted: tuple[str, ...] = ()
    said: tuple[str, ...] = ()
    venue: Venue = TABLE

    @property
    def agreed(self) -> set[str]:
        return {self.asker, *self.reacted, *self.said}


@dataclass(frozen=True, slots=True)
class Reactions:
    """Everyone whose ✅ or ❌ is on a ballot now, Player or not."""

    yes: frozenset[str] = frozenset()
    no: frozenset[str] = frozenset()


class Verdict(Enum):
    PASSED = auto()
    UNPAID = auto()
    VETOED = auto()
    REJECTED = auto()
    WITHDRAWN = auto()
    LAPSED = auto()
    ENDED = auto()


@dataclass(frozen=True, slots=True)
class Decision:
    """How a request ended. `lead` is its Lead's name, since the Lead may be gone."""

    request: Request
    lead: str
    verdict: Verdict
    by: str | None = None
    why: str = ""
