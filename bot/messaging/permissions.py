"""The permissions that the bot asks for, by the names that Discord shows."""

import discord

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
FOR_BALLOTS = ("view_channel", "read_message_history", "add_reactions")


def lacking(held: discord.Permissions, *flags: str) -> list[str]:
    return [] if held.administrator else [_NAMES[flag] for flag in flags if not getattr(held, flag)]


def to_post(channel: object) -> str:
    return _NAMES["send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"]
