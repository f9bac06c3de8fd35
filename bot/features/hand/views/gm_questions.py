"""What the hand asks before a GM's move."""

from bot.announcing.formats import format_pool
from bot.features.hand.views.questions import EVERYONE, SEVERAL, add_context, list_able_leads, offer_leads
from bot.features.season.views.episodes import describe_tag_scene_progress, format_episode_title
from bot.features.table.views.pending import describe_waits
from bot.ui.controls import Control
from bot.ui.post import Option, Post
from bot.ui.questions import FollowUp, ask_to_confirm
from bot.ui.text import PAGE, bullets, cut, format_count, lines, plain
from engine.actions.growth import tag_scenes
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS
from engine.signature.points import HeartPoints, Side
from engine.smallville import trouble

PLOT_POINT = -1
_NUMBERS = range(2, 21)


def ask_whom_to_test(campaign: Campaign) -> FollowUp:
    able = offer_leads(list_able_leads(campaign, None))
    everyone = [Option("Everyone", str(EVERYONE), "All the Leads")] if campaign.cast[1:] else []
    several = [Option("Several…", str(SEVERAL))] if able[2:] else []
    return FollowUp(
        "Who is tested?",
        [*everyone, *able, *several],
        "There is nobody to test yet. /lead create makes a Lead.",
    )


def ask_opposition(campaign: Campaign) -> FollowUp:
    options = [Option(trouble.NAME, "0", f"Rolls {format_pool(campaign.trouble)}")]
    options += [Option(f"Trouble and a {die}", str(-die)) for die in Die]
    return FollowUp("What is the Test against?", [*options, *(Option(str(n), str(n)) for n in _NUMBERS)])


def ask_about_trouble(campaign: Campaign) -> FollowUp:
    options = [Option("Roll Trouble", "0", "Sets a number to beat")]
    options += [Option(f"Add a {die}", str(die.value)) for die in Die]
    options += [Option(f"Remove a {die}", str(-die)) for die in sorted(set(campaign.trouble))]
    return add_context(f"Trouble: {format_pool(campaign.trouble)}.", "What do you do with it?", options)


def ask_whom_to_give(campaign: Campaign) -> FollowUp:
    return FollowUp(
        "Who gets a point?", offer_leads(campaign.cast), "There is no Lead yet to give a point to."
    )


def ask_which_point(campaign: Campaign, lead: Lead) -> FollowUp:
    """Asks which kind of point to give.

    The answer is `PLOT_POINT`, or an index into the Lead's currencies.
    """
    settings = campaign.settings
    currencies = settings.currencies(lead.side) if settings.signature else ()
    options = [Option("1 Plot Point", str(PLOT_POINT))] if settings.smallville else []
    options += [Option(each.amount(1), str(at)) for at, each in enumerate(currencies)]
    return FollowUp(f"What does {lead.name} get?", options)


def ask_what_to_shut_down(campaign: Campaign) -> FollowUp:
    """Asks for a Trait to shut down or bring back. The answer is "lead id.trait id.1 to bring it back"."""
    options = [
        Option(
            f"{lead.name}: {trait.name}",
            f"{lead.id}.{trait.id}.{int(trait.out_of_action)}",
            "Shut down now: this brings it back" if trait.out_of_action else None,
        )
        for lead in campaign.active
        for trait in lead.of_kind(*HOLDS_EFFECTS)
    ]
    return FollowUp("Which Trait is shut down?", options, "Nobody has an Ability or Gear.")


def ask_about_heart_points(campaign: Campaign) -> FollowUp:
    """Asks how Heart Points are to work. The answer is an index into `HeartPoints`."""
    labels = {
        HeartPoints.OFF: "No Heart Points",
        HeartPoints.EXTRA: "As well as Wild Points",
        HeartPoints.INSTEAD: "Instead of Wild Points",
    }
    others = ((at, each) for at, each in enumerate(HeartPoints) if each is not campaign.settings.heart_points)
    context = (
        "Heroes spend Heart Points only while they act selflessly. Villains get +1 to their Signature Trait."
    )
    return add_context(context, "Do heroes get them?", [Option(labels[each], str(at)) for at, each in others])


def ask_whose_standing(campaign: Campaign) -> FollowUp:
    """Asks which hero becomes, or stops being, heroic. The answer is their id, a dot, and 1 for heroic."""
    options = [
        Option(
            f"{lead.name} is {'no longer heroic' if lead.heroic else 'heroic again'}",
            f"{lead.id}.{int(not lead.heroic)}",
        )
        for lead in campaign.cast
        if lead.side is Side.HERO
    ]
    return FollowUp("Whose standing changes?", options, "There is no hero in this campaign.")


def ask_to_close_pool(campaign: Campaign, confirm: Control) -> Post:
    draws = sum(each.complication is None for each in campaign.requests)
    ending = f" That ends {format_count(draws, 'open draw')}." if draws else ""
    return ask_to_confirm(f"Close the Wild Pool, and share out what is left?{ending}", confirm)


def ask_about_loose_ends(campaign: Campaign, confirm: Control) -> Post | None:
    """Lists what a new episode would cut short, and asks to confirm. None if nothing is open."""
    waits, settings = describe_waits(campaign), campaign.settings
    ending = [waits[each.id] for each in campaign.conflicts if each.id in waits]
    ending += [
        f"{plain(lead.name)}'s Tag Scene: still {describe_tag_scene_progress(campaign, lead)}"
        for lead in (campaign.cast if settings.smallville else ())
        if not tag_scenes.is_done(settings, lead)
    ]
    votes = [waits[each.id] for each in campaign.requests]
    if not (ending or votes):
        return None
    listed = lines(
        "The next episode would end these:" if ending else "",
        *bullets(ending),
        "These would stay open:" if votes else "",
        *bullets(votes),
    )
    return ask_to_confirm(
        lines(cut(listed, PAGE - 200), f"Leave {format_episode_title(campaign)} anyway?"), confirm
    )
