"""What is said of a campaign as a whole: its start, settings, channels, export and end."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.announcing.formats import describe_setting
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

MAKE_ORDINARY = (
    "Stop treating this channel as private? Everything played here, past and future, will show in everyone's "
    "recaps and history. That includes its private scenes."
)
_WHY = {
    Standing.OPEN: "everyone on the server can read it",
    Standing.AS_OPEN_AS_ANY: "anyone who can read the rest of the server can read it",
    Standing.SOME_SHUT_OUT: "it shuts out some roles or members that other channels let in",
    Standing.HIDDEN: "it is hidden from @everyone, and only some roles or members are let in",
    Standing.UNREADABLE: "I cannot see who reads it",
    Standing.NO_BOT_USER: "I am not a member of this server, and cannot see who reads it",
    Standing.PRIVATE_THREAD: "it is a private thread",
}


def name_channel(place: DiscordPlace) -> str:
    return f"<#{place.channel}>" + ("" if place.parent else " and its threads")


def ask_to_open(campaign: Campaign, who: str) -> str:
    seen = "They will see its story, sheets and history, except for its private scenes."
    return f"{bold(campaign.name)} is a private game. Open it to {who}? {seen}"


def render_linked(outcome: Outcome[None], place: DiscordPlace) -> Post:
    text = f"{bold(outcome.campaign.name)} can now be played in {name_channel(place)}."
    if (former := outcome.before.home) and outcome.campaign.home != former:
        text += f" This is its main channel now. From now on, anything played in <#{former.id}> is private."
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
    who = "Only people who can see one of its channels can follow or join."
    return Post(f"{name} is now played only in {each}.\n{who} Add channels with `/campaign link`.")


def render_ordinary_set(outcome: Outcome[bool]) -> Post:
    if outcome.report:
        return Post("This channel no longer counts as private. Its play, past and future, is open to all.")
    return Post("This channel's permissions decide again whether it is private. See `/campaign check`.")


def list_needs(standing: Standing, missing: Mapping[str, str], *, is_outside_thread: bool) -> list[str]:
    """Says what the bot needs in a channel. `missing` maps each permission that it lacks to its use."""
    lacks = bullets(f"{bold(name)}: needed for {use}." for name, use in missing.items())
    if standing is Standing.NO_BOT_USER:
        needs = [
            "Until I am added to this server, I cannot count ✅ votes, pin `/table` or send reminders. "
            "Whoever runs this bot can get an invite link with `tagscene invite`."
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
        told = "A GM has told me that this channel is **not private**, so play here shows in every recap."
        return [told, "`/campaign channel ordinary:False` takes that back."]
    if standing.privacy is Privacy.OPEN:
        return [f"This channel is **not private**, because {_WHY[standing]}."]
    private = f"This channel counts as **private**, because {_WHY[standing]}."
    if where.venue_in(campaign).aside is None:
        return [private, "So is the whole game, so nothing played here is kept from its players."]
    if standing is Standing.PRIVATE_THREAD:
        return ["This is a **private** thread, so scenes played here stay here, and I ping only its members."]
    is_unknown = standing in (Standing.UNREADABLE, Standing.NO_BOT_USER)
    readers = "here, though players can see their own moves in `/history`" if is_unknown else "to its readers"
    return [
        f"{private} I show its scenes only {readers}.",
        "No secrets here? Tell me with `/campaign channel ordinary:True`.",
        "To play in other channels too, use `/campaign cover whole_server:True`.",
    ]


# Starting, setting up, moving and deleting a campaign.


def render_started(outcome: Outcome[bool], place: DiscordPlace, standing: Standing) -> News:
    campaign, ways = outcome.campaign, list_ways(outcome.campaign)
    covers = "every channel of this server" if outcome.report else name_channel(place)
    private = book = ""
    if standing.is_hidden:
        private = "This channel is private, so only those who can see it can read or join the game. "
        private += "To open the game to everyone, use `/campaign cover whole_server:True`."
    [buttons] = ids.make_play_rows(campaign.id)
    if campaign.settings.smallville:
        buttons += (Button("Play by the book", ids.PlayByTheBook(campaign.id)),)
        book = " Extra Traits in a roll are free. Tap **Play by the book** to charge Plot Points for them."
    begun = f"{bold(campaign.name)} has begun, with {mentions(campaign.gms)} as GM."
    tail = lines(
        private,
        "Each player needs a Lead:",
        *ways.values(),
        "Then tap **Play**, or use `/play`, to see what you can do. `/help` explains the rest.",
        f"The house rules are in `/campaign settings`.{book}",
        "" if outcome.report else "-# Meant to bring another campaign here instead? Use `/campaign link`.",
    )
    text = f"{begun} Episode 1 is under way, and you can play in {covers}."
    return News(Post(text, (tuple(ways), buttons)), tail)


def render_settings(campaign: Campaign) -> Post:
    rules = (f"{describe_setting(campaign.settings, name)}." for name in campaign.settings.names_in_play)
    tail = "A GM can change these with `/campaign settings`."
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
        f"It comes in {len(parts)} files. Keep them all, and import them one by one." if parts[1:] else "",
        "The log of rolls and changes is not included. To save that too, use `/history file:True`.",
    )
    posts = []
    for number, (ending, data) in enumerate(parts, start=1):
        which = f"Part {number} of {len(parts)}" if parts[1:] else ""
        file = File(make_file_name(f"{campaign.name} {which}", ending), data)
        posts.append(Post(f"{which} of {bold(campaign.name)}.", files=(file,), private=True))
    return replace(posts[0], text=text, then=tuple(posts[1:]))


def ask_for_parts(file: Campaign, lacking: Sequence[int]) -> Post:
    which = f"part{'s' if lacking[1:] else ''} {names.join([*map(str, lacking)])}"
    text = f"Got it. For {bold(file.name)} I still need {which}, so use `/campaign import` again."
    return Post(f"{text} Nothing changes until I have them all.", private=True)


def describe_story_fate(present: Campaign, *, is_copy: bool) -> str:
    """Says what an import would do to the present story."""
    if is_copy:
        return "The file is a saved copy of this campaign, so your story posts will all stay."
    if not (present.leads or present.story):
        return ""
    posts = format_count(sum(each.is_spoken for each in present.story), "post")
    lost = f"you will lose the story so far ({posts})"
    return f"The file is a different campaign, so {lost}. I will send you an export first."


def ask_to_import(file: Campaign, over: Campaign | None, upload: int, fate: str, *, widens: bool) -> Post:
    parts = [f"Start {_name_with_size(file)} here, with you as a GM?"]
    if over:
        parts = [
            f"Replace {_name_with_size(over)} with the file's {_name_with_size(file)}?",
            fate,
            "`/undo` can bring today's sheets back, but not open votes or Complication requests.",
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
    what = "Some play" if campaign.waiting_items else "Pathways"
    tail = f"{what} was left unfinished. `/pending` posts it here." if campaign.waiting else ""
    text = f"I have imported {_name_with_size(campaign)}, run by {mentions(campaign.gms)}."
    return News(Post(text), tail, lists_changes=False)


def ask_to_delete(campaign: Campaign) -> Post:
    warning = "This cannot be undone. To keep a copy, use `/campaign export` first."
    question = f"Delete {_name_with_size(campaign)} and all its history?\n{warning}"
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
    return Post(f"{text} Wait a little, then tap Confirm again for the rest.", private=True)


def _name_with_size(campaign: Campaign) -> str:
    sheets = format_count(len(campaign.leads), "sheet")
    return f"{bold(campaign.name)} (episode {campaign.episode.number}, {sheets})"


def ask_to_drop_traits(campaign: Campaign, asked: WouldDelete, upload: int) -> Post:
    old, new = campaign.settings, asked.settings
    renamed = match_renames(old.values, new.values) | match_renames(old.stresses, new.stresses)
    effects = [
        *asked.losses,
        *(f"{was} becomes “{now}”" for now, was in renamed.items() if now != was),
    ]
    question = lines(
        "Are you sure? If you confirm:",
        *bullets(map(plain, effects)),
        "If you meant to keep something, cancel and put it back in your list."
        if (old.values, old.stresses) != (new.values, new.stresses)
        else "",
    )
    return ask_to_confirm(question, ids.ConfirmSettings(campaign.id, upload), upload)
