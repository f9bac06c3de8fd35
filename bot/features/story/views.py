"""A speech, as an embed or a quote, and the forms in which it is written."""

import base64
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.ui.colours import pick_colour
from bot.ui.controls import Control
from bot.ui.post import Button, Card, File, Form, FormField, Option, Post
from bot.ui.questions import MENU, Cancel, FollowUp, ask_to_confirm
from bot.ui.text import MENTIONS, bold, cut, lines, mentions, plain, size, small, split_pages
from engine.actions.access import Actor
from engine.actions.pending import list_awaited_by_item
from engine.actions.story import speeches
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.campaign.story import Passage, Portrait
from engine.core import limits, names

_CARD = 4096
_QUOTE = 1800
_QUOTE_WITH_ROLL = 1200
_NAMES = 300
_FIELDS = 5
_SPARED = re.compile(r"(^>(?= )|\\[*_~|\\]|[*_~|]|<a?:\w+:[0-9]+>|<t:-?[0-9]+(?::[a-zA-Z])?>)")
_SAY_AND_DO = "What they say and do"
_HINT = "*italics* and **bold** work."
SAID_WITH_ROLL = FormField("text", _SAY_AND_DO, limits.SPEECH_WITH_ROLL, placeholder=_HINT, paragraph=True)


@dataclass(frozen=True, slots=True)
class Look:
    """How a speech can be shown in a channel: as an embed or not, and with which picture."""

    embeds: bool
    picture: File | None = None


def escape_speech(text: str) -> str:
    """Escapes a speech so that only its paragraphs, quotes, emphasis, emoji and timestamps take effect."""

    def escape(line: str) -> str:
        return "".join(each if at % 2 else plain(each) for at, each in enumerate(_SPARED.split(line)))

    return "\n".join(map(escape, text.split("\n")))


def render_speech(campaign: Campaign, speech: Passage, look: Look) -> list[Post]:
    """Makes the posts that show a speech. There is just one, unless the speech is too long for it."""
    text = escape_speech(speech.text)
    call, pings = _address(campaign, speech)
    if not look.embeds:
        first, *rest = (f">>> {page}" for page in split_pages(text, _QUOTE - size(call)))
        return [Post(lines(call, speech.name and bold(speech.name), first), pings=pings), *map(Post, rest)]
    colour = pick_colour(campaign.colour_order, speech.leads[0]) if speech.leads else ""
    first, *rest = split_pages(text, _CARD)
    card = Card(first, speech.name, colour, look.picture.name if look.picture else "")
    return [
        Post(call, files=(look.picture,) if look.picture else (), pings=pings, cards=(card,)),
        *(Post("", cards=(Card(each, colour=colour),)) for each in rest if each.strip()),
    ]


def _address(campaign: Campaign, speech: Passage) -> tuple[str, tuple[str, ...]]:
    """Writes the line that says whom a speech is to, and lists the members to ping for it."""
    awaited = list_awaited_by_item(campaign) if speech.to else {}
    addressed = (member for cue in campaign.cues if cue.speech == speech.id for member in awaited[cue.id])
    members = list(dict.fromkeys(addressed))[:MENTIONS]
    to = speech.to and f"To {cut(plain(names.join(speech.to)), _NAMES)}"
    line = small(to or "", mentions(members, campaign.away) if members else "")
    return line, tuple(each for each in members if each not in campaign.away)


def add_to_roll(post: Post, campaign: Campaign, speech: Passage, look: Look) -> Post:
    """Puts a speech in the message of its roll: as an embed, or else as a quote above the result."""
    if look.embeds:
        spoken = render_speech(campaign, speech, look)[0]
        return replace(post, files=post.files + spoken.files, cards=spoken.cards)
    said = quote_for_roll(speech)
    return replace(post, text=lines(said, post.text), said=said)


def quote_for_roll(speech: Passage) -> str:
    """Quotes a speech line by line, within a length that leaves room for the roll."""
    quoted = "\n".join(f"> {line}" for line in escape_speech(speech.text).split("\n") if line)
    return cut(quoted, _QUOTE_WITH_ROLL)


def make_picture(portrait: Portrait, name: str) -> File:
    return File("portrait.jpg", base64.b64decode(portrait.jpeg), f"Portrait of {name}", optional=True)


def make_speech_form(campaign: Campaign, actor: Actor, voice: Lead, to: Sequence[Lead] = ()) -> Form:
    """Makes the Say form, with menus for whom it is to and for another speaker, where there are any."""
    narrating = voice is speeches.NARRATOR
    label = "What happens" if narrating else _SAY_AND_DO
    text = FormField("text", label, limits.SPEECH, placeholder=_HINT, paragraph=True)
    offered = {each.name: each for each in (voice, *speeches.list_voices(campaign, actor))}
    voices = offered.values() if len(offered) > 1 else ()
    speakers = _make_speaker_menus(voices, _pack_voice(voice), voice.name)[: _FIELDS - 2]
    others = (each for each in speeches.list_listeners(campaign, actor) if each.id != voice.id)
    options = tuple(dict.fromkeys((each.name, str(each.id)) for each in (*to, *others)))
    room, picked = _FIELDS - 1 - len(speakers), ",".join(str(each.id) for each in to)
    hint = "Not listed? Use /say with its “to” option" if options[room * MENU :] else "Nobody in particular"
    whom = FormField("to", "To whom? I will ping them", 0, picked, hint, required=False, most=MENU)
    fields = (text, *_split_menu(whom, options, "And to")[:room], *speakers)
    return Form("Narrate" if narrating else f"Speak as {voice.name}", fields)


def _make_speaker_menus(offered: Iterable[Lead], picked: str, unchanged: str) -> list[FormField]:
    menu = FormField("speaker", "Who speaks", 0, picked, unchanged, required=False)
    return _split_menu(menu, tuple((each.name, _pack_voice(each)) for each in offered), "Or someone else")


def _split_menu(first: FormField, options: tuple[tuple[str, str], ...], further: str) -> list[FormField]:
    """Makes as many menus as the options need, since a menu in a form cannot turn its page."""
    starts = range(0, len(options), MENU)
    menus = {at: replace(first, name=f"{first.name}{at}", label=further) if at else first for at in starts}
    return [replace(menu, options=options[at : at + MENU]) for at, menu in menus.items()]


def read_speaker(typed: Mapping[str, str]) -> int | str | None:
    """Reads whom a form's menus name. The last pick counts, since the first menu comes with one made."""
    picks = [value for name, value in typed.items() if name.startswith("speaker") and value]
    if not picks:
        return None
    return int(picks[-1]) if picks[-1].isdecimal() else picks[-1].removeprefix("Extra ")


def _pack_voice(voice: Lead) -> str:
    """A character is named by id, and an Extra, who has none, by name."""
    return str(voice.id) if voice.id or voice is speeches.NARRATOR else f"Extra {voice.name}"


def ask_to_introduce(feature: Lead, control: Control) -> Post:
    question = (
        f"{bold(feature.name)} is a hidden Feature whom nobody here has met. If you post this, everyone here "
        "will learn their name, but their sheet stays hidden. Introduce them?"
    )
    buttons = (Button("Introduce them", control, "primary"), Button("Cancel", Cancel(0)))
    return Post(question, (buttons,), private=True)


def make_editing_form(campaign: Campaign, actor: Actor, speech: Passage) -> Form:
    label, longest = "Change it, or clear it to delete the post", speeches.get_longest(speech)
    field = FormField("text", label, longest, speech.text, required=False, paragraph=True)
    speaker = speech.name or speeches.NARRATOR.name
    # What is said with a roll is the roller's.
    voices = () if speech.subject else speeches.list_voices(campaign, actor)
    others = (each for each in voices if (each.id,) != speech.leads and each.name != speaker)
    return Form("Edit post", (field, *_make_speaker_menus(others, "", speaker))[:_FIELDS])


def ask_which_to_cut(found: Sequence[Passage], words: str) -> FollowUp:
    """Offers the latest of these speeches, newest first."""
    options = [
        Option(names.tidy(each.text), f"{each.episode}.{each.id}", each.name or "Narration")
        for each in reversed(found[-MENU:])
    ]
    more = f"These are the latest {MENU} of {len(found):,}. To find an older one, quote it in `words`."
    question = "Which post should I cut?"
    missing = f"I found no post{' with those words in it' if words else ''} that you are allowed to cut."
    return FollowUp(question, options, missing, lines(question, more if len(found) > MENU else ""))


def ask_to_cut(speech: Passage, control: Control) -> Post:
    question = "Remove this post from the story for good? Its message will stay in the channel."
    return ask_to_confirm(lines(question, speech.name and bold(speech.name), quote_for_roll(speech)), control)
