"""Drives, Stress and Special Effects: what fills and spends the Growth Pool."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from bot.features.growth.views.advancing import name_statements, name_trait
from bot.ui.dice import format_by_source
from bot.ui.post import News, Post
from bot.ui.text import bold, lines, plain, quote, small
from engine.actions.growth.drives import DriveChanged, EffectBought
from engine.actions.outcome import Outcome
from engine.actions.play.stress import StressRelieved, StressTaken
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.traits import Kind
from engine.smallville.contests import Contestant
from engine.smallville.drives import CHALLENGE_DICE


def render_challenge(outcome: Outcome[DriveChanged]) -> News:
    lead, drive = outcome.report.lead, outcome.report.drive
    text = f"{bold(lead.name)} challenges {name_trait(drive)}, for {CHALLENGE_DICE}{drive.die} on this roll."
    return News(Post(text), about=lead.id)


def render_resolved_drive(outcome: Outcome[DriveChanged]) -> News:
    lead, drive = outcome.report.lead, outcome.report.drive
    now, was = lead.trait(drive.name), outcome.before.lead(lead.id)
    raised = [one for one in lead.of_kind(Kind.VALUE) if one != now and one not in was.traits]
    gain = names.join([f"{plain(one.name)} rises to {one.rated}" for one in raised])
    name, about = plain(drive.name), name_statements([drive])
    if drive.kind is Kind.RELATIONSHIP:
        name, gain = "The Relationship", f"they earn a Growth {drive.die}"
    text = f"stands by {about}. {name} drops to {now.rated} for good{gain and f', and in exchange {gain}'}."
    if now.text != drive.text:
        text = f"rewrites {about}: {quote(now.text)} {name} is back to {now.rated}."
    left = lead.challenged
    tail = f"{plain(lead.name)} still has to rewrite or keep {name_statements(left)}." if left else ""
    covers = (f"text {drive.name}", "growth", *(f"rating {one.name}" for one in (drive, *raised)))
    return News(Post(f"{bold(lead.name)} {text}"), tail, lead.id, covers=covers)


def render_stress_taken(outcome: Outcome[StressTaken]) -> News:
    report = outcome.report
    lead, stress = report.lead, report.stress
    said = f"{bold(lead.name)} takes {report.die} {plain(stress.name)} Stress"
    if stress.out:
        said += f" on top of a {stress.die}, and is **Stressed Out** until someone relieves it"
    elif stress.die > report.die:
        said += f" on top of what they had, which steps it up to {stress.die}"
    said += ". They drop out of any other Contest or Test." if report.left else "."
    faces = report.reroll or ()
    highest = sorted(range(len(faces)), key=lambda at: (faces[at].value, faces[at].sides == report.die))[-1:]
    dice = " · ".join(words for _, words in format_by_source(faces, highest))
    why = dice and f"The Stress was rolled with {dice}"
    if report.reroll == ():
        why = "No die was left to reroll for Stress"
    passed = describe_points_passed(outcome.campaign, report.sides)
    sizing = why and f"{why}. {'The highest roll was on' if dice else 'So it is'} a {report.die}."
    news = News(Post(said), about=lead.id, covers=(f"stress {stress.name}",))
    return replace(news, small_print=lines(small(why), small(passed)), working=lines(said, sizing, passed))


def describe_points_passed(campaign: Campaign, sides: Sequence[Contestant]) -> str:
    """Says who gets the Plot Points that were spent in a Contest that has ended."""
    passed, shares = "", []
    for giver, taker in permutations(sides, 2):
        spender, gainer = by_id(campaign.leads, giver.lead), by_id(campaign.leads, taker.lead)
        if giver.spent and gainer and not gainer.feature:
            points = "the Plot Point" if giver.spent == 1 else f"the {giver.spent} Plot Points"
            who = plain(spender.name) if spender else "the GM"
            passed = f"{plain(gainer.name)} gets {points} that {who} spent."
            shares.append(f"{plain(gainer.name)} gets {giver.spent}")
    return f"They swap the Plot Points they spent: {' and '.join(shares)}." if shares[1:] else passed


def render_relief(outcome: Outcome[StressRelieved]) -> News:
    lead, stress, by = outcome.report.lead, outcome.report.stress, outcome.report.by
    left, whose = lead.stress_of(stress.name), f"{bold(lead.name)}'s {plain(stress.name)} Stress"
    text = f"{plain(by)} relieves {whose}" if by else f"{whose} is relieved"
    if left:
        text = f"{plain(by)} eases {whose} to {left.die}" if by else f"{whose} eases to {left.die}"
    gain = f", which earns {plain(lead.name) if by else 'them'} a Growth {stress.die}."
    if not outcome.report.fed_growth:
        gain = ". It has already earned them a Growth die this scene."
    return News(Post(text + gain), about=lead.id, covers=(f"stress {stress.name}", "growth"))


def render_effect_bought(outcome: Outcome[EffectBought]) -> News:
    report = outcome.report
    many = f"That makes {len(report.trait.effects)} Special Effects on one Trait: unusual, but allowed."
    effect = f"a Special Effect for {plain(report.trait.name)}: *{plain(report.trait.effects[-1])}*"
    text = f"{bold(report.lead.name)} spends a Growth {report.die} on {effect}"
    covers = ("growth", "gains Special Effect")
    return News(Post(text), many if report.unusually_many else "", report.lead.id, covers=covers)
