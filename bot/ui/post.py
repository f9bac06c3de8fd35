"""A message as plain data, before Discord's library gets it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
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
    """A drop-down menu, in which a member picks up to `most` of the options."""

    placeholder: str
    control: Control
    options: tuple[Option, ...]
    most: int = 1


@dataclass(frozen=True, slots=True)
class TextRow:
    """A block of text placed between a message's rows of controls.

    A message that has one uses Discord's Components V2 layout, which cannot be undone and allows 40
    components.
    """

    text: str


Row = tuple[Button, ...] | Menu | TextRow
Rows = tuple[Row, ...]


@dataclass(frozen=True, slots=True)
class File:
    """An attachment. `alt` describes a picture for a screen reader.

    A message is sent without an `optional` file, such as a portrait, if Discord refuses that.
    """

    name: str
    data: bytes
    alt: str | None = None
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Card:
    """An embed. `colour` is as in "#0b62a4", and `picture` names one of the message's files."""

    text: str
    name: str = ""
    colour: str = ""
    picture: str = ""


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
class Post:
    """A message to send: to the channel or, if it is `private`, to the caller alone.

    `said` is a quoted speech that stays at the top of a live message.
    `then` are more messages to send after it.
    `later` is slow work, such as drawing a picture. It runs after every message is sent, and gives an edit.
    """

    text: str
    rows: Rows = ()
    files: tuple[File, ...] = ()
    pings: tuple[str, ...] = ()
    private: bool = False
    then: tuple["Post", ...] = ()
    said: str = ""
    later: Callable[[], Awaitable[Edit]] | None = None
    cards: tuple[Card, ...] = ()


@dataclass(frozen=True, slots=True)
class News:
    """The announcement of a change, and what the history records of it.

    `post` comes first, then `small_print`, the list of differences, and `tail`, which the history leaves out.
    `about` is the id of the Lead that the text names, so that the differences need not name them again.
    `covers` are the `Difference` topics that the text already states, and `lead_in` introduces the others.
    `item` is the id of the item whose live message shows the change. The post's text is then a line on that
    message, and any pointer to it repeats that text alone. `heading`, if given, heads it from now on.
    If `quiet` is set, only the history is told, and the handler must answer.
    If `is_stand_in` is set and the differences are few, the first of them is said in place of the text.
    If `restores` is set, the differences are worded as things put back.
    `working` is a fuller text for the history to keep in place of the post's.
    `summary` replaces the whole history entry. If it is empty, no entry is made.
    """

    post: Post
    tail: str = ""
    about: int | None = None
    lists_changes: bool = True
    summary: str | None = None
    covers: tuple[str, ...] = ()
    item: int | None = None
    heading: str = ""
    quiet: bool = False
    small_print: str = ""
    working: str = ""
    is_stand_in: bool = False
    lead_in: str = ""
    restores: bool = False


@dataclass(frozen=True, slots=True)
class LiveMessage:
    """What the message of an item, such as a roll or a request, shows of it now.

    `status` says who is awaited, and for what. `asks` names the move that `pings` are awaited for, so that
    they are pinged again only when it changes. `unfolded` are the rows that More… shows.
    `result` is how it stands. When `verdict` changes, that is pointed out to whoever was its `asker`.
    If `quiet` is set, no other change is ever pointed out.
    """

    body: str
    status: str = ""
    rows: Rows = ()
    pings: tuple[str, ...] = ()
    heading: str = ""
    asks: str = ""
    unfolded: Rows = ()
    result: str = ""
    verdict: object = None
    asker: str | None = None
    quiet: bool = False


@dataclass(frozen=True, slots=True)
class FormField:
    """A field of a form. A `checkbox` is submitted as non-empty text if ticked, and empty text if not."""

    name: str
    label: str
    longest: int
    default: str = ""
    placeholder: str = ""
    required: bool = True
    paragraph: bool = False
    checkbox: bool = False
    upload: bool = False
    options: tuple[tuple[str, str], ...] = ()
    """Labels and values that make it a menu. Up to `most` are submitted, with commas between."""
    most: int = 1


@dataclass(frozen=True, slots=True)
class Form:
    title: str
    fields: tuple[FormField, ...]
