"""The permissions that the bot uses, by the names that Discord shows, and what needs each."""

import discord

from engine.core import names
from engine.core.refusal import Refusal

_POSTING = "posting vote results, reminders and the `/table` board"
_NEEDED_FOR = {
    "view_channel": (
        "reaction votes, files, reminders, keeping my messages up to date and knowing who can read here"
    ),
    "send_messages": _POSTING,
    "send_messages_in_threads": f"{_POSTING}, in threads",
    "embed_links": "showing speeches with their colour and portrait",
    "attach_files": "exports, portraits, the season page and the map's picture",
    "read_message_history": "counting reactions as votes",
    "add_reactions": "voting by reaction",
    "pin_messages": "pinning the board that `/table` shows",
    "connect": "reaction votes, reminders and the `/table` board in a voice channel",
}
NEEDED = discord.Permissions(**dict.fromkeys(_NEEDED_FOR.keys() - {"connect"}, True))
"""What the invitation asks for. Only voice channels take Connect, and @everyone usually has it."""


def list_lacking(held: discord.Permissions, *flags: str) -> list[str]:
    lacking = [] if held.administrator else [flag for flag in flags if not getattr(held, flag)]
    return [flag.replace("_", " ").title().replace(" In ", " in ") for flag in lacking]


def find_missing(held: discord.Permissions, channel: object = None) -> dict[str, str]:
    """Maps each permission that the bot lacks in a channel, or for None on a server, to what needs it."""
    used = _NEEDED_FOR.keys() - {"connect"} | {*_list_needed_to_read(channel)}
    if channel is not None:
        used.remove("send_messages" if isinstance(channel, discord.Thread) else "send_messages_in_threads")
    needed = {flag: why for flag, why in _NEEDED_FOR.items() if flag in used}
    return {name: why for flag, why in needed.items() for name in list_lacking(held, flag)}


def is_outside_thread(client: discord.Client, channel: object, held: discord.Permissions) -> bool:
    """Whether this is a private thread that the bot cannot read, because nobody has added it."""
    if not (isinstance(channel, discord.Thread) and channel.is_private()) or held.manage_threads:
        return False
    known = client.get_channel(channel.id)
    return not (isinstance(known, discord.Thread) and known.me)


def list_obstacles_to_reactions(
    client: discord.Client, channel: object, held: discord.Permissions
) -> list[str]:
    """The reasons why a vote cannot be held by reactions in this channel. Call it on the event loop."""
    guild = channel.guild if isinstance(channel, discord.abc.GuildChannel | discord.Thread) else None
    if guild and not client.get_guild(guild.id):
        return ["I am not a member of this server"]
    found = []
    if lacks := list_lacking(held, *_list_needed_to_read(channel), "read_message_history", "add_reactions"):
        found.append(f"I lack the {names.join(lacks)} permission{'s' if len(lacks) > 1 else ''} here")
    if is_outside_thread(client, channel, held):
        found.append("I have not been added to this private thread")
    return found


def require_may_post(interaction: discord.Interaction) -> None:
    """Refuses to post the words of a member who could not post them here. Anyone can tap a button."""
    flag = "send_messages_in_threads" if isinstance(interaction.channel, discord.Thread) else "send_messages"
    if lacks := list_lacking(interaction.permissions, flag):
        raise Refusal(f"I cannot post your words, because you lack the {lacks[0]} permission here.")


def _list_needed_to_read(channel: object) -> tuple[str, ...]:
    is_voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return ("view_channel", "connect") if is_voice else ("view_channel",)
