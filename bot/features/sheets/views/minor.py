"""A Minor Feature: its form, and what is said when one is made."""

from bot.announcing.formats import format_rating
from bot.features.sheets.views.sheets import describe_joining, describe_villain
from bot.ui.post import Form, FormField, News, Post
from bot.ui.text import bullets, lines, plain
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead, make_blank_value
from engine.campaign.settings import Settings
from engine.core import limits
from engine.core.traits import Kind


def make_feature_form(settings: Settings) -> Form:
    """Makes the form for a Minor Feature. A Signature-only campaign has no Depth, so it requires Traits."""
    example = "Duty d10, Watchful d8" if settings.smallville else "Riot Armour 3, Baton 2"
    villain = FormField(
        "villain", "A villain, with +1 to their first Trait", 0, required=False, checkbox=True
    )
    fields = (
        FormField("name", "Name", limits.NAME, placeholder="Night Watchman"),
        *(
            [FormField("depth", "Depth", 10, default="2d6", required=not settings.signature)]
            if settings.smallville
            else []
        ),
        FormField(
            "traits",
            "Traits, with commas between",
            1000,
            placeholder=example,
            required=not settings.smallville,
        ),
        FormField("hidden", "Hidden from the players", 0, required=False, checkbox=True),
        *([villain] if settings.signature else []),
    )
    return Form("New Feature", fields)


def render_created(outcome: Outcome[Lead]) -> News:
    """Announces a Minor Feature, listing the kind that the bot guessed for each of its Traits."""
    lead = outcome.report
    given = [trait for trait in lead.traits if lead.depth or trait != make_blank_value(trait.name)]
    each = [
        f"{plain(trait.name)} {format_rating(trait)}"
        + ("" if trait.kind is Kind.SIGNATURE else f": {trait.kind.label}")
        for trait in given
    ]
    depth = [f"Depth 2{lead.depth}: a die for each of the Value and Relationship that a pool lacks"]
    is_guessed = any(trait.kind not in (Kind.VALUE, Kind.SIGNATURE) for trait in given)
    return News(
        Post(
            lines(
                describe_joining(outcome.campaign, lead),
                *bullets((depth if lead.depth else []) + each),
                describe_villain(outcome.campaign, lead),
            )
        ),
        "-# For another kind, `/undo` and put it in brackets: `Torch d6 (Gear)`." if is_guessed else "",
        about=lead.id,
    )
