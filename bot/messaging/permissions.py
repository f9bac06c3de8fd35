"""The permissions that the bot asks for, by the names that Discord shows."""

import discord

from engine.core import names

_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
    "add_reactions": "Add Reactions",
    "pin_messages": "Pin Messages",
}
NEEDED = discord.Permissions(**dict.fromkeys(_NAMES, True))


def lacking(held: discord.Permissions, *flags: str) -> list[str]:
    return [] if held.administrator else [_NAMES[flag] for flag in flags if not getattr(held, flag)]


def obstacles_to_reactions(client: discord.Client, channel: object, held: discord.Permissions) -> list[str]:
    """The reasons why a vote cannot be held by reactions in this channel."""
    found = []
    if lacks := lacking(held, "view_channel", "read_message_history", "add_reactions"):
        found.append(f"I lack the {names.listed(lacks)} permission{'s' if len(lacks) > 1 else ''} here")
    if isinstance(channel, discord.Thread) and channel.is_private() and not held.manage_threads:
        known = client.get_channel(channel.id)
        if not (isinstance(known, discord.Thread) and known.me):
            found.append("I have not been added to this private thread")
    return found


def to_post(channel: object) -> str:
    return _NAMES["send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"]
