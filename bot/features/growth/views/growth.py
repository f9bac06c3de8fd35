"""Drives, Stress and Special Effects: what fills and spends the Growth Pool."""

from collections.abc import Sequence
from itertools import permutations

from bot.ui.dice import format_by_source
from bot.ui.post import News, Post
from bot.ui.text import SMALL, bold, lines, plain, remark, small
from engine.actions.growth.drives import DriveChanged, EffectBought
from engine.actions.outcome import Outcome
from engine.actions.play.stress import StressRelieved, StressTaken
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.smallville.contests import Contestant
from engine.smallville.drives import CHALLENGE_DICE


def render_challenge(outcome: Outcome[DriveChanged]) -> News:
    lead, drive = outcome.report.lead, outcome.report.drive
    text = f"{bold(lead.name)} challenges {plain(drive.name)}. Roll {CHALLENGE_DICE}{drive.die} for it."
    return News(Post(text), about=lead.id)


def render_resolved_drive(outcome: Outcome[DriveChanged]) -> News:
    lead, drive = outcome.report.lead, outcome.report.drive
    name, now = plain(drive.name), lead.trait(drive.name)
    text = f"stands by their statement about {name}. It drops to {now.rated} for good."
    if now.text != drive.text:
        text = f"rewrites {name}, restoring it to {now.rated}: *{plain(now.text)}*"
    left = plain(names.join([each.name for each in lead.challenged]))
    tail = left and f"{plain(lead.name)} still has to rewrite or keep {left}."
    covers = (f"rating {drive.name}", f"text {drive.name}")
    return News(Post(f"{bold(lead.name)} {text}"), tail, lead.id, covers=covers)


def render_stress_taken(outcome: Outcome[StressTaken]) -> News:
    report = outcome.report
    lead, stress = report.lead, report.stress
    said = f"{bold(lead.name)} takes {report.die} {plain(stress.name)} Stress"
    if stress.out:
        said += f", but was already at {stress.die}. {plain(lead.name)} is **Stressed Out** until relieved"
    elif stress.die > report.die:
        said += f". They were {plain(stress.name)} already, so it steps up to {stress.die}"
    said += ". They drop out of any other Contest or Test." if report.left else "."
    faces = report.reroll or ()
    highest = sorted(range(len(faces)), key=lambda at: (faces[at].value, faces[at].sides == report.die))[-1:]
    dice = " · ".join(words for _, words in format_by_source(faces, highest))
    why = dice and f"Stress roll: {dice}"
    if report.reroll == ():
        why = "No die was left to reroll for Stress"
    passed = describe_points_passed(outcome.campaign, report.sides)
    sizing = why and f"{why}. {'The die that rolled highest is' if dice else 'So it is'} a {report.die}."
    working = lines(said, sizing, passed.removeprefix(SMALL))
    post = Post(lines(said, small(why), passed))
    return News(post, about=lead.id, covers=(f"stress {stress.name}",), working=working)


def describe_points_passed(campaign: Campaign, sides: Sequence[Contestant]) -> str:
    """Says who gets the Plot Points that were spent in a Contest that has ended."""
    passed = []
    for giver, taker in permutations(sides, 2):
        spender, gainer = by_id(campaign.leads, giver.lead), by_id(campaign.leads, taker.lead)
        if giver.spent and gainer and not gainer.feature:
            points = "the Plot Point" if giver.spent == 1 else f"the {giver.spent} Plot Points"
            who = plain(spender.name) if spender else "the GM"
            passed.append(f"{plain(gainer.name)} gets {points} that {who} spent")
    return remark(*passed)


def render_relief(outcome: Outcome[StressRelieved]) -> News:
    lead, stress, by = outcome.report.lead, outcome.report.stress, outcome.report.by
    left, whose = lead.stress_of(stress.name), f"{bold(lead.name)}'s {plain(stress.name)} Stress"
    down = f", down to {left.die}" if left else ""
    text = f"{plain(by)} relieves {whose}{down}." if by else f"{whose} is relieved{down}."
    covers = (f"stress {stress.name}", "growth")
    gain = f"{plain(lead.name)} adds a {stress.die} to the Growth Pool."
    if not outcome.report.fed_growth:
        gain = "No Growth die this time: that Stress already gave one this scene."
    return News(Post(f"{text} {gain}"), about=lead.id, covers=covers)


def render_effect_bought(outcome: Outcome[EffectBought]) -> News:
    report = outcome.report
    many = f"That makes {len(report.trait.effects)} Special Effects on one Trait: unusual, but allowed."
    effect = f"a Special Effect for {plain(report.trait.name)}: *{plain(report.trait.effects[-1])}*"
    text = f"{bold(report.lead.name)} spends a Growth {report.die} on {effect}"
    covers = ("growth", "gains Special Effect")
    return News(Post(text), many if report.unusually_many else "", report.lead.id, covers=covers)
