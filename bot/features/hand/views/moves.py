"""Which moves a hand offers now: a few as buttons, and the rest in its menu."""

from dataclasses import dataclass

from bot.ui.post import Style
from engine.actions import access
from engine.actions.access import Actor
from engine.actions.growth import tag_scenes
from engine.actions.play.paying import pays_from_pool
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.traits import HOLDS_EFFECTS, LUCK, Kind


@dataclass(frozen=True, slots=True)
class Offered:
    """A move as the /play panel offers it.

    `hint` is its description in the menu, and `answers` are carried by its button.
    """

    label: str
    move: str
    hint: str = ""
    style: Style = "secondary"
    answers: tuple[str, ...] = ()


NARRATE = Offered("Narrate", "narrate", "Tell what happens")
NOTES = Offered("Notes", "notes", "Private notes, for GMs only")


def list_lead_buttons(campaign: Campaign, lead: Lead) -> list[list[Offered]]:
    """Lists the moves that get buttons on a character's panel now, in a row for each game played."""
    settings, rows = campaign.settings, []
    if settings.smallville:
        due = campaign.episode.ended and not (lead.feature or tag_scenes.is_done(settings, lead))
        first = Offered("Roll", "roll", style="primary")
        rows.append([first, Offered("Contest", "contest"), Offered("Aid", "aid"), Offered("Use…", "use")])
        if due or (lead.scene.id is not None and not tag_scenes.is_done(settings, lead)):
            rows[0] = [Offered("Tag Scene", "tagscene", style="success"), first]
    if settings.signature and (lead.of_kind(Kind.SIGNATURE) or not settings.smallville):
        action = Offered("Action", "action", style="secondary" if settings.smallville else "primary")
        turning = [] if settings.smallville else [Offered("Complication", "complication")]
        able = [action, *_offer_luck(lead), _offer_bonus(campaign, lead), *turning]
        rows.append(able if lead.of_kind(Kind.SIGNATURE) else [Offered("Edit", "edit", style="primary")])
    rows[0].append(Offered("Say", "say"))
    return rows


def list_gm_buttons(campaign: Campaign, actor: Actor) -> list[Offered]:
    """Lists the moves that get buttons on a GM's panel now."""
    settings, episode = campaign.settings, campaign.episode
    onward = Offered("Next episode", "start") if episode.ended else Offered("End episode", "end")
    scene = Offered("Next scene", "scene", answers=(str(campaign.scene_at(actor.venue_in(campaign)).number),))
    if not settings.smallville:
        return [Offered("Give a point", "give"), _offer_pool(campaign), scene, onward]
    return [Offered("Test", "test"), Offered("Give a point", "give"), scene, onward]


def list_other_moves(campaign: Campaign, actor: Actor, lead: Lead | None) -> list[Offered]:
    """Lists every move that the member could make, in the order of the menu. Some have a button instead."""
    smallville = campaign.settings.smallville
    stressed = smallville and any(each.stress for each in campaign.active)
    return [
        *([Offered("Relieve Stress", "relieve", "A friend's, or your own with help")] if stressed else []),
        *(_list_lead_moves(campaign, lead) if lead else ()),
        *(_list_gm_moves(campaign, actor) if access.is_gm(campaign, actor) else ()),
        Offered("The table", "table", "Everyone at a glance, and what waits"),
        Offered("Undo", "undo", "Names your latest change, and asks"),
    ]


def _list_lead_moves(campaign: Campaign, lead: Lead) -> list[Offered]:
    settings, moves = campaign.settings, [Offered("Sheet", "sheet"), Offered("Roll", "roll", "Plain dice")]
    moves.append(Offered("Edit", "edit", "Add, change or remove a Trait"))
    if settings.smallville:
        moves += [
            Offered("Contest", "contest"),
            Offered("Aid", "aid"),
            Offered("Use…", "use", "A trigger, a Special Effect or a Useful Detail"),
            Offered("Spend or pay a Plot Point", "pay", "For anything that has no button of its own"),
            Offered("Take Stress", "stress", "When the story calls for it, without a roll"),
        ]
        if lead.growth and lead.of_kind(*HOLDS_EFFECTS):
            moves.append(Offered("Buy a Special Effect", "effect", "For your smallest Growth die"))
        if not lead.feature:
            moves.append(Offered("Tag Scene", "tagscene", "Settle your Drives, and try to advance"))
    if settings.signature:
        moves += [_offer_bonus(campaign, lead), Offered("Complication", "complication", "Turn a Trait")]
    return moves


def _list_gm_moves(campaign: Campaign, actor: Actor) -> list[Offered]:
    settings, moves = campaign.settings, [Offered("New Feature", "feature", "An opponent, from a few Traits")]
    if settings.smallville:
        moves += [
            Offered("Trouble", "trouble", "Roll it, or add or remove a die"),
            Offered("Shut down a Trait", "shutdown", "An Ability or Gear, or bring one back"),
        ]
    if settings.signature:
        hint = "Change how they work" if settings.hearts else "Turn them on: for heroes, with +1 for villains"
        moves += [_offer_pool(campaign), Offered("Heart Points", "hearts", hint)]
    if settings.hearts:
        moves.append(Offered("Heroic or not", "standing", "Freezes or frees a hero's Heart Points"))
    if actor.venue_in(campaign).aside:
        moves.append(Offered("Share with the table", "share", "Puts an aside into the story for all to read"))
    return [*moves, NARRATE, NOTES, Offered("Recap", "recap", "The story of the episode so far")]


def _offer_luck(lead: Lead) -> list[Offered]:
    return [Offered("Luck", "luck")] if any(trait.mark in LUCK for trait in lead.traits) else []


def _offer_bonus(campaign: Campaign, lead: Lead) -> Offered:
    return Offered("Draw" if pays_from_pool(campaign, lead) else "Spend", "draw", "Points, for a bonus")


def _offer_pool(campaign: Campaign) -> Offered:
    if campaign.pool_open:
        return Offered("Close the Wild Pool", "closepool", "Shares out what is left")
    return Offered("Open the Wild Pool", "openpool", "Pools every Lead's points")
