"""Menus, follow-up questions and pages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from bot.ui.controls import Control
from bot.ui.post import Button, Menu, Option, Post, Rows
from bot.ui.text import CONTENT, lines, plain, size, split_pages
from engine.campaign.lead import Lead
from engine.core.refusal import Refusal
from engine.core.traits import Trait

MENU = 25
_MORE = "more:"


def make_menu(placeholder: str, control: Control, options: Sequence[Option], page: int = 0) -> Menu:
    """Makes a menu. If it has more options than Discord allows, the last one turns the page."""
    if len(options) <= MENU:
        return Menu(placeholder, control, tuple(options))
    count = -(-len(options) // (MENU - 1))
    page %= count
    more = Option("More…", f"{_MORE}{page + 1}", f"Go to page {(page + 1) % count + 1} of {count}")
    return Menu(placeholder, control, (*options[page * (MENU - 1) :][: MENU - 1], more))


def offer_leads(leads: Iterable[Lead]) -> list[Option]:
    return [Option(lead.name, str(lead.id), "Hidden" if lead.hidden else None) for lead in leads]


def offer_traits(traits: Iterable[Trait]) -> list[Option]:
    return [Option(f"{trait.name} {trait.rated}", str(trait.id)) for trait in traits]


def get_trait(lead: Lead, trait_id: int, remedy: str = "") -> Trait:
    """Gets the Trait that a control names. If it has gone, `remedy` says what to do."""
    if (trait := lead.trait_with_id(trait_id)) is None:
        raise Refusal(f"That Trait is no longer on {lead.name}'s sheet. {remedy}".strip())
    return trait


def split_rows(buttons: Sequence[Button]) -> Rows:
    """Sets buttons out five to a row."""
    return tuple(tuple(buttons[at : at + 5]) for at in range(0, len(buttons), 5))


def read_page_request(value: str) -> int | None:
    return int(value.removeprefix(_MORE)) if value.startswith(_MORE) else None


class Cancel(Control, verb="cancel"):
    upload: int | None = None


@dataclass(frozen=True, slots=True)
class FollowUp:
    """A question with a menu of its legal answers. `if_empty` is the refusal when there are none.

    The message shows `text`, or else the question itself. `below` are more rows, under the menu. If
    `most` is over 1, several options can be picked, and the answer is their values with commas between.
    """

    question: str
    options: Sequence[Option]
    if_empty: str = ""
    text: str = ""
    below: Rows = ()
    most: int = 1

    def render(self, control: Control, page: int) -> Post:
        if not self.options:
            raise Refusal(self.if_empty)
        menu = make_menu(self.question, control, self.options, page)
        rows = (replace(menu, most=min(self.most, len(menu.options))), *self.below)
        return Post(self.text or plain(self.question), rows, private=True)


def ask_to_confirm(question: str, control: Control, upload: int | None = None) -> Post:
    """Asks with Confirm and Cancel buttons. Cancel discards the upload, if there is one."""
    buttons = (Button("Confirm", control, "danger"), Button("Cancel", Cancel(0, upload)))
    return Post(question, rows=(buttons,), private=True)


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
