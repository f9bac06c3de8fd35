"""Buttons, menus and forms carry only a verb and ids. The database carries the state."""

import json
from collections.abc import Sequence
from enum import StrEnum
from hashlib import blake2s
from string import ascii_letters

from bot.render.post import Audience, Button, Menu, Option, Post
from bot.render.text import CONTENT, lines, pages, size

MENU = 25
ORIGIN = "@"
"""Ends the id of a form that is tried again, before the public message that first opened it."""
_MORE = "more:"


class Verb(StrEnum):
    """Messages outlive versions of the bot, so these values and their arguments never change."""

    APPROVE = "approve"
    REJECT = "reject"
    WITHDRAW = "withdraw"
    MARK_USED = "used"
    STEP_BACK = "stepback"
    DECLINE = "decline"
    GUIDE = "guide"
    PLOT = "plot"
    BUY = "buy"
    EASE = "ease"
    STRESS = "stress"
    REVEAL = "reveal"
    PEEK = "peek"
    ANSWER = "answer"
    GIVE_IN = "givein"
    WIN = "win"
    CALL_OFF = "calloff"
    SPEND_TROUBLE = "spendtrouble"
    TAKE_IT = "takeit"
    GO_ON = "goon"
    LET_IT_END = "letend"
    BUILD = "build"
    HAND = "hand"
    USE = "use"
    BY_THE_BOOK = "book"
    PAGE = "page"
    HISTORY = "history"
    HISTORY_FILE = "historyfile"
    HELP = "help"
    PASTE = "paste"
    REPLACE_LEAD = "replace"
    IMPORT = "import"
    DELETE = "delete"
    FORGET = "forget"
    CANCEL = "cancel"
    UNDO = "undo"
    SHEET_ANSWER = "sheetanswer"
    SHEET_PAGE = "sheetpage"
    SHEET_CONFIRM = "sheetconfirm"
    REOPEN = "reopen"
    SETTINGS = "settings"
    PROMOTE = "promote"
    PATHWAYS_JOIN = "pathjoin"
    PATHWAYS_BEGIN = "pathbegin"
    PATHWAYS_TURN = "pathturn"
    PATHWAYS_ANSWER = "pathanswer"


class View(StrEnum):
    SHEET = "sheet"
    TABLE = "table"
    ODDS = "odds"
    RECAP = "recap"
    PENDING = "pending"
    SEASON = "season"
    PREP = "prep"


def custom_id(verb: Verb, campaign: int, *arguments: int | str) -> str:
    """`campaign` is 0 for a control that belongs to whichever campaign covers its channel."""
    return ":".join(map(str, (verb, campaign, *arguments)))


def hand_control(campaign: int, move: str, *arguments: int | str, lead: int | str = 0) -> str:
    """With no `lead`, the move is for the Lead of whoever taps."""
    return custom_id(Verb.HAND, campaign, lead, move, *arguments)


def play_rows(campaign: int) -> tuple[tuple[Button, ...]]:
    return ((Button("Play", hand_control(campaign, "open"), "primary"),),)


def read_custom_id(text: str) -> tuple[str, int | None, list[str]]:
    verb, campaign, *arguments = text.split(":")
    return verb, int(campaign) or None, arguments


def token(*facts: str | int | None) -> str:
    """A short stand-in for facts too long for a control. If they change, the control goes stale."""
    return blake2s(json.dumps(facts).encode(), digest_size=6).hexdigest()


def letters(text: str, length: int) -> str:
    """A shorter token with no digits, which could be taken for an id."""
    digest = blake2s(text.encode(errors="replace"), digest_size=length).digest()
    return "".join(ascii_letters[byte % len(ascii_letters)] for byte in digest)


def menu(placeholder: str, control: str, options: Sequence[Option], page: int = 0) -> Menu:
    """Past Discord's 25, the last option turns the page."""
    if len(options) <= MENU:
        return Menu(placeholder, control, tuple(options))
    count = -(-len(options) // (MENU - 1))
    page %= count
    more = Option("More…", f"{_MORE}{page + 1}", f"Go to page {(page + 1) % count + 1} of {count}")
    return Menu(placeholder, control, (*options[page * (MENU - 1) :][: MENU - 1], more))


def page_asked(value: str) -> int | None:
    return int(value.removeprefix(_MORE)) if value.startswith(_MORE) else None


def paged(text: str, campaign: int, view: View, subject: int = 0, page: int = 0) -> Post:
    if size(text) <= CONTENT:
        return Post(text)
    each = pages(text)
    page = min(page, len(each) - 1)
    turns = (("Previous", page - 1), ("Next", page + 1))
    buttons = tuple(
        Button(label, custom_id(Verb.PAGE, campaign, view, subject, to))
        for label, to in turns
        if 0 <= to < len(each)
    )
    return Post(lines(each[page], f"-# Page {page + 1} of {len(each)}"), rows=(buttons,))


def confirmation(question: str, control: str, *uploads: int) -> Post:
    """Cancel discards the upload, if there is one."""
    buttons = (Button("Confirm", control, "danger"), Button("Cancel", custom_id(Verb.CANCEL, 0, *uploads)))
    return Post(question, rows=(buttons,), audience=Audience.CALLER)
