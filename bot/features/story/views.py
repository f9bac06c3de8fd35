"""A speech, as an embed or a quote, and the forms in which it is written."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.ui.colours import pick_colour
from bot.ui.controls import Control
from bot.ui.menus import MENU
from bot.ui.post import Audience, Card, File, Form, FormField, Option, Post
from bot.ui.questions import FollowUp, ask_to_confirm
from bot.ui.text import bold, cut, lines, plain, split_pages
from engine.actions.story.speeches import get_longest
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.campaign.story import Passage, Portrait
from engine.core import limits, names

_CARD = 4096
_QUOTE = 1800
_QUOTE_WITH_ROLL = 1200
_SPARED = re.compile(r"(^>(?= )|\\[*_~|\\]|[*_~|]|<a?:\w+:[0-9]+>|<t:-?[0-9]+(?::[a-zA-Z])?>)")
_HINT = "*italics* and **bold** work."


@dataclass(frozen=True, slots=True)
class Look:
    """How a speech can be shown in a channel: as an embed or not, and with which picture."""

    embeds: bool
    picture: File | None = None


def escape_speech(text: str) -> str:
    """Escapes a speech so that only its paragraphs, quotes, emphasis, emoji and timestamps take effect."""

    def escape(line: str) -> str:
        # Without its cache, which is for short names.
        return "".join(
            each if at % 2 else plain.__wrapped__(each) for at, each in enumerate(_SPARED.split(line))
        )

    return "\n".join(map(escape, text.split("\n")))


def render_speech(campaign: Campaign, speech: Passage, look: Look) -> list[Post]:
    """Makes the posts that show a speech. There is just one, unless the speech is too long for it."""
    text = escape_speech(speech.text)
    if not look.embeds:
        first, *rest = map(_quote, split_pages(text, _QUOTE))
        return [Post(lines(speech.name and bold(speech.name), first)), *map(Post, rest)]
    colour = pick_colour(campaign.colour_order, speech.leads[0]) if speech.leads else ""
    first, *rest = split_pages(text, _CARD)
    card = Card(first, speech.name, colour, look.picture.name if look.picture else "")
    return [
        Post("", files=(look.picture,) if look.picture else (), cards=(card,)),
        *(Post("", cards=(Card(each, colour=colour),)) for each in rest if each.strip()),
    ]


def add_to_roll(post: Post, campaign: Campaign, speech: Passage, look: Look) -> Post:
    """Puts a speech in the message of its roll: as an embed, or else as a quote above the result."""
    if look.embeds:
        spoken = render_speech(campaign, speech, look)[0]
        return replace(post, files=post.files + spoken.files, cards=spoken.cards, adds=None)
    said = quote_for_roll(speech)
    return replace(
        post, text=lines(said, post.text), shows=post.shows and replace(post.shows, said=said), adds=None
    )


def quote_for_roll(speech: Passage) -> str:
    """Quotes a speech line by line, within a length that leaves room for the roll."""
    quoted = "\n".join(f"> {line}" for line in escape_speech(speech.text).split("\n") if line)
    return cut(quoted, _QUOTE_WITH_ROLL)


def make_picture(portrait: Portrait, name: str) -> File:
    return File("portrait.jpg", base64.b64decode(portrait.jpeg), f"Portrait of {name}", optional=True)


def make_speech_form(speaker: Lead | None) -> Form:
    label = "What they say and do" if speaker else "What happens"
    field = FormField("text", label, limits.SPEECH, placeholder=_HINT, paragraph=True)
    return Form(f"Speak as {speaker.name}" if speaker else "Narrate", (field,))


def make_roll_form() -> Form:
    field = FormField(
        "text", "What they say and do", limits.SPEECH_WITH_ROLL, placeholder=_HINT, paragraph=True
    )
    return Form("Say and roll", (field,))


def make_editing_form(speech: Passage) -> Form:
    label = "Change it, or clear it to delete the post"
    field = FormField("text", label, get_longest(speech), speech.text, required=False, paragraph=True)
    return Form("Edit post", (field,))


def ask_which_to_cut(found: Sequence[Passage], words: str) -> FollowUp:
    """Offers the latest of these speeches, newest first."""
    options = [
        Option(names.tidy(each.text), f"{each.episode}.{each.id}", each.name or "Narration")
        for each in reversed(found[-MENU:])
    ]
    more = f"These are the latest {MENU} of {len(found):,}. Give some `words` of an older one to find it."
    question = "Which speech leaves the story?"
    missing = f"The story has no speech that you may cut{' with those words in it' if words else ''}."
    return FollowUp(question, options, missing, lines(question, more if len(found) > MENU else ""))


def ask_to_cut(speech: Passage, control: Control) -> Post:
    question = "Take this out of the story for good? If its message is still in Discord, that stays."
    return ask_to_confirm(lines(question, speech.name and bold(speech.name), quote_for_roll(speech)), control)


def render_note(text: str) -> Post:
    return Post(text, audience=Audience.CALLER)


def render_added(name: str) -> Post:
    return render_note(f"Added to the story, under {bold(name)}. **Add to story** on it again takes it out.")


def _quote(text: str) -> str:
    return f">>> {text}"
