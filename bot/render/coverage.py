"""Linking and unlinking channels."""

from bot.render.post import Post
from bot.render.text import bold, cut, lines
from bot.storage.channel_links import Place
from engine.actions.coverage import WHOLE_SERVER, Channels
from engine.actions.outcome import Outcome

ONLY_THOSE_WHO_SEE = "Only members who can see one of its channels can read it or join it."


def channel(place: Place) -> str:
    return f"<#{place.channel}>" + ("" if place.parent else " and its threads")


def linked(outcome: Outcome[Channels], place: Place) -> Post:
    return Post(f"{bold(outcome.campaign.name)} now covers {channel(place)}.")


def unlinked(outcome: Outcome[Channels], place: Place) -> Post:
    name = bold(outcome.campaign.name)
    if WHOLE_SERVER in outcome.report:
        return Post(f"{channel(place)}: no longer linked to {name}, which still covers the whole server.")
    return Post(f"{name} no longer covers {channel(place)}.")


def covered(outcome: Outcome[Channels]) -> Post:
    name = bold(outcome.campaign.name)
    if WHOLE_SERVER in outcome.report:
        return Post(f"{name} now covers every channel of this server that has no other campaign.")
    each = cut(", ".join(f"<#{each}>" for each in sorted(outcome.report)), 1500)
    return Post(lines(f"{name} now covers only {each}.", f"{ONLY_THOSE_WHO_SEE} `/campaign link` adds one."))
