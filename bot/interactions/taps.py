"""A tap on a control: the follow-up questions that it may need, and what happens when it has gone stale.

A handler runs from the top on every tap. `choose` and `fill_in` return an answer that has been given, or
stop the handler to ask. Answers travel in the next control, so nothing is stored and a restart loses none.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from bot.ui.controls import Control
from bot.ui.post import Edit, Form, FormField, Post
from bot.ui.questions import FollowUp
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal

C = TypeVar("C", bound=Control)
T = TypeVar("T")
Redraw = Callable[[Campaign], Edit | Post | Awaitable[Post]]
"""Draws the tapped message again, from the campaign as it is now."""


class Unanswered(Exception):
    """Stops a handler to ask the member something. The answer arrives as a tap on `control`."""

    def __init__(self, question: FollowUp | Form | Post, control: Control | str) -> None:
        self.question, self.control = question, control


class Unconfirmed(Refusal):
    """Stops a handler, or the rule that it is applying, to ask first. Confirm is a tap on `control`."""

    def __init__(self, question: str, control: Control) -> None:
        super().__init__(question)
        self.control = control


async def draw_again(redraw: Redraw, campaign: Campaign) -> Edit | Post:
    drawn = redraw(campaign)
    return drawn if isinstance(drawn, Edit | Post) else await drawn


class Stale(Refusal):
    """Raised when a tapped control is out of date. `redraw`, if given, brings its message up to date."""

    def __init__(self, why: str, redraw: Redraw | None = None) -> None:
        super().__init__(why)
        self.redraw = redraw


@dataclass(slots=True)
class Tap(Generic[C]):
    """One use of a button, menu or form. A command makes one too, to ask the same questions as its button.

    The value picked in a menu is the last of `control.answers`.
    `page` is set if the pick was a menu's More… option.
    `typed` holds the fields of a submitted form.
    `answers_a_question` is set if it came from a private menu or form.
    """

    control: C
    page: int | None = None
    typed: Mapping[str, str] | None = None
    answers_a_question: bool = False
    _read: int = 0

    @property
    def has_no_answer_left(self) -> bool:
        return self._read == len(self.control.answers)

    def take_answer(self) -> str | None:
        """Returns the next of the answers given so far, or None when all have been taken."""
        if self.has_no_answer_left:
            return None
        self._read += 1
        return self.control.answers[self._read - 1]

    def choose(self, question: FollowUp) -> str:
        """Returns the value that the member picked, or asks them."""
        if (answer := self.take_answer()) is None:
            raise Unanswered(question, self.control)
        return answer

    def choose_unless_alone(self, question: FollowUp) -> str:
        """Like `choose`, but a question with only one answer is not asked."""
        if len(question.options) == 1 and self.has_no_answer_left:
            self.amend(answers=(*self.control.answers, question.options[0].value))
        return self.choose(question)

    def fill_in(self, form: Form) -> Mapping[str, str]:
        """Returns what the member typed, by the name of each field, or opens the form."""
        if self.typed is None:
            raise Unanswered(form, self.control)
        return self.typed

    def ask(self, title: str, field: FormField) -> str:
        """Like `fill_in`, for a form with only one field."""
        return self.fill_in(Form(title, (field,))).get(field.name, "")

    def amend(self, **changes: object) -> None:
        """Changes fields of the control that the next question will carry."""
        self.control = replace(self.control, **changes)  # type: ignore[arg-type]

    def close_with(self, words: str) -> Edit | None:
        """Makes the edit that replaces a private question with `words`, once this tap has answered it.

        It returns None if the tap did not come from a question.
        """
        return Edit(words) if self.answers_a_question else None


def find_tapped(things: Iterable[T], matches: Callable[[T], bool], stale: Stale) -> T:
    """Finds the first of `things` that `matches` the tapped control, and raises `stale` if none does."""
    for thing in things:
        if matches(thing):
            return thing
    raise stale


def remove_controls(_campaign: Campaign) -> Edit:
    return Edit()
