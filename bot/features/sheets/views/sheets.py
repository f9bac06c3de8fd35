"""A sheet, the ways to make one, and what is said when one changes."""

from dataclasses import replace

from bot.announcing.formats import format_aid, format_pool, format_rating, format_stress
from bot.features import ids
from bot.features.sheets.cast import PITCHES, read_ready_made
from bot.ui.post import Button, File, Form, FormField, News, Post, Rows
from bot.ui.questions import PagedView, paginate
from bot.ui.text import bold, bullets, lines, make_file_name, mention, plain, small
from engine.actions.outcome import Outcome
from engine.actions.sheets.ready_made import is_taken
from engine.campaign.lead import Lead, make_blank_value
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Mark, Trait
from engine.signature.points import Side
from engine.signature.successes import get_villain_bonus
from engine.text.sheet_writer import write_sheet
from engine.text.trigger_text import list_triggers, strip_die


def render_correction(outcome: Outcome[Lead]) -> News:
    lead = outcome.report
    return News(Post(f"{bold(lead.name)}'s sheet is updated."), about=lead.id, is_stand_in=True)


def render_side_changed(outcome: Outcome[Lead]) -> News:
    return replace(render_correction(outcome), tail=describe_villain(outcome.campaign, outcome.report))


def describe_villain(campaign: Campaign, lead: Lead) -> str:
    """Says which of a villain's Traits has the +1, or why none has. Empty for a hero."""
    if lead.side is not Side.VILLAIN:
        return ""
    best = next((trait for trait in lead.traits if trait.mark is Mark.SIGNATURE), None)
    if best is None:
        return "Villains get +1 to their Signature Trait. Choose it with **Edit** on their `/sheet`."
    if campaign.settings.hearts:
        return f"As a villain, they get +1 to their Signature Trait, {plain(best.name)}."
    return "Villains get +1 only in games with **Heart Points**. A GM can turn those on in `/play`."


def render_sheet(campaign: Campaign, lead: Lead, page: int = 0) -> Post:
    post = paginate(format_sheet(campaign, lead), campaign.id, PagedView.SHEET, lead.id, page)
    return replace(post, rows=(*post.rows, (ids.make_edit_button(campaign.id, lead.id),)))


def make_lead_rows(campaign: Campaign, lead: Lead) -> Rows:
    """Makes Play and Edit, for the announcement of a new sheet."""
    return ((*ids.make_play_rows(campaign.id)[0], ids.make_edit_button(campaign.id, lead.id)),)


def format_sheet(campaign: Campaign, lead: Lead) -> str:
    parts = [f"### {plain(lead.name)}", describe_player(campaign, lead), *list_holdings(campaign, lead)]
    parts += [f"*{plain(note)}*" for note in lead.notes]
    if lead.depth and campaign.settings.smallville:
        parts.append(f"\n**Depth** 2{lead.depth}")
    for kind in filter(campaign.settings.plays, Kind):
        if traits := lead.of_kind(kind):
            heading = kind.section if campaign.settings.smallville else "Traits"
            parts += [f"\n**{heading}**", *(format_trait(campaign, lead, trait) for trait in traits)]
    return lines(*parts)


def describe_player(campaign: Campaign, lead: Lead) -> str:
    if lead.is_name_only:
        return "The GM's Feature"
    played = f"Played by {mention(lead.player)}" if lead.player else "Needs a player"
    who = "The GM's Feature" if lead.feature else played
    who += ", hidden" if lead.hidden else ""
    who += ", retired" if lead.retired else ""
    who += " (away)" if lead.player in campaign.away else ""
    if not campaign.settings.hearts and not (campaign.settings.signature and lead.side is Side.VILLAIN):
        return who
    return f"{who} · {'Fallen hero' if lead.side is Side.HERO and not lead.heroic else lead.side.title()}"


def list_holdings(campaign: Campaign, lead: Lead) -> list[str]:
    """Lists a Lead's Growth, Stress and points, for the games that the campaign plays."""
    if lead.is_name_only:
        return []
    settings, held = campaign.settings, []
    if settings.smallville:
        stress = ", ".join(f"{plain(each.name)} {format_stress(each)}" for each in lead.stress) or "none"
        held += [f"Growth Pool: {format_pool(lead.growth)}", f"Stress: {stress}", f"Plot Points: {lead.plot}"]
        if aid := format_aid(lead):
            held.append(f"Aid: {aid}")
        gains = [f"{plain(each.name)} {format_rating(each)} ({each.kind.label})" for each in lead.gained]
        gains += [f"{plain(each.name)} {each.die} (Detail)" for each in lead.details]
        if gains:
            held.append(f"For this scene: {', '.join(gains)}")
    if settings.signature:
        held += [f"Wild Points: {lead.purse.wild}"]
        if (settings.hearts and lead.side is Side.HERO) or lead.purse.heart:
            frozen = "" if lead.heroic else " (frozen until heroic again)"
            held.append(f"Heart Points: {lead.purse.heart}{frozen}")
        if lead.bonus:
            held.append(f"Bonus ready: +{lead.bonus}")
    return held


def render_joining(outcome: Outcome[Lead], more: str = "", tail: str = "") -> News:
    campaign, lead = outcome.campaign, outcome.report
    post = Post(lines(describe_joining(campaign, lead), more), make_lead_rows(campaign, lead))
    return News(post, tail, about=lead.id)


def render_created(outcome: Outcome[Lead], maker: str) -> News:
    at_d4 = "The Values start at d4. " if outcome.campaign.settings.smallville else ""
    in_use = describe_lead_in_use(outcome.report, maker)
    return render_joining(outcome, tail=lines(f"{at_d4}Tap **Edit** to fill in the sheet.", in_use))


def render_deleted(outcome: Outcome[Lead]) -> News:
    # Players cannot undo a change that ended a vote.
    undo = "a GM's `/undo`" if outcome.decisions else "`/undo`"
    tail = f"If that was a mistake, {undo} brings them back."
    return News(Post(f"{bold(outcome.report.name)} has been deleted."), tail, about=outcome.report.id)


def describe_lead_in_use(lead: Lead, maker: str) -> str:
    """Says that the new Lead is the one in use, unless it was made for someone else."""
    return f"You are now playing {bold(lead.name)}. Switch with `/lead use`." if lead.player == maker else ""


def render_export(campaign: Campaign, lead: Lead) -> Post:
    file = File(make_file_name(lead.name, "txt"), write_sheet(lead, campaign.settings).encode())
    return Post(f"Here is {bold(lead.name)}'s sheet as text, ready for `/lead import`.", files=(file,))


def render_lead_chosen(outcome: Outcome[Lead]) -> News:
    text = f"You are now playing {bold(outcome.report.name)}."
    return News(Post(text, private=True), summary="")


def describe_joining(campaign: Campaign, lead: Lead) -> str:
    if lead.hidden:
        return f"{bold(lead.name)} joins {plain(campaign.name)} as a hidden Feature, which only GMs can see."
    role = "a Feature" if lead.feature else f"{mention(lead.player)}'s Lead"
    return f"{bold(lead.name)} joins {plain(campaign.name)} as {role}."


def _format_note(trait: Trait, note: str, unlocks: Die | None) -> str:
    if unlocks is None:
        return plain(note)
    return f"{unlocks}: {plain(strip_die(note))}" + (" *(locked)*" if trait.rating < unlocks else "")


def format_trait(campaign: Campaign, lead: Lead, trait: Trait) -> str:
    villain = get_villain_bonus(trait, lead.side, campaign.settings.heart_points)
    head = f"{plain(trait.name)} {format_rating(trait)}" + (f", +{villain} as a villain" if villain else "")
    dice = dict(list_triggers(trait))
    below = [
        *(f"Effect: {plain(effect)}" for effect in trait.effects),
        *(_format_note(trait, note, dice.get(note)) for note in trait.notes),
    ]
    return lines(head + (f": *{plain(trait.text)}*" if trait.text else ""), *bullets(below))


# A Minor Feature: its form, and what is said when one is made.


def make_feature_form(settings: Settings) -> Form:
    """Makes the form for a Minor Feature. A Signature-only campaign has no Depth, so it requires Traits."""
    example = "Duty d10, Watchful d8" if settings.smallville else "Riot Armour 3, Baton 2"
    fields = [
        FormField("name", "Name", limits.NAME, placeholder="Night Watchman"),
        FormField(
            "traits", "Traits, with commas between", 1000, "", example, required=not settings.smallville
        ),
        FormField("hidden", "Hidden from the players", 0, required=False, checkbox=True),
    ]
    if settings.smallville:
        fields.insert(1, FormField("depth", "Depth", 10, default="2d6", required=not settings.signature))
    if settings.signature:
        label = "A villain, with +1 to their first Trait"
        fields.append(FormField("villain", label, 0, required=False, checkbox=True))
    return Form("New Feature", tuple(fields))


def render_minor_created(outcome: Outcome[Lead]) -> News:
    """Announces a Minor Feature, listing the kind that the bot guessed for each of its Traits."""
    campaign, lead, tail = outcome.campaign, outcome.report, ""
    depth = f"They roll Depth 2{lead.depth} in place of a missing Value or Relationship."
    listed = [depth] if lead.depth else []
    for trait in lead.traits:
        if lead.depth or trait != make_blank_value(trait.name):
            kind = "" if trait.kind is Kind.SIGNATURE else f" ({trait.kind.label})"
            listed.append(f"{plain(trait.name)} {format_rating(trait)}{kind}")
        if trait.kind not in (Kind.VALUE, Kind.SIGNATURE):
            tail = "-# If I guessed a kind wrong, `/undo` and add it in brackets, as in `Torch d6 (Gear)`."
    text = lines(describe_joining(campaign, lead), *bullets(listed), describe_villain(campaign, lead))
    return News(Post(text), tail, about=lead.id)


# The ways to a first Lead, and the ready-made ones.

NEW_LEAD_FORM = Form(
    "New Lead",
    (
        FormField("name", "Name", limits.NAME),
        FormField("signature", "Signature Trait, with its rating", 100, placeholder="Card Sharp 4"),
        FormField("others", "Other Traits, with commas between", 1000, "", "Rapier 2, Wit 3", required=False),
        FormField("luck", "Luck: Good, Bad or Interesting", 100, placeholder="Good Luck 2", required=False),
    ),
)


def list_ways(campaign: Campaign) -> dict[Button, str]:
    """Makes a button for each way to get a Lead in the games played, with a line that explains it."""
    ways = {}
    if campaign.settings.smallville:
        pathways = Button("Pathways", ids.EnterPathways(campaign.id))
        ways[pathways] = "lets the group make Leads together, with a map of who matters to whom."
    if campaign.settings.signature:
        new = Button("New Lead", ids.NewLead(campaign.id), "primary")
        ways[new] = "asks for a name, a Signature Trait and a few other Traits."
    paste = Button("Paste a sheet", ids.PasteSheet(campaign.id))
    ways[paste] = "brings in a sheet that you already have. For a blank sheet, use `/lead create`."
    ways[Button("Ready-made Lead", ids.TakeReadyMade(campaign.id), "success")] = "lets you play at once."
    return {button: f"- **{button.label}** {words}" for button, words in ways.items()}


def render_ways_to_a_lead(campaign: Campaign, member: str | None) -> Post:
    """Offers a member with no Lead in play the ways to get one."""
    head = f"You have no Lead in {bold(campaign.name)} yet."
    if retired := [lead for lead in campaign.leads if lead.retired and lead.player == member]:
        head = f"{bold(retired[-1].name)} is retired. Bring them back with `/lead edit retired:False`, or:"
    ways = list_ways(campaign)
    return Post(lines(head, *ways.values()), (tuple(ways),), private=True)


def render_cast(campaign: Campaign, swapping: int | None = None) -> Post:
    """Offers the ready-made Leads who have not been taken."""
    left = {name: model for name, model in read_ready_made().items() if not is_taken(campaign, model)}
    if not left:
        raise Refusal("Every ready-made Lead is taken. Paste a sheet, or use /lead create for a blank one.")
    each = bullets(f"{bold(model.name)}. {PITCHES[name]}" for name, model in left.items())
    buttons = [Button(left[name].name, ids.TakeReadyMade(campaign.id, name, swapping)) for name in left]
    question = "Who will you play? **Edit** can change the name and the sheet later."
    if swapping:
        question = f"Who will replace {bold(campaign.lead(swapping).name)}? You will lose any edits."
    return Post(lines(question, *each), (tuple(buttons),), private=True)


def render_taken(outcome: Outcome[Lead]) -> News:
    return render_joining(outcome, tail="Tap **Play** to make a move, or to see the sheet.")


def render_made(outcome: Outcome[Lead]) -> News:
    campaign, lead = outcome.campaign, outcome.report
    traits = [format_trait(campaign, lead, trait) for trait in lead.of_kind(Kind.SIGNATURE)]
    return render_joining(outcome, small(f"They start with {names.join(traits)}."))
