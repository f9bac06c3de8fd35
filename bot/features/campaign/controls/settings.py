"""Changing settings, which asks first if that would delete anything from a sheet."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from bot.features.campaign.ids import ConfirmSettings, PlayByTheBook
from bot.features.campaign.views import campaigns, settings
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Tap
from bot.interactions.uploads import CONFIRMED, hold
from bot.storage import uploads
from bot.storage.store import Store
from bot.ui.post import Edit
from engine.actions.campaign import settings as house_rules
from engine.actions.campaign.settings import WouldDelete
from engine.campaign.settings import PlotRules, Settings

_JSON = TypeAdapter(Settings)


async def change(reply: Reply, given: dict[str, Any], close: Edit | None = None) -> None:
    try:
        await reply.change(
            lambda c: house_rules.change_keeping_all(c, reply.actor, replace(c.settings, **given)),
            campaigns.render_settings_changed,
            close=close,
        )
    except WouldDelete as question:
        upload = await hold(reply, _JSON.dump_json(Settings(**given), include=set(given)))
        await reply.send(settings.ask_to_delete(await reply.campaign(), question, upload))


async def confirm(reply: Reply, tap: Tap[ConfirmSettings]) -> None:
    upload = tap.control.upload
    data = await reply.read(uploads.fetch, reply.ticket, upload)
    held = _JSON.validate_json(data)
    # Only the settings that were typed are applied, so that any other changed meanwhile is kept.
    given = {name: getattr(held, name) for name in json.loads(data)}
    await reply.change(
        lambda c: house_rules.change(c, reply.actor, replace(c.settings, **given)),
        campaigns.render_settings_changed,
        close=CONFIRMED,
        write=partial(Store.write, upload=upload),
    )


async def play_by_the_book(reply: Reply, _tap: Tap[PlayByTheBook]) -> None:
    await change(reply, {"plot_rules": PlotRules.BOOK})


HANDLERS: Handlers = {ConfirmSettings: confirm, PlayByTheBook: play_by_the_book}
