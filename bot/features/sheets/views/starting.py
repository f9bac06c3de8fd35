"""The ways to a first Lead, and the ready-made ones."""

from bot.features.ids import EnterPathways, NewLead, PasteSheet, TakeReadyMade
from bot.features.sheets.cast import PITCHES, read_ready_made
from bot.features.sheets.views.sheets import describe_joining, format_trait, make_lead_rows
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
        FormField(
            "others",
            "Other Traits, with commas between",
            1000,
            placeholder="Rapier 2, Charm 3",
            required=False,
        ),
        FormField("luck", "Luck: Good, Bad or Interesting", 100, placeholder="Good Luck 2", required=False),
    ),
)


def make_start_buttons(campaign: Campaign) -> tuple[Button, ...]:
    """Makes a button for each way to get a Lead in the games played."""
    pathways = [Button("Pathways", EnterPathways(campaign.id))] if campaign.settings.smallville else []
    return (
        *pathways,
        *([Button("New Lead", NewLead(campaign.id), "primary")] if campaign.settings.signature else []),
        Button("Paste a sheet", PasteSheet(campaign.id)),
        Button("Ready-made Lead", TakeReadyMade(campaign.id), "success"),
    )


def describe_ways(campaign: Campaign) -> list[str]:
    """Says in a line each what the buttons of `make_start_buttons` do."""
    pathways = ["**Pathways** makes the Leads together, with a map of who matters to whom."]
    return bullets(
        [
            *(pathways if campaign.settings.smallville else []),
            *(
                ["**New Lead** makes one from a Signature Trait and a few more."]
                if campaign.settings.signature
                else []
            ),
            "**Paste a sheet** reads one that you have. `/lead create` makes a blank one.",
            "**Ready-made Lead** lets you play at once.",
        ]
    )


def render_ways_to_a_lead(campaign: Campaign, member: str | None) -> Post:
    """Offers a member with no Lead in play the ways to get one."""
    head = f"You have no Lead in {bold(campaign.name)} yet."
    if retired := [lead for lead in campaign.leads if lead.retired and lead.player == member]:
        head = f"{bold(retired[-1].name)} is retired. `/lead edit retired:False` brings them back. Or:"
    text = lines(head, *describe_ways(campaign))
    return Post(text, (make_start_buttons(campaign),), audience=Audience.CALLER)


def render_cast(campaign: Campaign, swapping: int | None = None) -> Post:
    """Offers the ready-made Leads who have not been taken."""
    left = {name: model for name, model in read_ready_made().items() if not is_taken(campaign, model)}
    if not left:
        raise Refusal("Every ready-made Lead is taken. Paste a sheet, or use /lead create for a blank one.")
    each = bullets(f"{bold(model.name)}. {PITCHES[name]}" for name, model in left.items())
    buttons = tuple(
        Button(model.name, TakeReadyMade(campaign.id, name, swapping)) for name, model in left.items()
    )
    question = "Who will you play? **Edit** can change the name and the sheet later."
    if swapping:
        question = (
            f"Who takes the place of {bold(campaign.lead(swapping).name)}? That sheet goes, with any edits."
        )
    text = lines(question, *each)
    return Post(text, (buttons,), audience=Audience.CALLER)


def render_taken(outcome: Outcome[Lead]) -> News:
    campaign, lead = outcome.campaign, outcome.report
    post = Post(describe_joining(campaign, lead), make_lead_rows(campaign, lead))
    return News(post, "Tap **Play** to make a move, or to see the sheet.", about=lead.id)


def render_made(outcome: Outcome[Lead]) -> News:
    campaign, lead = outcome.campaign, outcome.report
    traits = small(*(format_trait(campaign, lead, trait) for trait in lead.of_kind(Kind.SIGNATURE)))
    return News(
        Post(lines(describe_joining(campaign, lead), traits), make_lead_rows(campaign, lead)), about=lead.id
    )
