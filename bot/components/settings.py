"""Changing settings, which asks first if that would delete anything from a sheet."""

import json
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from bot.components.clicks import Click, Handler
from bot.components.confirming import hold
from bot.messaging.reply import Reply
from bot.render import campaigns, settings
from bot.render.controls import Verb
from bot.render.post import Edit
from bot.storage import uploads
from engine.actions import settings as house_rules
from engine.actions.settings import WouldDelete
from engine.campaign.settings import PlotRules, Settings

_JSON = TypeAdapter(Settings)


async def change(reply: Reply, given: dict[str, Any]) -> None:
    try:
        await reply.change(
            lambda c: house_rules.change_keeping_all(c, reply.actor, replace(c.settings, **given)),
            campaigns.settings_changed,
        )
    except WouldDelete as question:
        upload = await hold(reply, _JSON.dump_json(Settings(**given), include=set(given)))
        await reply.send(settings.delete_question(await reply.campaign(), question, upload))


async def confirm(reply: Reply, click: Click) -> None:
    (upload,) = click.ids
    data = await reply.store.read(uploads.fetch, reply.ticket, upload)
    held = _JSON.validate_json(data)
    # Only what was typed, so that another change made meanwhile stays.
    given = {name: getattr(held, name) for name in json.loads(data)}
    await reply.change(
        lambda c: house_rules.change(c, reply.actor, replace(c.settings, **given)),
        campaigns.settings_changed,
        lambda _: Edit("Confirmed."),
        upload=upload,
    )


async def by_the_book(reply: Reply, _click: Click) -> None:
    await change(reply, {"plot_rules": PlotRules.BOOK})


HANDLERS: dict[str, Handler] = {Verb.SETTINGS: confirm, Verb.BY_THE_BOOK: by_the_book}
