"""The questions that the moves in a hand ask."""

from collections.abc import Sequence
from dataclasses import replace

from bot.announcing.formats import format_pool, format_stress
from bot.features.ids import BuildAction
from bot.features.season.views.episodes import describe_tag_scene_progress, format_episode_title
from bot.features.table.views.pending import describe_waits
from bot.ui.controls import Control
from bot.ui.post import Audience, Button, Form, FormField, Menu, Option, Post
from bot.ui.questions import FollowUp, ask_to_confirm
from bot.ui.text import PAGE, bold, bullets, cut, format_count, lines, plain
from engine.actions import access
from engine.actions.access import Actor
from engine.actions.growth import tag_scenes
from engine.actions.play.paying import pays_from_pool
from engine.actions.signature import points
from engine.actions.signature.actions import ActionRequest
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS, LUCK, Kind, Trait
from engine.signature.complications import COST, can_turn
from engine.signature.points import Currency, HeartPoints, Side
from engine.signature.successes import DIFFICULTIES
from engine.smallville import trouble
from engine.smallville.stress import Stress


def ask_who_acts(leads: Sequence[Lead]) -> FollowUp:
    return FollowUp(
        "Who does it?", offer_leads(leads), "You need a character for that. Make one with /lead create."
    )


SEVERAL, EVERYONE = -1, -2
_MOST_PICKED = 8
"""How many characters can be picked at once. Their ids must fit in the next control."""


def ask_opponent(campaign: Campaign, lead: Lead) -> FollowUp:
    able = offer_leads(list_able_leads(campaign, lead))
    showdown = [Option("Several at once…", str(SEVERAL), "A Showdown: each rolls once")] if able[1:] else []
    nobody = Option(trouble.NAME, "0", "For someone who has no sheet")
    return FollowUp(f"Who is {lead.name} up against?", [*able, *showdown, nobody])


def ask_for_several(campaign: Campaign, besides: Lead | None) -> FollowUp:
    able = offer_leads(list_able_leads(campaign, besides))
    return FollowUp("Pick them all, then close the menu", able, "There is nobody to pick.", most=_MOST_PICKED)


def ask_whom_to_aid(campaign: Campaign, lead: Lead) -> FollowUp:
    return FollowUp(
        f"Who is {lead.name} helping?",
        offer_leads(list_able_leads(campaign, lead)),
        "There is nobody else to aid.",
    )


def ask_which_stress(campaign: Campaign) -> FollowUp:
    options = [
        Option(
            f"{lead.name}: {each.name} {format_stress(each)}",
            f"{lead.id}.{campaign.settings.stresses.index(each.name)}",
        )
        for lead in campaign.active
        for each in lead.stress
    ]
    return FollowUp("Whose Stress is relieved?", options, "Nobody has any Stress to relieve.")


def ask_how_much_relief(lead: Lead, stress: Stress, *, feeds_growth: bool) -> FollowUp:
    smaller = [
        Option(f"Down to {die}", str(die.value)) for die in reversed(Die) if die < stress.die or stress.out
    ]
    gain = f"will add a {stress.die} to the Growth Pool" if feeds_growth else "gets no more Growth from it"
    question = f"How much {stress.name} Stress is relieved?"
    return add_context(f"{bold(lead.name)} {gain}.", question, [Option("All of it", "0"), *smaller])


def ask_who_helped(campaign: Campaign, lead: Lead) -> FollowUp:
    others = offer_leads([each for each in campaign.active if each.id != lead.id])
    context = f"It takes someone else to relieve {bold(lead.name)}'s Stress."
    return add_context(context, "Who helped?", [*others, Option("Someone with no sheet", "0")])


def ask_whom_to_play(campaign: Campaign, actor: Actor, shown: int) -> FollowUp:
    others = offer_leads([each for each in access.list_played_by(campaign, actor) if each.id != shown])
    as_gm = [Option("The GM", "0")] if shown and access.is_gm(campaign, actor) else []
    return FollowUp("Who do you want to play?", [*as_gm, *others], "You play nobody else.")


def ask_whom_to_pay(campaign: Campaign, lead: Lead) -> FollowUp:
    others = offer_leads([each for each in campaign.active if each.id != lead.id])
    return FollowUp(f"Who gets {lead.name}'s Plot Point?", [Option("Nobody: just spend it", "0"), *others])


def ask_stress_kind(campaign: Campaign) -> FollowUp:
    kinds = campaign.settings.stresses
    return FollowUp("Which Stress?", [Option(kind, str(at)) for at, kind in enumerate(kinds)])


def ask_stress_size() -> FollowUp:
    return FollowUp("How large?", [Option(str(die), str(die.value)) for die in Die])


def ask_effect_holder(lead: Lead) -> FollowUp:
    holders = offer_traits(lead.of_kind(*HOLDS_EFFECTS))
    return FollowUp("Which Trait gains a Special Effect?", holders, f"{lead.name} has no Ability or Gear.")


def make_text_form(
    title: str, label: str, longest: int, default: str = "", *, required: bool = False
) -> Form:
    """Makes a form with one field, called "text"."""
    return Form(title, (FormField("text", label, longest, default, required=required),))


def add_context(context: str, question: str, options: Sequence[Option]) -> FollowUp:
    return FollowUp(question, options, text=f"{context} {plain(question)}")


def list_able_leads(campaign: Campaign, besides: Lead | None) -> list[Lead]:
    return [lead for lead in campaign.active if lead != besides and not lead.stressed_out]


def offer_leads(leads: Sequence[Lead]) -> list[Option]:
    return [Option(lead.name, str(lead.id), "Hidden" if lead.hidden else None) for lead in leads]


def offer_traits(traits: Sequence[Trait]) -> list[Option]:
    return [Option(f"{trait.name} {trait.rated}", str(trait.id)) for trait in traits]


# What the hand asks before a GM's move.

PLOT_POINT = -1
_NUMBERS = range(2, 21)


def ask_whom_to_test(campaign: Campaign) -> FollowUp:
    able = offer_leads(list_able_leads(campaign, None))
    everyone = [Option("Everyone", str(EVERYONE), "All the Leads")] if campaign.cast[1:] else []
    several = [Option("Several…", str(SEVERAL))] if able[2:] else []
    return FollowUp(
        "Who takes the Test?",
        [*everyone, *able, *several],
        "There is nobody to test yet. Make a Lead with /lead create.",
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
            "It is shut down. This brings it back" if trait.out_of_action else None,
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
        "Heart Points are for selfless acts. If they are in play, villains get +1 to their Signature Trait."
    )
    return add_context(
        context, "Should heroes get Heart Points?", [Option(labels[each], str(at)) for at, each in others]
    )


def ask_who_is_heroic(campaign: Campaign) -> FollowUp:
    """Asks which hero becomes, or stops being, heroic. The answer is their id, a dot, and 1 for heroic."""
    options = [
        Option(
            f"{lead.name} is {'no longer heroic' if lead.heroic else 'heroic again'}",
            f"{lead.id}.{int(not lead.heroic)}",
        )
        for lead in campaign.cast
        if lead.side is Side.HERO
    ]
    return FollowUp("What has changed?", options, "There is no hero in this campaign.")


def ask_to_close_pool(campaign: Campaign, confirm: Control) -> Post:
    draws = sum(each.complication is None for each in campaign.requests)
    ending = f" That ends {format_count(draws, 'open draw')}." if draws else ""
    return ask_to_confirm(f"Close the Wild Pool, and share out what is left?{ending}", confirm)


def ask_about_loose_ends(campaign: Campaign, confirm: Control) -> Post | None:
    """Lists what a new episode would cut short, and asks to confirm. None if nothing is open."""
    waits, settings = describe_waits(campaign), campaign.settings
    ending = [waits[each.id] for each in campaign.conflicts if each.id in waits]
    ending += [
        f"{plain(lead.name)}'s Tag Scene: {describe_tag_scene_progress(campaign, lead)}"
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


# What the hand asks before a move in Signature, and the panel on which an action is put together.

UNOPPOSED = -1
_MOST_SUCCESSES, _LARGEST_MODIFIER = 20, 10
_TECHNOLOGY = ("Technology is even", "Our technology doubles", "Their technology doubles")


def ask_signature_trait(lead: Lead) -> FollowUp:
    missing = f"{lead.name} has no Trait to act with. Tap Edit in your hand to add one."
    return FollowUp(f"Which Trait does {lead.name} use?", offer_traits(lead.of_kind(Kind.SIGNATURE)), missing)


def ask_action_opposition(campaign: Campaign, lead: Lead) -> FollowUp:
    """Asks what opposes an action.

    The answer is a number of Successes, -1 for nothing, or -1 minus a Lead's id.
    """
    others = (
        each
        for each in campaign.active
        if each.id != lead.id
        and (each.of_kind(Kind.SIGNATURE) or not campaign.settings.smallville or each.is_name_only)
    )
    options = [Option("Unopposed", str(UNOPPOSED))]
    options += [
        Option(each.name, str(UNOPPOSED - each.id), "Hidden" if each.hidden else None) for each in others
    ]
    options += [Option(str(n), str(n)) for n in range(1, _MOST_SUCCESSES + 1)]
    return FollowUp("Against whom, or how many Successes?", options)


def render_action_panel(lead: Lead, declared: ActionRequest, draft: BuildAction) -> Post:
    """Draws a Signature action's panel: menus for Modifier, technology and Luck, and a button to take it."""

    def make_menu(field: str, labels: dict[int, str]) -> Menu:
        options = (Option(label, str(at), chosen=at == getattr(draft, field)) for at, label in labels.items())
        return Menu(field.capitalize(), replace(draft, setting=field, answers=()), tuple(options))

    sizes = range(_LARGEST_MODIFIER, -_LARGEST_MODIFIER - 1, -1)
    menus = [make_menu("modifier", {n: f"Modifier {n:+}" if n else "No Modifier" for n in sizes})]
    opposed = declared.opponent or declared.against is not None
    menus.append(make_menu("technology", dict(enumerate(_TECHNOLOGY if opposed else _TECHNOLOGY[:2]))))
    if any(trait.mark in LUCK for trait in lead.traits):
        chances = {at: f"Chance: {meaning}" for at, meaning in enumerate(DIFFICULTIES)}
        menus.append(make_menu("chance", {-1: "Chance plays no part", **chances}))
    theirs = f"{declared.opponent}, who will pick their own Trait" if declared.opponent else declared.against
    text = f"{bold(lead.name)} acts with {plain(declared.trait)}"
    text += f", against {plain(str(theirs))}." if opposed else ", unopposed."
    text += f" The held bonus of +{lead.bonus} is added." if lead.bonus else ""
    if lead.hidden and declared.opponent:
        text += f" Those here will learn {plain(lead.name)}'s name, and see this Trait."
    act = Button("Take the action", replace(draft, setting="", answers=()), "primary")
    return Post(text, (*menus, (act,)), audience=Audience.CALLER)


def ask_difficulty() -> FollowUp:
    options = [
        Option(meaning.capitalize(), str(at), f"Difficulty {at}") for at, meaning in enumerate(DIFFICULTIES)
    ]
    return FollowUp("How much of it is luck?", options)


def ask_how_many_points(campaign: Campaign, lead: Lead) -> FollowUp:
    """Asks how many points to spend on a bonus.

    The answer is that number, the currency's index, and 1 if they come from the pool, with dots between.
    """
    pooled = pays_from_pool(campaign, lead)
    context = (
        "The other Players will vote on it." if pooled else "These are your own points, so there is no vote."
    )
    options = [
        Option(f"{currency.amount(n)}, for +{n}", f"{n}.{list(Currency).index(currency)}.{pooled:d}")
        for currency, n in points.list_purchases(campaign, lead)
    ]
    full = f"{lead.name} already holds +{lead.bonus}, the most for one action. Use that first."
    missing = full if points.count_spendable(campaign, lead) else _explain_no_points(campaign, lead)
    return replace(add_context(context, "How many points?", options), if_empty=missing)


def ask_which_kind_pays(campaign: Campaign, lead: Lead) -> FollowUp:
    """Asks which kind of point pays for a Complication. The answer is the currency's index."""
    where = "in the pool" if pays_from_pool(campaign, lead) else "to spend"
    options = [
        Option(kind.amount(COST), str(list(Currency).index(kind)), f"{has} {where}")
        for kind, has in points.count_spendable(campaign, lead).items()
    ]
    return FollowUp("Pay with which point?", options, _explain_no_points(campaign, lead))


def _explain_no_points(campaign: Campaign, lead: Lead) -> str:
    frozen = " Their Heart Points are frozen." if lead in points.list_fallen(campaign) else ""
    return f"{lead.name} has no point to spend.{frozen} A GM can give one."


def ask_trait_to_turn(campaign: Campaign, lead: Lead) -> FollowUp:
    able = [trait for trait in lead.traits if can_turn(trait) and campaign.settings.plays(trait.kind)]
    return FollowUp(
        "Which Trait becomes a Complication?",
        offer_traits(able),
        f"{lead.name} has no Trait that could become a Complication.",
    )


def make_complication_form(trait: Trait) -> Form:
    fields = (
        FormField("becomes", "Its new name", limits.NAME),
        FormField("problems", "The problems that it brings", limits.TEXT, paragraph=True),
        FormField("opportunities", "The opportunities that it opens", limits.TEXT, paragraph=True),
    )
    return Form(f"Turn {trait.name}", fields)
