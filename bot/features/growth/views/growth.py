"""Drives, Stress and Special Effects: what fills and spends the Growth Pool."""

from bot.ui.dice import format_by_source
from bot.ui.post import News, Post
from bot.ui.text import SMALL, attach, bold, format_count, lines, plain, small
from engine.actions.growth.drives import DriveChanged, EffectBought
from engine.actions.outcome import Outcome
from engine.actions.play.stress import StressRelieved, StressTaken
from engine.core import names
from engine.smallville.drives import CHALLENGE_DICE


def render_challenge(outcome: Outcome[DriveChanged]) -> News:
    lead, drive = outcome.report.lead, outcome.report.drive
    text = f"{bold(lead.name)} challenges {plain(drive.name)}: roll {CHALLENGE_DICE}{drive.die} for it."
    return News(Post(text), about=lead.id)


def render_resolved_drive(outcome: Outcome[DriveChanged]) -> News:
    lead, drive = outcome.report.lead, outcome.report.drive
    name, now = plain(drive.name), lead.trait(drive.name)
    text = f"keeps the statement about {name}, so its die stays at {now.rated}."
    if now.text != drive.text:
        text = f"rewrites {name}, back at {now.rated}: *{plain(now.text)}*"
    left = plain(names.join([each.name for each in lead.challenged]))
    covers = (f"rating {drive.name}", f"text {drive.name}")
    return News(
        Post(f"{bold(lead.name)} {text}"), left and f"Still to resolve: {left}.", lead.id, covers=covers
    )


def render_stress_taken(outcome: Outcome[StressTaken]) -> News:
    report = outcome.report
    lead, stress = report.lead, report.stress
    said = f"{bold(lead.name)} takes {report.die} {plain(stress.name)} Stress"
    if stress.out:
        said += f", which is past {stress.die}: they are **Stressed Out** until relieved"
    elif stress.die > report.die:
        said += f", which steps theirs up to {stress.die}"
    left = format_count(len(report.left), "open Contest or Test", "open Contests and Tests")
    said += f". They drop out of {left}." if report.left else "."
    dice = " · ".join(words for _, words in format_by_source(report.reroll or ()))
    why = dice and f"Rerolled: {dice}"
    if report.reroll == ():
        why = "No die was left to reroll"
    passed = describe_points_passed(report.passed)
    working = lines(
        said,
        why and f"{why}. So it is a {report.die}{', the size of the highest' if dice else ''}.",
        passed.removeprefix(SMALL),
    )
    return News(
        Post(attach(lines(said, small(why)), passed)),
        about=lead.id,
        covers=(f"stress {stress.name}",),
        working=working,
    )


def describe_points_passed(points: int) -> str:
    return small("Each side gets the Plot Points that the other spent" if points else "")


def render_relief(outcome: Outcome[StressRelieved]) -> News:
    lead, stress, by = outcome.report.lead, outcome.report.stress, outcome.report.by
    helper, left = f" by {plain(by)}" if by else "", lead.stress_of(stress.name)
    down = f", down to {left.die}" if left else ""
    text = f"{bold(lead.name)}'s {plain(stress.name)} Stress is relieved{helper}{down}."
    covers = (f"stress {stress.name}", "growth")
    gain = f"Growth gains its {stress.die}."
    if not outcome.report.fed_growth:
        gain = "It has given its Growth die in this scene already."
    return News(Post(f"{text} {gain}"), about=lead.id, covers=covers)


def render_effect_bought(outcome: Outcome[EffectBought]) -> News:
    report = outcome.report
    many = f"That makes {len(report.trait.effects)}. More than three on one Trait is unusual, but allowed."
    effect = f"a Special Effect for {plain(report.trait.name)}: *{plain(report.trait.effects[-1])}*"
    text = f"{bold(report.lead.name)} spends a Growth {report.die} on {effect}"
    covers = ("growth", "gains Special Effect")
    return News(Post(text), many if report.unusually_many else "", report.lead.id, covers=covers)
