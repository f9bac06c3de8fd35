"""Where something was done, which decides who may read of it later."""

from dataclasses import dataclass
from enum import StrEnum


class Privacy(StrEnum):
    OPEN = "open"
    PRIVATE = "private"
    PRIVATE_THREAD = "private thread"


@dataclass(frozen=True, slots=True)
class Room:
    """A channel with its public threads, or one private thread.

    `privacy` is as it was at the time, and counts once the channel can no longer be found.
    """

    id: int
    privacy: Privacy
