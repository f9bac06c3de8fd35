"""Drives, Stress and Special Effects: what fills and spends the Growth Pool."""

from bot.ui.dice import in_a_row
from bot.ui.post import News, Post
from bot.ui.text import bold, counted, lines, plain
from engine.actions.growth.drives import Driven
from engine.actions.growth.growth_pool import EffectBought
from engine.actions.outcome import Outcome
from engine.actions.play.stress import Relieved, Struck
from engine.core import names
from engine.smallville.drives import CHALLENGE_DICE


def challenged(outcome: Outcome[Driven]) -> News:
    lead, drive = outcome.report.lead, outcome.report.drive
    text = f"{bold(lead.name)} challenges {plain(drive.name)}: roll {CHALLENGE_DICE}{drive.die} for it."
    return News(Post(text), about=lead.id)


def resolved(outcome: Outcome[Driven]) -> News:
    lead, drive = outcome.report.lead, outcome.report.drive
    name = plain(drive.name)
    kept = lead.trait(drive.name).text == drive.text
    text = f"leaves {name} at {drive.rated}, with its statement as it was" if kept else f"rewrites {name}"
    left = plain(names.listed([each.name for each in lead.challenged]))
    return News(Post(f"{bold(lead.name)} {text}."), left and f"Still to resolve: {left}.", about=lead.id)


def struck(outcome: Outcome[Struck]) -> News:
    report = outcome.report
    lead, stress = report.lead, report.stress
    text = lines(
        f"{bold(lead.name)} takes {report.die} {plain(stress.name)} Stress.",
        f"Rerolled: {in_a_row(report.reroll)}. The highest is on a {report.die}." if report.reroll else "",
        "No die was left to reroll, so it is a d4." if report.reroll == () else "",
        "They had that much already, so theirs steps up." if stress.die > report.die else "",
        "That is past d12: they are **Stressed Out** until relieved." if stress.out else "",
        f"They drop out of {counted(len(report.left), 'open Contest or Test', 'open Contests and Tests')}."
        if report.left
        else "",
        points_passed(report.passed),
    )
    return News(Post(text), about=lead.id)


def points_passed(points: int) -> str:
    return "The Plot Points that each side spent in the Contest go to the other." if points else ""


def relieved(outcome: Outcome[Relieved]) -> News:
    lead, stress, by = outcome.report.lead, outcome.report.stress, outcome.report.by
    helper = f" by {plain(by)}" if by else ""
    text = f"{bold(lead.name)}'s {plain(stress.name)} Stress is relieved{helper}."
    return News(Post(f"{text} Its {stress.die} goes into the Growth Pool."), about=lead.id)


def effect_bought(outcome: Outcome[EffectBought]) -> News:
    report = outcome.report
    many = f"That makes {len(report.trait.effects)}. More than three on one Trait is unusual, but allowed."
    text = f"{bold(report.lead.name)} spends a Growth {report.die} on a Special Effect."
    return News(Post(text), many if report.unusually_many else "", about=report.lead.id)
