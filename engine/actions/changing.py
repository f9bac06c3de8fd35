"""What surrounds every change: its rule runs in a scene and without secrets, and then its effects follow."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from engine.actions.map.sketching import keep_arrows_pointed
from engine.actions.outcome import Outcome, R
from engine.actions.play import scenes
from engine.actions.sheets.leads import keep_colours
from engine.actions.signature.requests import renew_deadlines
from engine.actions.story.events import record_story
from engine.actions.story.speeches import settle_cues
from engine.actions.visibility import asides, screen
from engine.actions.visibility.audience import Readers
from engine.actions.visibility.witnessing import record_outcome_room
from engine.campaign.state import Campaign


def apply_rule(
    rule: Callable[[Campaign], Outcome[R]], campaign: Campaign, actor: str | None, where: Readers
) -> Outcome[R]:
    """Runs a rule in its actor's scene, on what they may see of the campaign."""
    outcome = screen.run_without_secrets(rule, scenes.enter_scene(campaign, where), actor, where)
    if campaign.episode.id == outcome.campaign.episode.id:
        asides.require_all_present(campaign, outcome.campaign, where)
    return outcome


def settle(
    before: Campaign,
    outcome: Outcome[R],
    actor: str | None,
    where: Readers,
    now: datetime,
    *,
    restoring: bool,
) -> Outcome[R]:
    """Applies what follows from every change, after its own rule has run.

    It renews vote deadlines, stops the map's arrows and the Leads' colours from shifting, and marks the scene
    as played. It also records the change's aside and story lines. Set `restoring` for an undo or a redo.
    """
    after = renew_deadlines(before, outcome.campaign, now)
    if not restoring:
        after = asides.share_older_play(keep_arrows_pointed(before, after), where)
        if actor and scenes.is_play(before, outcome):
            after = scenes.mark_played(after, where)[0]
        after = scenes.leave_scene(before, after, where)
    outcome = replace(outcome, campaign=keep_colours(before, after), before=before)
    outcome = record_outcome_room(before, outcome, where, restoring=restoring)
    if restoring:
        return outcome
    venue = where.venue_in(after)
    return settle_cues(before, record_story(before, outcome, venue, now), actor, venue)
