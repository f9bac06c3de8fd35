"""Random play from outside an aside: a refusal is the same whether or not anything waits in there."""

from collections import Counter
from dataclasses import replace
from itertools import cycle
from random import Random

from engine.actions.campaign import settings
from engine.actions.changing import apply_rule, settle
from engine.actions.growth import advancing, tag_scenes
from engine.actions.season import episodes
from engine.actions.sheets import leads
from engine.actions.signature import requests
from engine.actions.visibility.audience import Readers, Viewer, filter_campaign
from engine.campaign.scene import Offer
from engine.campaign.state import Scene
from engine.core.refusal import Refusal
from engine.core.rooms import Privacy, Room, Venue
from tests.engine import random_play
from tests.engine.stage import GM, NOW
from tests.engine.test_random_play import cast, play

ASIDE = Venue(900, aside=Room(900, Privacy.PRIVATE))
GAMES, STEPS, PROBES = 22, 120, 6
ABOUT_WHAT_WAITS = [
    *[leads.edit_lead] * 3,
    requests.complicate,
    advancing.attempt_advance,
    advancing.step_back,
    tag_scenes.finish,
    episodes.start_episode,
]
# Going ahead would strand or overwrite what waits. These refusals say nothing of who or what that is.
NEUTRAL = {
    advancing.attempt_advance: "I cannot roll for that here just now.",
    episodes.start_episode: "Something is still waiting in a private scene.",
    settings.change: "Before you change games, finish what is still waiting.",
    settings.change_keeping_all: "Before you change games, finish what is still waiting.",
}


def move_aside(campaign):
    """Moves every item, and all aid, to an aside that nobody can see."""
    campaign = campaign.with_scene(replace(campaign.scene, latest_rolls=()))
    for item in campaign.items:
        if not isinstance(item, Offer):
            campaign = campaign.with_item(replace(item, venue=ASIDE))

    def move(lead):
        scene = replace(lead.scene, offer=lead.scene.offer and replace(lead.scene.offer, venue=ASIDE))
        return replace(lead, scene=scene, aid=tuple(replace(face, venue=ASIDE) for face in lead.aid))

    scene = Scene(id=campaign.next_id, venue=ASIDE, absent=tuple(each.id for each in random_play.PEOPLE))
    return replace(campaign.take_id()[0], leads=tuple(map(move, campaign.leads))).with_scene(scene)


def make_outsider(member):
    return Viewer(member, sees=lambda _room: False)


def find_refusal(carry_out, campaign, actor):
    where = Readers(make_outsider(actor.id), make_outsider(None), Room(1, Privacy.OPEN))
    try:
        outcome = apply_rule(
            lambda on: carry_out(on, replace(actor, readers=where)), campaign, actor.id, where
        )
        settle(campaign, outcome, actor.id, where, NOW, restoring=False)
    except Refusal as refusal:
        return str(refusal)
    return ""


def test_no_refusal_tells_an_outsider_what_waits_in_an_aside():
    compared = Counter()
    for rng, theme in zip(map(Random, range(GAMES)), cycle(random_play.THEMES)):
        campaign = cast(rng)
        for _ in range(STEPS):
            step = play(rng, campaign, theme)
            campaign = step.after if step else campaign
            if not (step and campaign.waiting_items):
                continue
            whole = move_aside(campaign)
            seen = filter_campaign(whole, make_outsider(GM.id))
            for probing in (theme, ABOUT_WHAT_WAITS) * (PROBES // 2):
                action, actor, carry_out = random_play.attempt(rng, seen, probing)
                # The player of one side knows of a conflict, even if they have since been shut out.
                sides = {whole.lead(lead).player for each in whole.conflicts for lead in each.leads}
                if actor is None or actor.id in sides:
                    continue
                dice = rng.getstate()
                expected = find_refusal(carry_out, seen, actor)
                rng.setstate(dice)
                refusal = find_refusal(carry_out, whole, actor)
                if not (action in NEUTRAL and refusal.startswith(NEUTRAL[action])):
                    assert refusal == expected, action
                compared.update(type(each) for each in whole.waiting_items)
    assert len(compared) == 5, "Requests, Contests, crowds, clashes and offers have all been hidden."
