"""A sheet, and what is said when one is made or corrected."""

from collections.abc import Callable

from bot.announcing import triggers
from bot.announcing.differences import aid, for_scene, pool, rating, stress_die
from bot.ui.paging import PagedView, paged
from bot.ui.post import Audience, File, News, Post
from bot.ui.text import bold, bullets, file_name, lines, mention, plain
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.traits import Kind, Trait
from engine.signature.points import Side
from engine.signature.successes import villain_bonus
from engine.text.sheet_writer import write_sheet


def said(words: str, tail: str = "") -> Callable[[Outcome[Lead]], News]:
    """For a change that its before-and-after lines explain: the Lead's name, then these words."""

    def tell(outcome: Outcome[Lead]) -> News:
        gap = "" if words.startswith("'") else " "
        return News(Post(f"{bold(outcome.report.name)}{gap}{words}"), tail, about=outcome.report.id)

    return tell


corrected = said("'s sheet is changed.")


def sheet(campaign: Campaign, lead: Lead, page: int = 0) -> Post:
    parts = [f"### {plain(lead.name)}", whose(campaign, lead), *holdings(campaign, lead)]
    parts += [f"*{plain(note)}*" for note in lead.notes]
    for kind in filter(campaign.settings.plays, Kind):
        if traits := lead.of_kind(kind):
            parts += [f"\n**{kind.section}**", *(_trait(campaign, lead, trait) for trait in traits)]
    return paged(lines(*parts), campaign.id, PagedView.SHEET, lead.id, page)


def whose(campaign: Campaign, lead: Lead) -> str:
    if lead.is_name_only:
        return "The GM's Feature"
    who = "The GM's Feature" if lead.feature else f"Played by {mention(lead.player)}"
    who += ", hidden" if lead.hidden else ""
    who += " (away)" if lead.player in campaign.away else ""
    if not campaign.settings.hearts and not (campaign.settings.signature and lead.side is Side.VILLAIN):
        return who
    return f"{who}, {lead.side}" + (" (not heroic)" if lead.side is Side.HERO and not lead.heroic else "")


def holdings(campaign: Campaign, lead: Lead) -> list[str]:
    """Growth, Stress and points, for the games that the campaign plays."""
    if lead.is_name_only:
        return []
    settings, held = campaign.settings, []
    if settings.smallville:
        stress = ", ".join(f"{plain(each.name)} {stress_die(each)}" for each in lead.stress) or "none"
        held += [f"Growth Pool: {pool(lead.growth)}", f"Stress: {stress}", f"Plot Points: {lead.plot}"]
        held += [
            f"{what}: {each}"
            for what, each in (("Aid", aid(lead)), ("For this scene", for_scene(lead)))
            if each
        ]
    if settings.signature:
        held += [f"Wild Points: {lead.purse.wild}"]
        if settings.hearts or lead.purse.heart:
            held.append(f"Heart Points: {lead.purse.heart}")
        if lead.bonus:
            held.append(f"Held bonus: +{lead.bonus}")
    return held


def created(outcome: Outcome[Lead], maker: str) -> News:
    campaign, lead = outcome.campaign, outcome.report
    tail = "Add Traits with `/trait add`, and see the sheet with `/sheet`."
    if campaign.settings.smallville:
        tail = f"The Values start at d4: set them with `/trait edit`. {tail}"
    whose_commands = in_use(lead, maker) or f"For that, name {plain(lead.name)} in the `lead` option."
    return News(Post(joined(campaign, lead)), lines(tail, whose_commands), about=lead.id)


def deleted(outcome: Outcome[Lead]) -> News:
    # Players cannot undo a change that ended a vote.
    undo = "a GM's `/undo`" if outcome.decisions else "`/undo`"
    return said("is deleted.", f"If that was a mistake, {undo} brings them back.")(outcome)


def in_use(lead: Lead, maker: str) -> str:
    """Says that the new Lead is the one in use, unless it was made for someone else."""
    return (
        f"Your commands now act on {bold(lead.name)}; `/lead use` changes that."
        if lead.player == maker
        else ""
    )


def exported(campaign: Campaign, lead: Lead) -> Post:
    file = File(file_name(lead.name, "txt"), write_sheet(lead, campaign.settings).encode())
    return Post(
        f"{bold(lead.name)} as sheet text. `/lead import` reads it back.",
        files=(file,),
        audience=Audience.CALLER,
    )


def using(outcome: Outcome[Lead]) -> News:
    text = f"Your commands now act on {bold(outcome.report.name)}, unless they name another Lead."
    return News(Post(text, audience=Audience.CALLER), summary="")


def joined(campaign: Campaign, lead: Lead) -> str:
    if lead.hidden:
        return f"{bold(lead.name)} joins {plain(campaign.name)} as a hidden Feature, which only GMs can see."
    role = "a Feature" if lead.feature else f"{mention(lead.player)}'s Lead"
    return f"{bold(lead.name)} joins {plain(campaign.name)} as {role}."


def _note(campaign: Campaign, trait: Trait, note: str) -> str:
    trigger = triggers.triggers_of(trait, campaign.settings.stresses).get(note)
    return f"{plain(note)} *({triggers.read_as(trigger)})*" if trigger else plain(note)


def _trait(campaign: Campaign, lead: Lead, trait: Trait) -> str:
    villain = villain_bonus(trait, lead.side, campaign.settings.heart_points)
    head = f"{plain(trait.name)} {rating(trait)}" + (f", +{villain} as a villain" if villain else "")
    below = [
        *(f"Effect: {plain(effect)}" for effect in trait.effects),
        *(_note(campaign, trait, note) for note in trait.notes),
    ]
    return lines(head + (f": *{plain(trait.text)}*" if trait.text else ""), *bullets(below))
