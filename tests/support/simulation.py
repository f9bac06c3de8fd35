"""The tests' one door to simcord, private parts included."""

from contextlib import contextmanager
from unittest import mock

import discord
import simcord
from simcord.actors import _component_interaction as use_component
from simcord.backend import serializers
from simcord.backend.errors import BackendError
from simcord.backend.models import Overwrite
from simcord.builders import ChannelHandle
from simcord.components import walk_components
from simcord.enums import OverwriteType
from simcord.http import router
from simcord.results import ResponseMessage

__all__ = [
    "BackendError",
    "ChannelHandle",
    "Overwrite",
    "OverwriteType",
    "ResponseMessage",
    "Simulation",
    "intercepted",
    "use_component",
    "walk_components",
]

PATIENCE = 30.0


class Simulation(simcord.Env):
    """simcord without its waiting.

    A timer of the bot's fires only when the test moves the clock, unless it is shorter than `real_under`
    seconds. So a debounce costs no time, and a busy machine never makes the bot defer.
    """

    def __init__(self, bot):
        super().__init__(bot, settle_timeout=PATIENCE)
        self.real_under = 0.1
        self.holding = False

    def create_guild(self, *arguments, **options):
        """Discord leaves out `unavailable` when the bot joins a server; with it, an outage has ended."""
        describe = serializers.guild_create_payload

        def as_joined(*about):
            return {name: value for name, value in describe(*about).items() if name != "unavailable"}

        with mock.patch.object(serializers, "guild_create_payload", as_joined):
            return super().create_guild(*arguments, **options)

    def _schedule_timer(self, record, *rest):
        if record.when - self._virtual_time < self.real_under:
            super()._schedule_timer(record, *rest)

    async def _settle_internal(self, **options):
        if not self.holding:
            await super()._settle_internal(**{**options, "timeout": PATIENCE, "idle": 0.002})

    def transcript(self):
        return "\n".join(super().transcript().splitlines()[-40:])


@contextmanager
def intercepted(handle):
    """Sends each of the bot's requests to `handle(forward, method, path, json, params, files)`."""
    dispatch = router.dispatch

    def intercept(backend, method, path, *, json=None, params=None, files=None, **rest):
        def forward():
            return dispatch(backend, method, path, json=json, params=params, files=files, **rest)

        return handle(forward, method, path, json, params or {}, files or [])

    with (
        mock.patch.object(router, "dispatch", intercept),
        mock.patch.object(serializers, "channel_payload", _obfuscate_channel),
    ):
        yield


_channel_payload = serializers.channel_payload


def _obfuscate_channel(backend, channel):
    """Discord hides the name and the overwrites of a channel that the bot cannot view."""
    payload, guild, view = (
        _channel_payload(backend, channel),
        channel.guild_id,
        discord.Permissions.view_channel.flag,
    )
    if (
        guild
        and not channel.is_thread
        and not backend.compute_permissions(guild, backend.bot_user.id, channel.id) & view
    ):
        shut = {"id": str(guild), "type": 0, "allow": "0", "deny": str(view)}
        payload.update(name="___hidden___", permission_overwrites=[shut])
    return payload
