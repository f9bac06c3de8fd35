"""The permissions that the bot uses, by the names that Discord shows, and what needs each."""

from dataclasses import dataclass

import discord

from engine.core import names
from engine.core.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Permission:
    """A Discord permission that the bot uses. `needed_for` lists what will not work without it."""

    name: str
    needed_for: str


_POSTING = "posting vote results, reminders and the `/table` board"
PERMISSIONS = {
    "view_channel": Permission(
        "View Channel",
        "reaction votes, files, reminders, keeping my messages up to date and knowing who can read here",
    ),
    "send_messages": Permission("Send Messages", _POSTING),
    "send_messages_in_threads": Permission("Send Messages in Threads", f"{_POSTING}, in threads"),
    "embed_links": Permission("Embed Links", "showing speeches with their colour and portrait"),
    "attach_files": Permission("Attach Files", "exports, portraits, the season page and the map's picture"),
    "read_message_history": Permission("Read Message History", "counting reactions as votes"),
    "add_reactions": Permission("Add Reactions", "voting by reaction"),
    "pin_messages": Permission("Pin Messages", "pinning the board that `/table` shows"),
    "connect": Permission("Connect", "reaction votes, reminders and the `/table` board in a voice channel"),
}
NEEDED = discord.Permissions(**dict.fromkeys(PERMISSIONS.keys() - {"connect"}, True))
"""What the invitation asks for. Only voice channels take Connect, and @everyone usually has it."""


def list_lacking(held: discord.Permissions, *flags: str) -> list[str]:
    return [] if held.administrator else [PERMISSIONS[flag].name for flag in flags if not getattr(held, flag)]


def find_missing(held: discord.Permissions, channel: object = None) -> list[Permission]:
    """Lists the permissions that the bot needs and lacks in a channel or, if that is None, on a server."""
    used = PERMISSIONS.keys() - {"connect"} | {*_list_needed_to_read(channel)}
    if channel is not None:
        used.remove("send_messages" if isinstance(channel, discord.Thread) else "send_messages_in_threads")
    return [each for flag, each in PERMISSIONS.items() if flag in used and list_lacking(held, flag)]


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
