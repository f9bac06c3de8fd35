"""The one message that follows a group Test or a Showdown."""

from collections.abc import Callable, Iterable
from itertools import accumulate

from bot.announcing.formats import name_scene
from bot.announcing.live import draws_live
from bot.features import ids
from bot.features.play.views import rolls
from bot.ui.post import Button, LiveMessage, News, Post
from bot.ui.text import MENTIONS, bold, cut, lines, mentions, plain, quote, size
from engine.actions import pending
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd, Entrant

_NAMES = 250
"""The most characters in one list of names, so that a crowd of any size fits in one message."""


@draws_live
def draw_crowd(campaign: Campaign, item: int) -> LiveMessage | None:
    if not (crowd := by_id(campaign.crowds, item)):
        return None
    verdict = _describe_verdict(campaign, crowd)
    awaited, roll = pending.list_awaited(campaign, crowd), by_id(campaign.rolls, crowd.id)
    stakes = f": {quote(cut(crowd.stakes, _NAMES))}" if crowd.stakes else ""
    drawn = LiveMessage(
        lines(rolls.format_result(roll) if roll else "", *_list_standings(campaign, crowd)),
        _describe_next_move(campaign, crowd, awaited),
        pings=awaited[:MENTIONS],
        heading=f"{name_crowd(campaign, crowd, '**')}{stakes}",
        asks="win" if crowd.to_stress else "roll",
        result="" if awaited else verdict,
        verdict=(crowd.winner.lead if crowd.winner else "tie") if verdict else None,
        asker=campaign.lead((crowd.winner or crowd.entrants[0]).lead).player if crowd.entrants else None,
    )
    buttons = _list_buttons(campaign, crowd, rolls.list_buttons(campaign, roll) if roll else [])
    return rolls.add_buttons(drawn, campaign, crowd.id, buttons)


def name_crowd(
    campaign: Campaign, crowd: Crowd, marks: str = "", escaped: Callable[[str], str] = plain
) -> str:
    """Names a crowd, as in "Showdown between Mara and Theo". `marks` is markdown for its first word."""
    who = _join_names(campaign, crowd.leads, escaped)
    if not crowd.is_test:
        return f"{marks}Showdown{marks} between {who}"
    against = "" if by_id(campaign.rolls, crowd.id) else f" against {crowd.to_beat}"
    return f"{marks}Test{marks} for {who}{against}"


def render_giving_in(outcome: Outcome[tuple[Lead, Crowd]]) -> News:
    lead, crowd = outcome.report
    said = f"{bold(lead.name)} {'is excused from the Test' if crowd.is_test else 'gives in'}."
    return News(Post(said), about=lead.id, item=crowd.id)


def render_sparing(outcome: Outcome[Crowd]) -> News:
    campaign, crowd = outcome.campaign, outcome.report
    winner, spared = _join_names(campaign, crowd.awaited), _join_names(campaign, crowd.to_stress)
    return News(Post(f"**{winner}** spares {spared}."), item=crowd.id)


def render_called_off(outcome: Outcome[Crowd]) -> News:
    what = "Test" if outcome.report.is_test else "Showdown"
    return News(Post(f"The GM calls off the rest of the {what}."), item=outcome.report.id)


def _list_standings(campaign: Campaign, crowd: Crowd) -> list[str]:
    """Lists the results so far: who passed and failed a Test, or a Showdown's totals and winner."""
    rolled = [each for each in crowd.entrants if each.total is not None]
    rolled.sort(key=lambda each: -(each.total or 0))

    def format_total(each: Entrant, verb: str) -> str:
        note = "" if each.against in (None, crowd.to_beat) else f" (their own target was {each.against})"
        note = note or " (a tie)" * (crowd.is_test and each.total == crowd.to_beat)
        return f"{_name(campaign, each.lead)} {verb} {each.total}{note}"

    def list_totals(verb: str, again: str, entrants: list[Entrant]) -> str:
        totals = [format_total(each, again if at else verb) for at, each in enumerate(entrants)]
        return f"{names.join(_keep_what_fits(totals))}." if totals else ""

    if crowd.is_test:
        passed = list_totals("passes with", "with", [each for each in rolled if not each.failed])
        return [passed, list_totals("fails with", "with", [each for each in rolled if each.failed])]
    return [list_totals("rolls", "gets", rolled), "" if crowd.awaited else _describe_verdict(campaign, crowd)]


def _describe_verdict(campaign: Campaign, crowd: Crowd) -> str:
    if crowd.winner:
        return f"**{_name(campaign, crowd.winner.lead)} wins** the Showdown."
    return f"{_join_names(campaign, crowd.tied)} tie, so nobody takes Stress." if crowd.tied else ""


def _describe_next_move(campaign: Campaign, crowd: Crowd, awaited: tuple[str, ...]) -> str:
    if not awaited:
        return ""
    who = _join_names(campaign, crowd.awaited)
    if crowd.to_stress:
        move = f"{who} wins, and may inflict Stress on {_join_names(campaign, crowd.to_stress)}."
    else:
        task = f"beat {crowd.to_beat}" if crowd.is_test else "roll once, or give in for free"
        move = f"{'each of you' if len(awaited) == len(crowd.to_roll) > 1 else who} must {task}."
    return f"{mentions(awaited, campaign.away)}: {move}"


def _list_buttons(campaign: Campaign, crowd: Crowd, on_troubles_roll: list[Button]) -> list[Button]:
    at = campaign.id, crowd.id
    if crowd.to_stress:
        inflict = Button("Inflict Stress", ids.StressInCrowd(*at), "primary")
        return [inflict, Button("Spare them", ids.SpareTheRest(*at))]
    if not crowd.to_roll:
        return on_troubles_roll
    return [
        Button("Roll", ids.RollInCrowd(*at), "primary"),
        *([] if crowd.is_test else [Button("Give in", ids.GiveInToCrowd(*at))]),
        Button("Aid", ids.HandMove(campaign.id, 0, "aid")),
        *on_troubles_roll,
        Button("Call off", ids.CallOffCrowd(*at)),
    ]


def _name(campaign: Campaign, lead: int) -> str:
    return plain(campaign.lead(lead).name)


def _join_names(campaign: Campaign, leads: Iterable[int], escaped: Callable[[str], str] = plain) -> str:
    return names.join(_keep_what_fits([escaped(campaign.lead(each).name) for each in leads]))


def _keep_what_fits(listed: list[str]) -> list[str]:
    """Keeps the names that fit in `_NAMES` characters, at least one, and counts the rest as "3 more"."""
    kept = max(1, sum(used <= _NAMES for used in accumulate(size(each) + 2 for each in listed)))
    return [*listed[:kept], f"{len(listed) - kept} more"] if listed[kept:] else listed


def render_unanswered_test(campaign: Campaign, test: Contest | Crowd) -> Post:
    missed = f"your Test in {name_scene(campaign, test.venue)}, which needs an open roll in that scene"
    if isinstance(test, Crowd) and not test.is_test:
        missed = "the Showdown"
    return Post(f"That roll did not count for {missed}. Tap **Roll** on its message.", private=True)
