from dataclasses import dataclass, fields
from enum import StrEnum

from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.signature.points import Currency, HeartPoints, Purse, Side

RANGES = {
    "plot_points": (0, 100),
    "wild_points": (0, 100),
    "max_bonus": (1, 100),
    "vote_hours": (1, 24 * 90),
    "remind_hours": (0, 24 * 90),
}


class Game(StrEnum):
    BOTH = "both"
    SMALLVILLE = "smallville"
    SIGNATURE = "signature"

    def within(self, hosted: "Game") -> "Game":
        """Narrows this choice of games to those that the bot's host offers. Refuses if none is left."""
        if Game.BOTH not in (self, hosted) and self is not hosted:
            raise Refusal(f"I am set up for {hosted.title()} only. Whoever hosts me can add the other game.")
        return self if hosted is Game.BOTH else hosted


_GAME_OF = {
    **dict.fromkeys(("advances", "growth_spent", "step_back", "heritage_helps_itself"), Game.SMALLVILLE),
    **dict.fromkeys(("values", "stresses", "plot_points", "plot_rules"), Game.SMALLVILLE),
    **dict.fromkeys(("wild_points", "max_bonus", "refresh", "heart_points", "vote_hours"), Game.SIGNATURE),
}


class Advances(StrEnum):
    BOTH = "both"
    ONE = "one"


class GrowthSpent(StrEnum):
    ON_WIN = "on_win"
    ALWAYS = "always"


class StepBack(StrEnum):
    ANY = "any"
    SAME_KIND = "same_kind"


class Refresh(StrEnum):
    EPISODE = "episode"
    NEVER = "never"


class PlotRules(StrEnum):
    LOOSE = "loose"
    BOOK = "book"


@dataclass(frozen=True, slots=True)
class Settings:
    game: Game = Game.BOTH
    advances: Advances = Advances.BOTH
    growth_spent: GrowthSpent = GrowthSpent.ON_WIN
    step_back: StepBack = StepBack.ANY
    heritage_helps_itself: bool = False
    values: tuple[str, ...] = ("Duty", "Glory", "Justice", "Love", "Power", "Truth")
    stresses: tuple[str, ...] = ("Afraid", "Angry", "Exhausted", "Injured", "Insecure")
    plot_points: int = 3
    wild_points: int = 10
    max_bonus: int = 3
    refresh: Refresh = Refresh.EPISODE
    heart_points: HeartPoints = HeartPoints.OFF
    vote_hours: int = 72
    plot_rules: PlotRules = PlotRules.LOOSE
    remind_hours: int = 24

    @property
    def by_the_book(self) -> bool:
        return self.plot_rules is PlotRules.BOOK

    @property
    def smallville(self) -> bool:
        return self.game is not Game.SIGNATURE

    @property
    def signature(self) -> bool:
        return self.game is not Game.SMALLVILLE

    @property
    def hearts(self) -> bool:
        return self.signature and self.heart_points is not HeartPoints.OFF

    @property
    def names_in_play(self) -> list[str]:
        """The names of the settings that matter to the games played."""
        return [
            each.name
            for each in fields(self)
            if self.game is Game.BOTH or _GAME_OF.get(each.name, self.game) is self.game
        ]

    def plays(self, kind: Kind) -> bool:
        return self.signature if kind is Kind.SIGNATURE else self.smallville

    def require(self, game: Game) -> None:
        if self.game not in (game, Game.BOTH):
            remedy = "A GM can switch games with /campaign settings."
            raise Refusal(f"This campaign plays {self.game.title()}, which does not use that. {remedy}")

    def require_unreserved(self, name: str) -> None:
        """Refuses a Value's name for a Trait where Values are not shown, as every sheet still has them."""
        if not self.smallville and any(names.is_same(name, value) for value in self.values):
            raise Refusal(f"The name “{name}” is reserved. Add a word, as in “Raw {name}”.")

    def currencies(self, side: Side) -> tuple[Currency, ...]:
        """Lists the kinds of point that a character is allotted; the first is spent by default."""
        if side is Side.VILLAIN or self.heart_points is HeartPoints.OFF:
            return (Currency.WILD,)
        return (Currency.HEART,) if self.heart_points is HeartPoints.INSTEAD else tuple(Currency)

    def allotment(self, side: Side) -> Purse:
        kinds = self.currencies(side)
        return Purse(*(self.wild_points if currency in kinds else 0 for currency in Currency))


def check_settings(settings: Settings) -> None:
    for name, (low, high) in RANGES.items():
        limits.check_range(getattr(settings, name), low, high, f"The setting {name}")
    for name, listed in (("values", settings.values), ("stresses", settings.stresses)):
        if not listed:
            raise Refusal(f"Name at least one {'Value' if name == 'values' else 'kind of Stress'}.")
        limits.check_count(len(listed), limits.RENAMED, f"names in the setting {name}")
        if any(each != names.clean_name(each) or "," in each or ";" in each for each in listed):
            raise Refusal(f"A name in the setting {name} has stray spaces, commas or semicolons.")
        if twice := names.find_repeat(listed):
            raise Refusal(f"You listed {twice} twice among the {name}. Give each name once.")
