"""Messages about linking channels, and about whether a channel counts as private."""

from collections.abc import Mapping

from bot.storage.channel_links import DiscordPlace
from bot.ui.post import Audience, Post
from bot.ui.text import bold, bullets, cut, lines
from engine.actions.campaign.coverage import Channels
from engine.actions.outcome import Outcome
from engine.campaign.state import WHOLE_SERVER
from engine.core.rooms import Privacy, Room, Standing

ONLY_THOSE_WHO_SEE = "Only members who can see one of its channels can read it or join it."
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


def render_linked(outcome: Outcome[Channels], place: DiscordPlace, former: Room | None) -> Post:
    """`former` is where the game's table was before."""
    text = f"{bold(outcome.campaign.name)} now covers {name_channel(place)}."
    if former and outcome.campaign.home != former:
        text += f" Its table is here. From now on, what is played in <#{former.id}> is an aside."
    return Post(text)


def render_unlinked(outcome: Outcome[Channels], place: DiscordPlace) -> Post:
    name = bold(outcome.campaign.name)
    if WHOLE_SERVER in outcome.report:
        return Post(
            f"{name_channel(place)}: no longer linked to {name}, which still covers the whole server."
        )
    return Post(f"{name} no longer covers {name_channel(place)}.")


def render_covered(outcome: Outcome[Channels]) -> Post:
    name = bold(outcome.campaign.name)
    if WHOLE_SERVER in outcome.report:
        return Post(f"{name} now covers every channel of this server that has no other campaign.")
    each = cut(", ".join(f"<#{each}>" for each in sorted(outcome.report)), 1500)
    return Post(lines(f"{name} now covers only {each}.", f"{ONLY_THOSE_WHO_SEE} `/campaign link` adds one."))


def render_ordinary_set(outcome: Outcome[bool]) -> Post:
    if outcome.report:
        return Post(
            "This channel now counts as ordinary: all that is and was done here shows in every channel."
        )
    return Post(
        "From now on, this channel is judged by its permissions again. `/campaign check` says how it counts."
    )


def describe_channel(
    standing: Standing,
    missing: Mapping[str, str],
    *,
    is_marked: bool,
    is_at_table: bool,
    is_outside_thread: bool,
) -> Post:
    """Makes the answer to `/campaign check`. `missing` maps each permission that the bot lacks to its use."""
    lacks = list(bullets(f"{bold(name)}: needed for {use}." for name, use in missing.items()))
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
    return Post(lines(*_explain_standing(standing, is_marked, is_at_table), *needs), audience=Audience.CALLER)


def _explain_standing(standing: Standing, is_marked: bool, is_at_table: bool) -> list[str]:
    if is_marked:
        return [
            "This channel counts as **ordinary**, because a GM said so. What is done here shows everywhere.",
            "`/campaign channel ordinary:False` takes that back.",
        ]
    if standing.privacy is Privacy.OPEN:
        return [f"This channel counts as **ordinary**, because {_WHY[standing]}."]
    private = f"This channel counts as **private**, because {_WHY[standing]}."
    if is_at_table:
        return [
            private,
            "So is the game, and all its players can read this, so what is played here is at the table.",
        ]
    private += " What is played here is an aside."
    if standing is Standing.PRIVATE_THREAD:
        return [private, "What is done here shows only here, and I mention only the thread's members."]
    is_unknown = standing in (Standing.UNREADABLE, Standing.NO_BOT_USER)
    readers = "here, and in the history of whoever did it" if is_unknown else "to those who can read it"
    return [
        f"{private} What is done here shows only {readers}.",
        "If it holds no secrets, say so with `/campaign channel ordinary:True`. "
        "`/campaign cover whole_server:True` lets the game be played in other channels.",
    ]
