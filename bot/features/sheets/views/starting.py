"""The ways to a first Lead, and the ready-made ones."""

from bot.features.ids import EnterPathways, NewLead, PasteSheet, TakeReadyMade
from bot.features.sheets.cast import PITCHES, read_ready_made
from bot.features.sheets.views.sheets import format_trait, render_joining
from bot.ui.post import Audience, Button, Form, FormField, News, Post
from bot.ui.text import bold, bullets, lines, small
from engine.actions.outcome import Outcome
from engine.actions.sheets.ready_made import is_taken
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.refusal import Refusal
from engine.core.traits import Kind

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
        pathways = Button("Pathways", EnterPathways(campaign.id))
        ways[pathways] = "makes the Leads together, with a map of who matters to whom."
    if campaign.settings.signature:
        new = Button("New Lead", NewLead(campaign.id), "primary")
        ways[new] = "makes one from a Signature Trait and a few more."
    paste = Button("Paste a sheet", PasteSheet(campaign.id))
    ways[paste] = "reads one that you have. `/lead create` makes a blank one."
    ways[Button("Ready-made Lead", TakeReadyMade(campaign.id), "success")] = "lets you play at once."
    return {button: f"- **{button.label}** {words}" for button, words in ways.items()}


def render_ways_to_a_lead(campaign: Campaign, member: str | None) -> Post:
    """Offers a member with no Lead in play the ways to get one."""
    head = f"You have no Lead in {bold(campaign.name)} yet."
    if retired := [lead for lead in campaign.leads if lead.retired and lead.player == member]:
        head = f"{bold(retired[-1].name)} is retired. Use `/lead edit retired:False`, or get a new Lead:"
    ways = list_ways(campaign)
    return Post(lines(head, *ways.values()), (tuple(ways),), audience=Audience.CALLER)


def render_cast(campaign: Campaign, swapping: int | None = None) -> Post:
    """Offers the ready-made Leads who have not been taken."""
    left = {name: model for name, model in read_ready_made().items() if not is_taken(campaign, model)}
    if not left:
        raise Refusal("Every ready-made Lead is taken. Paste a sheet, or use /lead create for a blank one.")
    each = bullets(f"{bold(model.name)}. {PITCHES[name]}" for name, model in left.items())
    buttons = [Button(model.name, TakeReadyMade(campaign.id, name, swapping)) for name, model in left.items()]
    question = "Who will you play? **Edit** can change the name and the sheet later."
    if swapping:
        question = f"Who will replace {bold(campaign.lead(swapping).name)}? You will lose any edits."
    return Post(lines(question, *each), (tuple(buttons),), audience=Audience.CALLER)


def render_taken(outcome: Outcome[Lead]) -> News:
    return render_joining(outcome, tail="Tap **Play** to make a move, or to see the sheet.")


def render_made(outcome: Outcome[Lead]) -> News:
    campaign, lead = outcome.campaign, outcome.report
    traits = (format_trait(campaign, lead, trait) for trait in lead.of_kind(Kind.SIGNATURE))
    return render_joining(outcome, small(*traits))
