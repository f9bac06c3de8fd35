"""Menus, which turn their own pages past Discord's 25 options."""

from collections.abc import Sequence

from bot.ui.controls import Control
from bot.ui.post import Menu, Option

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


def read_page_request(value: str) -> int | None:
    return int(value.removeprefix(_MORE)) if value.startswith(_MORE) else None
