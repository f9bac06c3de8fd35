"""Buttons, menus, forms and autocomplete."""

import discord

from bot.components import ballots, confirming, paging, play, scenes, settings
from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply, answer
from bot.render.controls import read_custom_id
from engine.core.refusal import Refusal

HANDLERS: dict[str, Handler] = {
    verb: handler
    for part in (ballots, confirming, paging, play, scenes, settings)
    for verb, handler in part.HANDLERS.items()
}


async def route(interaction: discord.Interaction) -> None:
    """By the control's id alone, so that it works after any restart."""
    try:
        verb, campaign, arguments = read_custom_id(interaction.custom_id or "")
    except ValueError:
        verb, campaign, arguments = "", None, []

    async def handle(reply: Reply) -> None:
        if verb not in HANDLERS:
            raise Refusal("I do not know that button. Use its command again for a new one.")
        await HANDLERS[verb](reply, Click.of(interaction, arguments))

    await answer(interaction, handle, campaign)
