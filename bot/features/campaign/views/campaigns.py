"""Starting, setting up, moving and deleting a campaign."""

from collections.abc import Sequence
from dataclasses import replace

from bot.announcing.formats import format_setting
from bot.features.campaign.ids import DeleteCampaign, ForgetMember, ImportCampaign, PlayByTheBook
from bot.features.campaign.views import coverage
from bot.features.hand.ids import make_play_rows
from bot.features.sheets.views.starting import describe_ways, make_start_buttons
from bot.storage.channel_links import DiscordPlace
from bot.ui.post import Audience, Button, File, News, Post
from bot.ui.questions import ask_to_confirm
from bot.ui.text import bold, bullets, format_count, lines, make_file_name, mention, mentions
from engine.actions.outcome import Outcome
from engine.actions.visibility.audience import find_hidden_ids
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.rooms import Standing


def render_started(outcome: Outcome[bool], place: DiscordPlace, standing: Standing) -> News:
    campaign = outcome.campaign
    covers = "every channel of this server" if outcome.report else coverage.name_channel(place)
    private = ""
    if standing.is_hidden:
        covers += " alone"
        private = (
            f"This channel counts as private, so the game is too. {coverage.ONLY_THOSE_WHO_SEE} "
            "`/campaign check` says why, and `/campaign cover whole_server:True` opens the game to all."
        )
    [buttons] = make_play_rows(campaign.id)
    book = ""
    if campaign.settings.smallville:
        buttons += (Button("Play by the book", PlayByTheBook(campaign.id)),)
        book = " **Play by the book** charges for extra Traits, and passes spent points to the opponent."
    return News(
        Post(
            f"{bold(campaign.name)} has begun, with {mentions(campaign.gms)} as GM. Episode 1 is under way. "
            f"It covers {covers}.",
            (make_start_buttons(campaign), buttons),
        ),
        lines(
            private,
            "Each player needs a Lead:",
            *describe_ways(campaign),
            "Then tap **Play**, or use `/play`, for all that you can do. `/help` explains the rest.",
            f"The house rules are in `/campaign settings`.{book}",
            "" if outcome.report else "To give this channel to another campaign, use `/campaign link`.",
        ),
    )


def render_settings(campaign: Campaign) -> Post:
    each = (f"{name}: {format_setting(campaign.settings, name)}" for name in campaign.settings.names_in_play)
    tail = "To change one, give it as an option of `/campaign settings`."
    return Post(lines(f"Settings of {bold(campaign.name)}", *bullets(each), tail), audience=Audience.CALLER)


def render_settings_changed(outcome: Outcome[None]) -> Post:
    return Post(f"The settings of {bold(outcome.campaign.name)} are changed.")


def render_gm_set(outcome: Outcome[None], member: str) -> News:
    state = "now" if member in outcome.campaign.gms else "no longer"
    return News(
        Post(f"{mention(member)} is {state} a GM of {bold(outcome.campaign.name)}."), lists_changes=False
    )


def render_away_set(outcome: Outcome[None], member: str) -> News:
    away = member in outcome.campaign.away
    state = "away. Votes do not wait for them" if away else "back. Votes wait for them again"
    return News(Post(f"{mention(member)} is {state}."), lists_changes=False)


def render_export(campaign: Campaign, parts: Sequence[tuple[str, bytes]]) -> Post:
    """Makes the posts that carry an export, one for each of its files."""
    text = lines(
        f"{bold(campaign.name)} as it stands. `/campaign import` reads it, on this server or another.",
        "It holds the hidden Features too, so keep it from the players." if find_hidden_ids(campaign) else "",
        "The history is not in it: `/history file:True` gives that.",
        f"It takes {len(parts)} files. Keep them all, and import them one by one." if parts[1:] else "",
    )
    posts = []
    for number, (ending, data) in enumerate(parts, start=1):
        which = f"Part {number} of {len(parts)}" if parts[1:] else ""
        file = File(make_file_name(f"{campaign.name} {which}", ending), data)
        posts.append(Post(which, files=(file,), audience=Audience.CALLER))
    return replace(posts[0], text=text, then=tuple(posts[1:]))


def ask_for_parts(file: Campaign, lacking: Sequence[int]) -> Post:
    which = f"part{'s' if lacking[1:] else ''} {names.join([*map(str, lacking)])}"
    text = f"I have that part of {bold(file.name)}. Now use `/campaign import` with {which}."
    return Post(f"{text} Nothing changes until I have them all.", audience=Audience.CALLER)


def describe_story_fate(present: Campaign, *, is_copy: bool) -> str:
    """Says what an import would do to the present story."""
    if is_copy:
        return "That is a copy of this campaign, so the story stays, with all that has been written since."
    if not (present.leads or present.story):
        return ""
    speeches = sum(each.is_spoken for each in present.story)
    others = sum(bool(each.text) for each in present.story) - speeches
    counts = f"{format_count(speeches, 'speech', 'speeches')} and {format_count(others, 'other line')}"
    return f"That is another campaign, so this story goes: {counts}. I will send you an export first."


def ask_to_import(file: Campaign, over: Campaign | None, upload: int, fate: str, *, widens: bool) -> Post:
    what = f"{bold(file.name)} ({_describe_size(file)})"
    question = f"Start {what} here, with you as a GM?"
    if over:
        question = lines(
            f"Replace {bold(over.name)} ({_describe_size(over)}) with {what}?",
            fate,
            "The history stays, and `/undo` brings the old sheets back. Open requests end for good.",
            "To keep both campaigns, cancel, use `/campaign start` in another channel, and import there.",
        )
    if widens:
        question = lines(
            question, "That game was private, and more people may read this one. Its story will show here."
        )
    # A file from before format 4 has no home, and does not say where its Contests were played.
    if file.home is None and (file.requests or file.conflicts):
        question = lines(
            question,
            "The file's own requests, Tests and Contests move here, even from a private channel. "
            "All who read this channel can then see their stakes.",
        )
    return ask_to_confirm(question, ImportCampaign(over.id if over else 0, upload), upload)


def render_imported(outcome: Outcome[object]) -> News:
    campaign = outcome.campaign
    tail = "Some things were waiting: `/pending` posts them here." if campaign.waiting else ""
    text = f"{bold(campaign.name)} is imported from a file: {_describe_size(campaign)}."
    text += f" GMs: {mentions(campaign.gms)}."
    return News(Post(text), tail, lists_changes=False)


def ask_to_delete(campaign: Campaign) -> Post:
    question = lines(
        f"Delete {bold(campaign.name)} ({_describe_size(campaign)}) and all its history?",
        "This cannot be undone. To keep a copy, use `/campaign export` first.",
    )
    return ask_to_confirm(question, DeleteCampaign(campaign.id))


def render_deleted(campaign: Campaign, member: str) -> Post:
    return Post(f"{mention(member)} deleted {bold(campaign.name)}, with its sheets and history.")


def ask_to_forget(*, everywhere: bool, erase_leads: bool) -> Post:
    question = lines(
        f"Remove your Discord id from every campaign {'on every' if everywhere else 'on this'} server?",
        "Your Leads and your speeches are deleted, from the season too, and their history entries erased."
        if erase_leads
        else "Your Leads and speeches stay, without a player. Set `erase_leads` to delete them too.",
        "Portraits that you uploaded, and your own messages in the story, are deleted.",
        "Where you are a GM, you stop being one. Anyone with Manage Server can name another.",
        "This is final, and earlier changes that name you can no longer be undone. Messages in Discord stay.",
    )
    return ask_to_confirm(question, ForgetMember(0, everywhere, erase_leads))


def render_forget_entry(_outcome: Outcome[list[int]]) -> News:
    return News(
        Post(""), summary="A member used /forgetme. Earlier changes that named them can no longer be undone."
    )


def describe_forgotten(campaigns: int) -> str:
    if not campaigns:
        return "Done. No campaign held anything about you."
    return f"Done. You are forgotten in {format_count(campaigns, 'campaign')}."


def render_half_forgotten(done: int, wanted: int, fault: str) -> Post:
    text = f"You are forgotten in {done} of {wanted} campaigns, but then the database {fault}."
    return Post(f"{text} Tap Confirm again for the rest.", audience=Audience.CALLER)


def _describe_size(campaign: Campaign) -> str:
    return f"episode {campaign.episode.number}, {format_count(len(campaign.leads), 'sheet')}"
