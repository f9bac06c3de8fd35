"""The story that is kept, the portraits of those in it, who is to post next, and the GMs' notes."""

from dataclasses import dataclass
from enum import StrEnum

from engine.core import limits
from engine.core.rooms import Room, Venue


class PassageKind(StrEnum):
    TITLE = "title"
    SUMMARY = "summary"
    SPEECH = "speech"
    MESSAGE = "message"
    """A message that someone added to the story."""
    TEST = "test"
    CONTEST = "contest"
    CHALLENGE = "challenge"
    STRESS = "stress"
    RELIEF = "relief"
    VOTE = "vote"
    COMPLICATION = "complication"
    WOUND = "wound"
    STANDING = "standing"
    """A hero's fall, or their return."""


@dataclass(frozen=True, slots=True)
class Passage:
    """One entry in the story: a speech, an event, a scene's title or an episode's summary.

    `name` and `portrait` are the speaker's at the time. Narration has neither.
    `author` is the member who wrote it.
    `subject` is the id of the roll, action, tied Showdown or message that it is about. It replaces an
    earlier passage of the same kind and subject.
    `screened` is set if only GMs may read it.
    `thread` is the `Venue.key` of where it was played, and `room` is set if that was an aside.
    `scene_name` is what its scene is called if that has no title.
    `at` is the time, in seconds since 1970.
    `to` names the characters to whom a speech is addressed.
    """

    kind: PassageKind
    text: str
    name: str = ""
    leads: tuple[int, ...] = ()
    portrait: str = ""
    author: str | None = None
    subject: int | None = None
    screened: bool = False
    id: int = 0
    episode: int = 0
    scene: int = 0
    thread: int | None = None
    room: Room | None = None
    at: int = 0
    scene_name: str = ""
    in_tag_scene: bool = False
    to: tuple[str, ...] = ()

    @property
    def is_spoken(self) -> bool:
        return self.kind in (PassageKind.SPEECH, PassageKind.MESSAGE)

    @property
    def identity(self) -> tuple[PassageKind, int, str, str]:
        """What tells it from the other passages even after an import, which changes every id."""
        return self.kind, self.at, self.name, self.text

    @property
    def size(self) -> int:
        """How much it counts toward the limit on a campaign's story."""
        return max(len(self.text), limits.SHORTEST_SPEECH) if self.is_spoken else 0


@dataclass(frozen=True, slots=True)
class Portrait:
    """A square JPEG in base64, and the member who gave it. A sheet names it by `digest`."""

    digest: str
    jpeg: str
    giver: str | None = None


@dataclass(frozen=True, slots=True)
class Cue:
    """A scene's wait for a post from `lead`, to whom the passage with the id `speech` was addressed."""

    id: int
    lead: int
    speaker: str
    venue: Venue
    speech: int = 0


@dataclass(frozen=True, slots=True)
class NoteTopic:
    """What a GM's note is on: a character, an episode by its numbers, or with neither the campaign."""

    lead: int = 0
    name: str = ""
    season: int = 0
    episode: int = 0

    @property
    def key(self) -> str:
        return f"{self.lead}.{self.season}.{self.episode}"

    @property
    def label(self) -> tuple[str, int, int]:
        """What tells it from the other topics even after an import, which changes every id."""
        return self.name, self.season, self.episode


@dataclass(frozen=True, slots=True)
class GmNote:
    text: str
    topic: NoteTopic
    id: int = 0
