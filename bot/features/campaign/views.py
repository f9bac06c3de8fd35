"""What is said of a campaign as a whole: its start, settings, channels, export and end."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.announcing.formats import describe_setting, format_setting
from bot.features import ids
from bot.features.sheets.views.sheets import list_ways
from bot.storage.channel_links import DiscordPlace
from bot.ui.post import Button, File, News, Post
from bot.ui.questions import ask_to_confirm
from bot.ui.text import bold, bullets, cut, format_count, lines, make_file_name, mention, mentions, plain
from engine.actions.campaign.settings import WouldDelete, match_renames
from engine.actions.outcome import Outcome
from engine.actions.visibility.audience import Readers, find_hidden_ids
from engine.campaign.state import WHOLE_SERVER, Campaign
from engine.core import names
from engine.core.rooms import Privacy, Standing

ONLY_THOSE_WHO_SEE = "Only members who can see one of its channels can read it or join it."
MAKE_ORDINARY = (
    "Make this channel ordinary? Everything played here, past and future, will show in every channel's "
    "recaps and history. That includes its private scenes."
)
_WHY = {
    Standing.OPEN: "everyone on the server can read it",
    Standing.AS_OPEN_AS_ANY: "whoever it shuts out is shut out of the server's other channels too",
    Standing.SOME_SHUT_OUT: "it shuts out some roles or members that other channels let in",
    Standing.HIDDEN: "it is hidden from @everyone, and only some roles or members are let in",
    Standing.UNREADABLE: "I cannot view it, so Discord does not tell me who can",
    Standing.NO_BOT_USER: "I am not a member of this server, so Discord does not tell me who can read it",
    Standing.PRIVATE_THREAD: "it is a private thread",
}


def name_channel(place: DiscordPlace) -> str:
    return f"<#{place.channel}>" + ("" if place.parent else " and its threads")


def ask_to_open(campaign: Campaign, who: str) -> str:
    return (
        f"{bold(campaign.name)} is a private game. Open it to {who}? "
        "They will see its story, sheets and history, except for its private scenes."
    )


def render_linked(outcome: Outcome[None], place: DiscordPlace) -> Post:
    text = f"{bold(outcome.campaign.name)} can now be played in {name_channel(place)}."
    if (former := outcome.before.home) and outcome.campaign.home != former:
        text += f" This is now its main channel, and new play in <#{former.id}> stays private."
    return Post(text)


def render_unlinked(outcome: Outcome[None], place: DiscordPlace) -> Post:
    name, channel = bold(outcome.campaign.name), name_channel(place)
    if WHOLE_SERVER in outcome.campaign.channels:
        return Post(f"{name} is no longer linked to {channel}, but can still be played anywhere here.")
    return Post(f"{name} can no longer be played in {channel}.")


def render_covered(outcome: Outcome[None]) -> Post:
    name = bold(outcome.campaign.name)
    if WHOLE_SERVER in outcome.campaign.channels:
        return Post(f"{name} can now be played in every channel of this server that has no other campaign.")
    each = cut(", ".join(f"<#{each}>" for each in outcome.campaign.channels), 1500)
    return Post(f"{name} is now played only in {each}.\n{ONLY_THOSE_WHO_SEE} `/campaign link` adds more.")


def render_ordinary_set(outcome: Outcome[bool]) -> Post:
    if outcome.report:
        return Post("This channel no longer counts as private. Its play, past and future, is open to all.")
    return Post("I will go by this channel's permissions again. `/campaign check` says if it is private.")


def list_needs(standing: Standing, missing: Mapping[str, str], *, is_outside_thread: bool) -> list[str]:
    """Says what the bot needs in a channel. `missing` maps each permission that it lacks to its use."""
    lacks = bullets(f"{bold(name)}: needed for {use}." for name, use in missing.items())
    if standing is Standing.NO_BOT_USER:
        needs = [
            "Until I am a member, there is no voting by reaction, no board and no reminders. "
            "Ask whoever hosts me for the link from `tagscene invite`."
        ]
    elif lacks:
        needs = ["I lack these permissions here. An admin can give them under **Edit Channel**.", *lacks]
    else:
        needs = ["I have every permission that I need here."]
    if is_outside_thread:
        needs.append("Mention me to add me to this thread. Until then I cannot count reactions, pin or ping.")
    return needs


def explain_standing(campaign: Campaign, where: Readers, standing: Standing) -> list[str]:
    if where.room and where.room.id in campaign.ordinary_channels:
        return [
            "A GM has marked this channel **ordinary**, not private, so play here shows in every recap.",
            "`/campaign channel ordinary:False` takes that back.",
        ]
    if standing.privacy is Privacy.OPEN:
        return [f"This channel is **ordinary**, not private, because {_WHY[standing]}."]
    private = f"This channel counts as **private**, because {_WHY[standing]}."
    if where.venue_in(campaign).aside is None:
        return [private, "So is the game, and all its players can read this. Play here is at the table."]
    private += " Scenes played here are private."
    if standing is Standing.PRIVATE_THREAD:
        return [private, "I show them only here, and mention only the thread's members."]
    is_unknown = standing in (Standing.UNREADABLE, Standing.NO_BOT_USER)
    readers = "here, and in the history of whoever did it" if is_unknown else "to this channel's readers"
    return [
        f"{private} I show them only {readers}.",
        "No secrets here? Tell me with `/campaign channel ordinary:True`.",
        "To play in other channels too, use `/campaign cover whole_server:True`.",
    ]


# Starting, setting up, moving and deleting a campaign.


def render_started(outcome: Outcome[bool], place: DiscordPlace, standing: Standing) -> News:
    campaign, ways = outcome.campaign, list_ways(outcome.campaign)
    covers = "every channel of this server" if outcome.report else name_channel(place)
    private = book = ""
    if standing.is_hidden:
        covers += ", and nowhere else"
        private = (
            "This channel is private, so only those who can see it can read or join the game. "
            "`/campaign check` says why, and `/campaign cover whole_server:True` opens the game to all."
        )
    [buttons] = ids.make_play_rows(campaign.id)
    if campaign.settings.smallville:
        buttons += (Button("Play by the book", ids.PlayByTheBook(campaign.id)),)
        book = " Tap **Play by the book** if extra Traits should cost Plot Points, paid to the opponent."
    begun = f"{bold(campaign.name)} has begun, with {mentions(campaign.gms)} as GM."
    tail = lines(
        private,
        "Each player needs a Lead:",
        *ways.values(),
        "Then tap **Play**, or use `/play`, to see what you can do. `/help` explains the rest.",
        f"The house rules are in `/campaign settings`.{book}",
        "" if outcome.report else "To give this channel to another campaign, use `/campaign link`.",
    )
    text = f"{begun} Episode 1 is under way, and you can play in {covers}."
    return News(Post(text, (tuple(ways), buttons)), tail)


def render_settings(campaign: Campaign) -> Post:
    settings, rules = campaign.settings, []
    for name in settings.names_in_play:
        option, is_list = f"{name}: {format_setting(settings, name)}", name in ("values", "stresses")
        rules += [f"We use these {option}." if is_list else f"{describe_setting(settings, name)} ({option})."]
    tail = "A GM can change any rule with `/campaign settings`, using the option named on its line."
    return Post(lines(f"House rules for {bold(campaign.name)}", *bullets(rules), tail), private=True)


def render_settings_changed(outcome: Outcome[None]) -> Post:
    return Post(f"{bold(outcome.campaign.name)} has new house rules.")


def render_gm_set(outcome: Outcome[None], member: str) -> News:
    state = "now" if member in outcome.campaign.gms else "no longer"
    text = f"{mention(member)} is {state} a GM of {bold(outcome.campaign.name)}."
    return News(Post(text), lists_changes=False)


def render_export(campaign: Campaign, parts: Sequence[tuple[str, bytes]]) -> Post:
    """Makes the posts that carry an export, one for each of its files."""
    text = lines(
        f"Here is {bold(campaign.name)}. You can load it on any server with `/campaign import`.",
        "It holds the hidden Features too, so keep it from the players." if find_hidden_ids(campaign) else "",
        "The log of rolls and changes is not included. To save that too, use `/history file:True`.",
        f"It takes {len(parts)} files. Keep them all, and import them one by one." if parts[1:] else "",
    )
    posts = []
    for number, (ending, data) in enumerate(parts, start=1):
        which = f"Part {number} of {len(parts)}" if parts[1:] else ""
        file = File(make_file_name(f"{campaign.name} {which}", ending), data)
        posts.append(Post(which, files=(file,), private=True))
    return replace(posts[0], text=text, then=tuple(posts[1:]))


def ask_for_parts(file: Campaign, lacking: Sequence[int]) -> Post:
    which = f"part{'s' if lacking[1:] else ''} {names.join([*map(str, lacking)])}"
    text = f"I have that part of {bold(file.name)}. Now use `/campaign import` with {which}."
    return Post(f"{text} Nothing changes until I have them all.", private=True)


def describe_story_fate(present: Campaign, *, is_copy: bool) -> str:
    """Says what an import would do to the present story."""
    if is_copy:
        return "The file is a copy of this campaign, so I will keep all the story written since, too."
    if not (present.leads or present.story):
        return ""
    speeches = sum(each.is_spoken for each in present.story)
    others = sum(bool(each.text) for each in present.story) - speeches
    counts = f"{format_count(speeches, 'speech', 'speeches')} and {format_count(others, 'event')}"
    return f"The file is another campaign, so you will lose {counts}. I will send you an export first."


def ask_to_import(file: Campaign, over: Campaign | None, upload: int, fate: str, *, widens: bool) -> Post:
    parts = [f"Start {_name_with_size(file)} here, with you as a GM?"]
    if over:
        parts = [
            f"Replace {_name_with_size(over)} with the file's {_name_with_size(file)}?",
            fate,
            "`/undo` can bring today's sheets back, but any open vote or Complication is cancelled for good.",
            "To keep both campaigns, cancel, use `/campaign start` in another channel, and import there.",
        ]
    if widens:
        parts.append("That campaign was private. Here, more people may be able to read its story.")
    # A file from before format 4 has no home, and does not say where its Contests were played.
    if file.home is None and (file.requests or file.conflicts):
        parts.append(
            "The file's own requests, Tests and Contests move here, even from a private channel. "
            "All who read this channel can then see their stakes."
        )
    return ask_to_confirm(lines(*parts), ids.ImportCampaign(over.id if over else 0, upload), upload)


def render_imported(outcome: Outcome[object]) -> News:
    campaign = outcome.campaign
    tail = "Some things are still waiting. `/pending` posts them here." if campaign.waiting else ""
    text = f"I have imported {_name_with_size(campaign)}, with {mentions(campaign.gms)} as GM."
    return News(Post(text), tail, lists_changes=False)


def ask_to_delete(campaign: Campaign) -> Post:
    question = lines(
        f"Delete {_name_with_size(campaign)} and all its history?",
        "This cannot be undone. To keep a copy, use `/campaign export` first.",
    )
    return ask_to_confirm(question, ids.DeleteCampaign(campaign.id))


def render_deleted(campaign: Campaign, member: str) -> Post:
    return Post(f"{mention(member)} deleted {bold(campaign.name)}, with its sheets and history.")


def ask_to_forget(*, everywhere: bool, erase_leads: bool) -> Post:
    question = lines(
        f"Remove your Discord id from every campaign {'on every' if everywhere else 'on this'} server?",
        "I will delete your Leads and all that you said in character, from past episodes and the history too."
        if erase_leads
        else "Your Leads and their words stay. To delete those too, use `/forgetme erase_leads:True`.",
        "I will delete the portraits that you uploaded, and my copies of your messages.",
        "Where you are a GM, you stop being one. Anyone with Manage Server can name another.",
        "Nobody can undo this, or any earlier change that names you. Messages in Discord itself stay.",
    )
    return ask_to_confirm(question, ids.ForgetMember(0, everywhere, erase_leads))


def render_forget_entry(_outcome: Outcome[None]) -> News:
    summary = "A member used /forgetme. Earlier changes that named them can no longer be undone."
    return News(Post(""), summary=summary)


def describe_forgotten(campaigns: int) -> str:
    if not campaigns:
        return "No campaign held anything about you, so there was nothing to remove."
    return f"I have removed you from {format_count(campaigns, 'campaign')}."


def render_half_forgotten(done: int, wanted: int, fault: str) -> Post:
    text = f"I removed you from {done} of {wanted} campaigns, and had to stop: the database {fault}."
    return Post(f"{text} Tap Confirm again for the rest.", private=True)


def _name_with_size(campaign: Campaign) -> str:
    sheets = format_count(len(campaign.leads), "sheet")
    return f"{bold(campaign.name)} (episode {campaign.episode.number}, {sheets})"


def ask_to_drop_traits(campaign: Campaign, asked: WouldDelete, upload: int) -> Post:
    old, new = campaign.settings, asked.settings
    renamed = match_renames(old.values, new.values) | match_renames(old.stresses, new.stresses)
    effects = [*asked.losses, *(f"{was} is renamed “{now}”" for now, was in renamed.items() if now != was)]
    question = lines(
        "Are you sure? If you confirm:",
        *bullets(map(plain, effects)),
        "Your list replaces the old one. To keep a Value or a Stress, cancel and list it too."
        if (old.values, old.stresses) != (new.values, new.stresses)
        else "",
    )
    return ask_to_confirm(question, ids.ConfirmSettings(campaign.id, upload), upload)
