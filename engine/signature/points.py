"""Wild Points and Heart Points: who gets which, the held bonus, and the Wild Pool."""

from dataclasses import dataclass, replace
from enum import StrEnum

from engine.core.refusal import Refusal

POOL_BONUS = 3
"""The most points that a Wild Pool draw may ask for, and the largest bonus it may lead to."""


class Side(StrEnum):
    HERO = "hero"
    VILLAIN = "villain"


class HeartPoints(StrEnum):
    OFF = "off"
    EXTRA = "extra"
    INSTEAD = "instead"


class Currency(StrEnum):
    WILD = "wild"
    HEART = "heart"

    @property
    def unit(self) -> str:
        return f"{self.value.capitalize()} Point"

    @property
    def label(self) -> str:
        return f"{self.unit}s"

    def amount(self, points: int) -> str:
        return f"{points} {self.unit if points == 1 else self.label}"


@dataclass(frozen=True, slots=True)
class Purse:
    wild: int = 0
    heart: int = 0

    def __getitem__(self, currency: Currency) -> int:
        return self.wild if currency is Currency.WILD else self.heart

    def holding(self, currency: Currency, points: int) -> "Purse":
        return replace(self, wild=points) if currency is Currency.WILD else replace(self, heart=points)

    def plus(self, currency: Currency, points: int, holder: str) -> "Purse":
        if self[currency] + points < 0:
            has = f"only {currency.amount(self[currency])}" if self[currency] else f"no {currency.label}"
            remedy = f"A GM can give more with /{currency} give."
            raise Refusal(f"{holder} has {has}, and that takes {-points}. {remedy}")
        return self.holding(currency, self[currency] + points)


def exchange_points(purse: Purse, old: tuple[Currency, ...], new: tuple[Currency, ...], grant: int) -> Purse:
    """Converts a purse when the kinds of point that its owner uses change from `old` to `new`.

    If one kind replaces the other, the balance moves across. A kind that is only added starts at `grant`.
    """
    lost = [currency for currency in old if currency not in new]
    for currency in new:
        if currency not in old:
            points = purse[currency] + purse[lost[0]] if lost else max(purse[currency], grant)
            purse = purse.holding(currency, points)
    for currency in lost:
        purse = purse.holding(currency, 0)
    return purse


def raise_bonus(held: int, points: int, cap: int, holder: str) -> int:
    if held + points > cap:
        now = f", and {holder} already holds +{held}" if held else ""
        remedy = f"Add no more than {cap - held}." if held < cap else "Use that bonus first, with /action."
        raise Refusal(f"The bonus for one action can be +{cap} at most{now}. {remedy}")
    return held + points
