"""A pool that is being built. It is all encoded in the pool builder's controls, so a tap stores nothing."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from string import ascii_letters

from bot.features.ids import BuildPool
from bot.ui.controls import make_letter_token
from engine.actions.play import rolling
from engine.actions.play.pools import RollContext
from engine.core.dice import Die
from engine.smallville.pools import Pick, Pool, Source

MOST_PICKS = 14
"""The most picks that fit in a control's 100 characters."""

ASKING = "?"
"""Stands in a draft for the pick to challenge or triple, until the player has said which."""

_CODE = 3
_PLAIN_EACH = 4


class Purpose(StrEnum):
    ROLL = "r"
    CONTEST = "c"
    ANSWER = "a"
    AID = "h"
    INTERFERE = "i"
    CROWD = "g"


class BuilderAction(StrEnum):
    """The codes of the pool builder's own buttons. They are shorter than the three-letter code of a pick."""

    ROLL = "R"
    SAY_AND_ROLL = "W"
    TYPE = "T"
    LABEL = "S"
    CHALLENGE = "C"
    LIMIT = "L"
    MENU = "M"
    LAST_POOL = "P"


def is_pick(action: str) -> bool:
    return len(action) == _CODE


@dataclass(frozen=True, slots=True)
class PoolDraft:
    """The pool builder's state: what the roll is for, and the picks so far as three-letter codes.

    `target` depends on `purpose`: the roll's `vs`, or the id of the opponent, turn, aided Lead, Contest or
    crowd. `label` and `speech` are too long for a control, and are read back from the message.
    `exploited` is the number of the opponents' Limit that was picked, from 1, or 0 for none yet.
    """

    purpose: Purpose
    lead: int
    target: str = ""
    secret: bool = False
    bonus: bool = False
    picks: tuple[str, ...] = ()
    challenge: str = ""
    limit: str = ""
    label: str = ""
    blind: bool = False
    speech: str = ""
    exploited: int = 0

    def control(self, campaign: int, action: str) -> BuildPool:
        flags = ("s" if self.secret else "") + ("b" if self.bonus else "") + ("x" if self.blind else "")
        flags += str(self.exploited or "")
        pool = "-".join(("".join(self.picks), self.challenge, self.limit))
        return BuildPool(campaign, self.purpose + flags, self.lead, self.target, pool, action)

    @classmethod
    def read(cls, control: BuildPool, label: str, speech: str = "") -> "PoolDraft":
        mode, (codes, challenge, limit) = control.mode, control.pool.split("-")
        picks = tuple(codes[at : at + _CODE] for at in range(0, len(codes), _CODE))
        flags = ("s" in mode, "b" in mode)
        return cls(
            Purpose(mode[0]),
            control.lead,
            control.target,
            *flags,
            picks,
            challenge,
            limit,
            label,
            "x" in mode,
            speech,
            int(mode.lstrip(ascii_letters) or 0),
        )

    @property
    def asking(self) -> BuilderAction | None:
        """The button whose question has yet to be answered."""
        if ASKING not in (self.challenge, self.limit):
            return None
        return BuilderAction.CHALLENGE if self.challenge == ASKING else BuilderAction.LIMIT

    def toggling(self, code: str) -> "PoolDraft":
        if code not in self.picks:
            return replace(self, picks=(*self.picks, code))
        return replace(
            self,
            picks=tuple(each for each in self.picks if each != code),
            challenge="" if self.challenge == code else self.challenge,
            limit="" if self.limit == code else self.limit,
        )


@dataclass(frozen=True)
class Building:
    """A draft pool resolved against the campaign as it is now, without picks that can no longer be rolled."""

    stance: RollContext
    draft: PoolDraft
    against: int | tuple[Die, ...] | None

    @cached_property
    def choices(self) -> dict[str, Pick]:
        """All that can be picked, by code.

        A code is a hash of the pick's identity, so it survives sheet edits.
        """
        plain = (Pick(Source.PLAIN, "", die, id=at) for die in Die for at in range(_PLAIN_EACH))
        every = {pick.identity: pick for pick in (*self.stance.choices, *self.stance.last_pool, *plain)}
        found: dict[str, Pick] = {}
        for identity, pick in every.items():
            while (code := make_letter_token(identity, _CODE)) in found:
                identity += "+"
            found[code] = pick
        return found

    def with_draft(self, draft: PoolDraft) -> "Building":
        """Returns a copy with another draft pool. It reuses `choices`, which can be slow to work out."""
        changed = replace(self, draft=draft)
        vars(changed)["choices"] = self.choices
        return changed

    def codes_of(self, picks: list[Pick]) -> tuple[str, ...]:
        codes = {pick.identity: code for code, pick in self.choices.items()} if picks else {}
        return tuple(codes[pick.identity] for pick in picks if pick.identity in codes)

    @cached_property
    def pool(self) -> Pool:
        draft, choices = self.draft, self.choices
        picks = tuple(choices[code] for code in draft.picks if code in choices)
        return Pool(picks, choices.get(draft.challenge), choices.get(draft.limit))

    @property
    def exploited(self) -> str:
        """The Limit that was picked, or the opponents' only one."""
        facing, picked = self.stance.opposing_limits, self.draft.exploited
        return facing[0] if len(facing) == 1 else facing[picked - 1] if 0 < picked <= len(facing) else ""

    @property
    def needs_a_limit(self) -> bool:
        return bool(self.stance.opposing_limits) and not self.exploited

    @property
    def bonus(self) -> int:
        return self.stance.lead.bonus if self.stance.lead and self.draft.bonus else 0

    @property
    def called(self) -> rolling.RollRequest:
        draft = self.draft
        vs = draft.target if draft.purpose is Purpose.ROLL else ""
        label = None if draft.purpose is Purpose.CONTEST else draft.label
        return rolling.RollRequest(
            self.pool,
            vs=vs or None,
            label=label,
            secret=draft.secret,
            bonus=draft.bonus,
            blind=draft.blind,
            exploited=self.exploited,
        )

    @property
    def fingerprint(self) -> str:
        """A hash of all that the player saw before tapping Roll: the sheet, the dice, the price, the odds."""
        context, pool = self.stance, self.pool
        sheet = [(trait.name, trait.rating, trait.can_roll) for trait in context.sheet]
        aid = [face.value for face in context.aid]
        seen = str((sheet, context.dice(pool), len(context.price(pool)), self.against, aid, self.bonus))
        return make_letter_token(seen + (self.exploited if pool.limit else ""), 6)
