"""Where something was done, which decides who may read of it later."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Privacy(StrEnum):
    OPEN = "open"
    PRIVATE = "private"
    PRIVATE_THREAD = "private thread"


class Standing(Enum):
    """Why a channel counts as ordinary or as private."""

    OPEN = auto()
    AS_OPEN_AS_ANY = auto()
    """The channel shuts out only those who are shut out of the server's other channels too."""
    SOME_SHUT_OUT = auto()
    """@everyone can read the channel, except for certain roles or members."""
    HIDDEN = auto()
    UNREADABLE = auto()
    """The bot cannot view the channel, and so is not told who can."""
    NO_BOT_USER = auto()
    PRIVATE_THREAD = auto()

    @property
    def privacy(self) -> Privacy:
        if self is Standing.PRIVATE_THREAD:
            return Privacy.PRIVATE_THREAD
        return Privacy.OPEN if self in (Standing.OPEN, Standing.AS_OPEN_AS_ANY) else Privacy.PRIVATE

    @property
    def is_hidden(self) -> bool:
        """Whether most of the server may be unable to read the channel, making a game there private."""
        return self.privacy is not Privacy.OPEN and self is not Standing.SOME_SHUT_OUT


@dataclass(frozen=True, slots=True)
class Room:
    """A place with one set of readers: a channel with its public threads, or one private thread.

    `privacy` is how private it was when it was recorded. That decides who may read once the channel is
    deleted.
    """

    id: int
    privacy: Privacy
