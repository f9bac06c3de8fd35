"""Buttons, menus, forms and autocomplete."""

import discord

from bot.components import (
    ballots,
    builder,
    confirming,
    contests,
    forms,
    hand,
    importing,
    map,
    paging,
    pathways,
    rolls,
    scenes,
    settings,
    undo,
    uses,
)
from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply, answer
from bot.render.controls import ORIGIN, read_custom_id
from engine.core.refusal import Refusal

HANDLERS: dict[str, Handler] = {
    verb: handler
    for part in (
        ballots,
        builder,
        confirming,
        contests,
        forms,
        hand,
        importing,
        map,
        pathways,
        paging,
        rolls,
        scenes,
        settings,
        undo,
        uses,
    )
    for verb, handler in part.HANDLERS.items()
}


async def route(interaction: discord.Interaction) -> None:
    """By the control's id alone, so that it works after any restart."""
    control, _, origin = (interaction.custom_id or "").partition(ORIGIN)
    try:
        verb, campaign, arguments = read_custom_id(control)
    except ValueError:
        verb, campaign, arguments = "", None, []

    async def handle(reply: Reply) -> None:
        if verb not in HANDLERS:
            raise Refusal("I do not know that button. Use its command again for a new one.")
        click, reply.origin = Click.of(interaction, arguments), int(origin) if origin else None
        try:
            await HANDLERS[verb](reply, click)
        except Refusal as why:
            if reply.committed or not (click.typed and any(click.typed.values())):
                raise
            await forms.refuse(reply, why, click.typed)

    await answer(interaction, handle, campaign)
