"""Where something was played: at the table, or in an aside that only some can read."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from engine.core.refusal import Refusal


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

    `privacy` is how private it was when it was recorded. On an aside, `scene` is the id of the scene that was
    being played there, so that a GM can share one scene and not the rest. It is 0 before format 4.
    """

    id: int
    privacy: Privacy
    scene: int = 0


@dataclass(frozen=True, slots=True)
class Venue:
    """Where a scene is played, and with it each of its rolls, Contests, requests and Details.

    `channel` is the channel or thread, or 0 if that is not known. `aside` is None at the table.
    """

    channel: int = 0
    is_thread: bool = False
    aside: Room | None = None

    @property
    def key(self) -> int | None:
        """The id of a thread or aside channel, which has its own scene. None for the table's channels."""
        return self.channel if self.is_thread or self.aside else None

    def shares_scene(self, other: "Venue") -> bool:
        # What began in a channel can be finished there, even if its permissions have changed since.
        return self.key == other.key or self.channel == other.channel


TABLE = Venue()


class Elsewhere(Refusal):
    """Refuses a move that must be made at another `venue`. `item` is what it is about, if anything."""

    def __init__(self, why: str, venue: Venue, item: int = 0) -> None:
        super().__init__(why)
        self.venue, self.item = venue, item
