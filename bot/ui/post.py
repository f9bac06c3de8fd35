"""A message as plain data, before Discord's library gets it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal

from bot.ui.controls import Control

Style = Literal["primary", "secondary", "success", "danger"]


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    control: Control
    style: Style = "secondary"


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    value: str
    description: str | None = None
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Menu:
    """A drop-down menu, in which a member picks from `least` to `most` of the options."""

    placeholder: str
    control: Control
    options: tuple[Option, ...]
    least: int = 1
    most: int = 1


@dataclass(frozen=True, slots=True)
class TextRow:
    """Text among the controls. It makes the message Components V2 for good, with room for 40 parts."""

    text: str


Row = tuple[Button, ...] | Menu | TextRow
Rows = tuple[Row, ...]


@dataclass(frozen=True, slots=True)
class File:
    """An attachment. `alt` describes a picture for a screen reader."""

    name: str
    data: bytes
    alt: str | None = None


@dataclass(frozen=True, slots=True)
class Card:
    """An embed. `colour` is as in "#0b62a4", and `picture` names one of the message's files."""

    text: str
    name: str = ""
    colour: str = ""
    picture: str = ""


class Audience(Enum):
    """Who sees a message."""

    CHANNEL = auto()
    CALLER = auto()


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to a message. Its text, files and cards stay as they are where these are None.

    `without_files` is the text to show instead if Discord will not take the files.
    """

    text: str | None = None
    rows: Rows = ()
    files: tuple[File, ...] | None = None
    without_files: str | None = None
    cards: tuple[Card, ...] | None = None


@dataclass(frozen=True, slots=True)
class Showing:
    """The roll, Contest turn, offer or request that a message shows, so that it is kept up to date.

    `above` and `below` are the message's own words, which stay when the thing between them is redrawn. With
    no `above`, the thing's own heading shows. `said` is a speech that stays at the very top.
    """

    campaign: int
    item: int
    above: str = ""
    below: str = ""
    ballot: bool = False
    said: str | None = None


@dataclass(frozen=True, slots=True)
class Addition:
    """Words to add to the live message of `item`, in place of a new post.

    `result` is the thing's new verdict, if that changed. `call` is its prompt, if that asks something new of
    `pings`. A `quiet` addition gets no post however old the message is, and its handler does the answering.
    """

    campaign: int
    item: int
    words: str
    result: str = ""
    call: str = ""
    pings: tuple[str, ...] = ()
    quiet: bool = False


@dataclass(frozen=True, slots=True)
class Post:
    """A message to send. `then` follows as more messages.

    `later` is slow work, such as drawing a picture. It runs once the change is committed and every
    message sent, and this message is then edited with its result. A post that `adds` to a message is
    sent only if that message is gone.
    """

    text: str
    rows: Rows = ()
    files: tuple[File, ...] = ()
    pings: tuple[str, ...] = ()
    audience: Audience = Audience.CHANNEL
    shows: Showing | None = None
    then: tuple["Post", ...] = ()
    later: Callable[[], Awaitable[Edit]] | None = None
    cards: tuple[Card, ...] = ()
    adds: Addition | None = None


@dataclass(frozen=True, slots=True)
class News:
    """The announcement of a change, and what the history records of it.

    The differences go between the post's text and `tail`, which is not recorded. They leave out the topics
    that the text `covers`. `about` is the Lead that the text names, so they need not. `adds_to` is the roll
    or other thing whose message the text is added to.

    The history keeps `working`, or else the text, with every difference in full. `summary` replaces that
    whole entry, and an empty one makes none.
    """

    post: Post
    tail: str = ""
    about: int | None = None
    lists_changes: bool = True
    summary: str | None = None
    covers: tuple[str, ...] = ()
    adds_to: int | None = None
    working: str = ""


@dataclass(frozen=True, slots=True)
class LiveMessage:
    """How a roll, Contest turn, offer or request reads now. `status` says who is awaited, and for what.

    If it `stands_alone`, it always shows its own `heading`. `asks` names the move that `pings` are awaited
    for, so that they are pinged again only when it changes. `unfolded` are the rows that More… shows.
    """

    body: str
    status: str = ""
    rows: Rows = ()
    pings: tuple[str, ...] = ()
    stands_alone: bool = False
    heading: str = ""
    asks: str = ""
    unfolded: Rows = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Field:
    """A field of a form. A `checkbox` comes back as some text if it is ticked, and as none if not."""

    name: str
    label: str
    longest: int
    default: str = ""
    placeholder: str = ""
    required: bool = True
    paragraph: bool = False
    checkbox: bool = False


@dataclass(frozen=True, slots=True)
class Form:
    title: str
    fields: tuple[Field, ...]
