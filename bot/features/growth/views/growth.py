"""Drives, Stress and Special Effects: what fills and spends the Growth Pool."""

from bot.ui.dice import format_inline
from bot.ui.post import News, Post
from bot.ui.text import bold, format_count, lines, plain
from engine.actions.growth.drives import DriveChanged
from engine.actions.growth.growth_pool import EffectBought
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
    name = plain(drive.name)
    kept = lead.trait(drive.name).text == drive.text
    text = f"leaves {name} at {drive.rated}, with its statement as it was" if kept else f"rewrites {name}"
    left = plain(names.join([each.name for each in lead.challenged]))
    return News(Post(f"{bold(lead.name)} {text}."), left and f"Still to resolve: {left}.", about=lead.id)


def render_stress_taken(outcome: Outcome[StressTaken]) -> News:
    report = outcome.report
    lead, stress = report.lead, report.stress
    left = format_count(len(report.left), "open Contest or Test", "open Contests and Tests")
    text = lines(
        f"{bold(lead.name)} takes {report.die} {plain(stress.name)} Stress.",
        f"Rerolled: {format_inline(report.reroll)}. The highest is on a {report.die}."
        if report.reroll
        else "",
        "No die was left to reroll, so it is a d4." if report.reroll == () else "",
        "They had that much already, so theirs steps up." if stress.die > report.die else "",
        "That is past d12: they are **Stressed Out** until relieved." if stress.out else "",
        f"They drop out of {left}." if report.left else "",
        describe_points_passed(report.passed),
    )
    return News(Post(text), about=lead.id)


def describe_points_passed(points: int) -> str:
    return "The Plot Points that each side spent in the Contest go to the other." if points else ""


def render_relief(outcome: Outcome[StressRelieved]) -> News:
    lead, stress, by = outcome.report.lead, outcome.report.stress, outcome.report.by
    helper = f" by {plain(by)}" if by else ""
    text = f"{bold(lead.name)}'s {plain(stress.name)} Stress is relieved{helper}."
    return News(Post(f"{text} Its {stress.die} goes into the Growth Pool."), about=lead.id)


def render_effect_bought(outcome: Outcome[EffectBought]) -> News:
    report = outcome.report
    many = f"That makes {len(report.trait.effects)}. More than three on one Trait is unusual, but allowed."
    text = f"{bold(report.lead.name)} spends a Growth {report.die} on a Special Effect."
    return News(Post(text), many if report.unusually_many else "", about=report.lead.id)
