"""The only module that uses simcord, the stand-in for Discord. It needs the pinned version."""

import json
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import discord
import simcord
from simcord.actors import MemberActor as Member
from simcord.backend.access import can_access_channel
from simcord.backend.models import Message, Overwrite
from simcord.builders import ChannelHandle
from simcord.components import walk_components
from simcord.enums import OverwriteType
from simcord.preview import Preview, _markdown, _messages
from simcord.preview._component_projection import _embed_projection
from simcord.preview._server import PreviewServer
from simcord.results import ResponseMessage

from bot.client import create_bot
from bot.config import Misconfigured
from bot.features.table.upkeep import DEBOUNCE
from bot.messaging.delivery import as_message
from bot.practice import mending
from bot.ui.post import Post
from engine.core.dice import Roller

__all__ = ["Member", "Message", "PracticeServer", "open_server"]

# Long enough to take in a pinned board's redrawing.
_SHORT_WAIT = DEBOUNCE + 1


class _Discord(simcord.Env):
    """A simulated Discord whose clock follows real time, and skips the bot's short waits."""

    def __init__(self, bot: discord.Client) -> None:
        super().__init__(bot, settle_timeout=60)
        self.backend.clock._epoch = datetime.now(UTC)
        self.backend.bot_user.name = "Tagscene"
        self._opened = time.monotonic()

    def _begin_operation(self, label: str) -> None:
        super()._begin_operation(label)
        if label == "preview.action" and self._preview:
            self.backend.advance_clock(max(0.0, time.monotonic() - self._opened - self._virtual_time))
            self._preview.capture_time = self.now()

    def _schedule_timer(self, record: Any, *rest: Any) -> None:
        """Does nothing, so that the bot's timers fire only when the clock is moved past them."""

    async def _settle_internal(self, **options: Any) -> None:
        await super()._settle_internal(**{**options, "timeout": self.settle_timeout, "idle": 0.005})
        while (wait := self._next_wait()) < _SHORT_WAIT:
            self.backend.advance_clock(wait)
            await super()._settle_internal(idle=0.005)

    def _next_wait(self) -> float:
        timers = (each for each in self._work.callbacks if each.handle and not each.handle.cancelled())
        waits = (each.when - self._virtual_time for each in timers if each.when is not None)
        return max(1e-6, min(waits, default=_SHORT_WAIT))


class PracticeServer:
    """A server with one channel, and any side rooms that are added."""

    def __init__(self, env: simcord.Env, name: str) -> None:
        self._env = env
        self._guild = env.create_guild(name)
        self.channel = self._guild.create_text_channel("table", topic="Type / to see the commands.")
        self._rooms = {self.channel.id: (self.channel, "# table")}

    async def add_thread(self, name: str, owner: Member, greeting: str) -> None:
        thread = self._env.backend.create_thread(self.channel.id, name, owner.id, type=11)
        await self._add_room(ChannelHandle(self._env, self._guild, thread), f"Thread: {name}", greeting)

    async def add_private_channel(self, name: str, members: list[Member], greeting: str) -> None:
        backend, view = self._env.backend, discord.Permissions(view_channel=True).value
        channel = self._guild.create_text_channel(name)
        backend.set_overwrite(channel.id, Overwrite(self._guild.id, OverwriteType.ROLE, deny=view))
        for reader in (backend.bot_user.id, *(each.id for each in members)):
            backend.set_overwrite(channel.id, Overwrite(reader, OverwriteType.MEMBER, allow=view))
        await self._add_room(channel, f"# {name} (private)", greeting)

    async def _add_room(self, room: ChannelHandle, label: str, greeting: str) -> None:
        self._rooms[room.id] = (room, label)
        self._env.backend.create_message(room.id, self._env.backend.bot_user.id, greeting)
        await self._env.settle()

    def join(self, name: str) -> Member:
        return self._guild.add_member(self._env.create_user(name))

    def name_of(self, member: int) -> str:
        return self._env.backend.get_user(member).name

    @property
    def messages(self) -> list[Message]:
        return list(self._env.backend.messages[self.channel.id].values())

    def welcome(self, post: Post) -> None:
        """Posts a message from the bot that no command asked for."""
        backend, message = self._env.backend, as_message(post)
        view = message.get("view")
        controls = view.to_components() if view else []
        flags = discord.MessageFlags(components_v2=isinstance(view, discord.ui.LayoutView)).value
        author, text = backend.bot_user.id, message["content"]
        backend.create_message(self.channel.id, author, text, components=controls, flags=flags)

    def clear(self) -> None:
        self._env.backend.messages[self.channel.id].clear()

    def controls(self, message: Message) -> list[dict[str, Any]]:
        """Lists a message's buttons and menus, as Discord's API describes them."""
        return [part for part in walk_components(message.components) if "custom_id" in part]

    def handle(self, message: Message) -> ResponseMessage:
        """Wraps a message in the form that a Member's `click`, `select` and `react` take."""
        return ResponseMessage(self._env, message)

    @asynccontextmanager
    async def page(self, viewers: list[Member], port: int | None) -> AsyncIterator[Preview]:
        """Serves the page, on loopback only and at an address that holds a secret."""
        page = self._env.preview(self.channel, viewers=viewers, layout="channel", port=port)
        prepare = _markdown._discord_multiline_quotes
        with (
            patch.object(page, "_publish", _make_scroller(page)),
            patch.object(page, "_action", self._make_room_switcher(page)),
            patch.object(PreviewServer, "_static", _make_file_server(self._list_rooms(viewers))),
            patch.object(_messages, "_embed_projection", _project_with_icon),
            patch.object(_markdown, "_discord_multiline_quotes", lambda text: _end_lists(prepare(text))),
        ):
            try:
                async with page:
                    yield page
            except simcord.SetupError as error:
                if not isinstance(error.__cause__, OSError):
                    raise
                raise Misconfigured(
                    f"Port {port} is taken or not allowed. Leave out --port for a free one."
                ) from error

    def _list_rooms(self, viewers: list[Member]) -> list[dict[str, Any]]:
        """Lists the channels and threads for the page's menu, each with the viewers who can see it."""
        return [
            {
                "id": str(at),
                "label": label,
                "viewers": [str(each.id) for each in viewers if can_access_channel(self._env, at, each)],
            }
            for at, (_, label) in self._rooms.items()
        ]

    def _make_room_switcher(self, preview: Preview) -> Callable[..., Awaitable[Any]]:
        """Wraps simcord's action handler so that each browser page can be in its own channel or thread.

        simcord has one current channel for all pages, so it is set again before each action.
        """
        act = preview._action

        async def switch_and_act(context: str, body: Any) -> Any:
            if page := preview._pages.get(context):
                if isinstance(body, dict) and (wanted := body.pop("channel_id", None)) is not None:
                    viewer = preview._viewer(body.get("viewer_id"))
                    seen = {str(at): at for at in self._rooms if can_access_channel(self._env, at, viewer)}
                    page.channel_id = seen.get(str(wanted), self.channel.id)
                preview.channel = self._rooms[page.channel_id][0]
            return await act(context, body)

        return switch_and_act


def _make_file_server(rooms: list[dict[str, Any]]) -> Callable[..., Awaitable[Any]]:
    """Makes the handler that serves the practice page's CSS and JavaScript.

    It adds the files in `page/` to simcord's own, and passes the page the list of channels and threads.
    """
    serve = PreviewServer._static

    async def serve_patched(server: PreviewServer, request: Any) -> Any:
        response = await serve(server, request)
        if request.path in mending.PATHS:
            listing = f"const CHANNELS = {json.dumps(rooms)};\n" if request.path == "/app.js" else ""
            response.text = listing + mending.patch_page(request.path, response.text)
        return response

    return serve_patched


def _make_scroller(preview: Preview) -> Callable[..., None]:
    """Wraps simcord's page update so that it scrolls to the bot's newest message."""
    publish = preview._publish

    def scroll_and_publish(page: Any, *, reason: Any = "action") -> None:
        if reason == "action":
            page.target_id = preview._initial_target(page.viewer, page.channel_id)
            page.window_end_id = None
        publish(page, reason=reason)

    return scroll_and_publish


def _project_with_icon(page: Any, message: Message, embed: dict[str, Any], *rest: Any) -> dict[str, Any]:
    """Wraps simcord's rendering of an embed so that an attached file can be its icon, as on Discord."""
    if not (icon := embed.get("author", {}).get("icon_url")):
        return _embed_projection(page, message, embed, *rest)
    shown = _embed_projection(page, message, {**embed, "thumbnail": {"url": icon}}, *rest)
    found = shown.pop("thumbnail")
    # With `asset_id`, the page does not list the file under the message as well.
    asset = found.get("asset_id")
    shown["author"].update(asset_id=asset, icon_asset_id=asset, icon_available=found.get("available"))
    return shown


def _end_lists(text: str) -> str:
    """Ends each list and quote at its last line, as Discord does. In simcord it would swallow the next."""
    text = re.sub(r"^(> - .*\n)(?=> [^- ])", r"\1>\n", text, flags=re.MULTILINE)
    return re.sub(r"^((?:- |> ).*\n)(?!- |> | |\n)", r"\1\n", text, flags=re.MULTILINE)


@asynccontextmanager
async def open_server(name: str, roll: Roller | None = None) -> AsyncIterator[PracticeServer]:
    """Starts the real bot on a simulated server, with a database that is deleted afterwards."""
    with TemporaryDirectory(prefix="tagscene-practice-") as folder:
        bot = create_bot(f"sqlite:///{Path(folder, 'practice.db')}", roll=roll)
        env = _Discord(bot)
        server = PracticeServer(env, name)
        try:
            await env.start()
            yield server
        finally:
            await bot.close()
            await env.shutdown()
