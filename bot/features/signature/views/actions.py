"""Luck and actions, with their arithmetic."""

from bot.ui.post import Form, FormField, News, Post
from bot.ui.text import bold, format_count, lines, mention, plain, small
from engine.actions.outcome import Outcome
from engine.actions.signature.actions import ActionTaken
from engine.campaign.lead import Lead
from engine.signature.luck import DIFFICULTIES, Luck
from engine.signature.successes import Strength

_ROOM_TO_EDIT = 4000
COMPLICATION_FORM = Form(
    "Ask for a Complication",
    (
        FormField("trait", "The Trait to turn", _ROOM_TO_EDIT),
        FormField("becomes", "Its new name", _ROOM_TO_EDIT),
        FormField("problems", "The problems that it brings", _ROOM_TO_EDIT, paragraph=True),
        FormField("opportunities", "The opportunities that it opens", _ROOM_TO_EDIT, paragraph=True),
        FormField("lead", "Whose, if not your own Lead's", _ROOM_TO_EDIT, required=False),
    ),
)


def render_luck(outcome: Outcome[tuple[Lead, Luck]]) -> News:
    lead, luck = outcome.report
    sign = "" if not luck.size else "+" if luck.good else "-"
    verdict = f"**{_name_luck(luck)}: {sign}{_format_successes(luck.size)}**"
    text = lines(f"{bold(lead.name)} tries their luck.", verdict, small(*_explain_luck(luck)))
    return News(Post(text), about=lead.id)


def render_action(outcome: Outcome[ActionTaken], member: str) -> News:
    lead, opponent, action = outcome.report.lead, outcome.report.opponent, outcome.report.action
    terms = [(action.modifier, "Modifier"), (action.bonus, "held bonus")]
    terms += [(action.luck.successes, _name_luck(action.luck))] if action.luck else []
    added = "".join(f" {'+' if amount > 0 else '−'} {abs(amount)} {what}" for amount, what in terms if amount)
    floor = " (never below 0)" if action.ours.successes + sum(amount for amount, _ in terms) < 0 else ""
    working = [
        *(_explain_luck(action.luck) if action.luck else ()),
        f"{_format_strength(action.ours)}{added} = {action.successes}{floor}",
    ]
    verdict = f"**{_format_successes(action.successes)}**"
    if action.theirs:
        whose = f"{plain(opponent.name)}'s " if opponent and action.theirs.name else ""
        sum_ = f" = {action.theirs.successes}" if action.theirs.successes != action.theirs.rating else ""
        working.append(f"Against {whose}{_format_strength(action.theirs)}{sum_}")
        verdict += f" against {action.theirs.successes}: **net {action.net}**"
    who = bold(lead.name) if lead else mention(member)
    against = f" against {plain(opponent.name)}" if opponent else ""
    text = lines(f"{who} acts{against}.", verdict, small(*working))
    return News(Post(text), about=lead.id if lead else None, covers=("bonus",))


def _format_successes(count: int) -> str:
    return format_count(count, "Success", "Successes")


def _name_luck(luck: Luck) -> str:
    return "Good Luck" if luck.good else "Bad Luck"


def _explain_luck(luck: Luck) -> list[str]:
    difficulty = f"Difficulty {luck.difficulty} ({DIFFICULTIES[luck.difficulty]})"
    working = [f"{plain(luck.trait.name)} {luck.trait.rating}, less {difficulty}, leaves {luck.size}"]
    if luck.flip and luck.flip.sides == 2:
        working.append(f"The coin shows {'heads' if luck.good else 'tails'}: {_name_luck(luck)}")
    elif luck.flip:
        working.append(
            f"The d6 shows {luck.flip.value}, {'even' if luck.good else 'odd'}: {_name_luck(luck)}"
        )
    return working


def _format_strength(strength: Strength) -> str:
    words = f"{plain(strength.name)} {strength.rating}".strip()
    if strength.villain:
        words = f"({words} + {strength.villain} as a villain)"
    return f"{words} × 2 for Advanced Technology" if strength.doubled else words
