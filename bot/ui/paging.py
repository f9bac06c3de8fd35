"""Long text as pages, with buttons to turn them."""

from enum import StrEnum

from bot.ui.controls import Control
from bot.ui.post import Button, Post
from bot.ui.text import CONTENT, lines, size, split_pages


class PagedView(StrEnum):
    SHEET = "sheet"
    TABLE = "table"
    ODDS = "odds"
    RECAP = "recap"
    PENDING = "pending"
    SEASON = "season"
    PREP = "prep"


class TurnPage(Control, verb="page"):
    view: PagedView
    subject: int
    page: int


def paginate(text: str, campaign: int, view: PagedView, subject: int = 0, page: int = 0) -> Post:
    if size(text) <= CONTENT:
        return Post(text)
    each = split_pages(text)
    page = min(page, len(each) - 1)
    turns = (("Previous", page - 1), ("Next", page + 1))
    buttons = tuple(
        Button(label, TurnPage(campaign, view, subject, to)) for label, to in turns if 0 <= to < len(each)
    )
    return Post(lines(each[page], f"-# Page {page + 1} of {len(each)}"), rows=(buttons,))
