"""The stand-in's gateway: one shard's session, which can be cut, resumed or lost."""

import asyncio
import json
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import discord
from aiohttp import WSMsgType, web
from simcord.backend import serializers
from simcord.intents import required_intent

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
TRY_AGAIN = 4000


@dataclass
class Session:
    id: str
    intents: discord.Intents
    sequence: int = 0
    sent: deque = field(default_factory=lambda: deque(maxlen=1000))


class Gateway:
    """`greetings` lists what became of each connection: "ready", "resumed" or "invalid"."""

    def __init__(self, backend, changed):
        self.url = None
        self.greetings = []
        self._backend, self._changed = backend, changed
        self._session = self._socket = self._outbox = None
        self._session_ids = count(1)
        self._open, self._pong = asyncio.Event(), asyncio.Event()
        self._open.set()
        backend.subscribers.append(self._relay)

    def _relay(self, event, payload):
        if event == "GUILD_CREATE":
            # Discord leaves this field out when the bot joins a server; with it, an outage has ended.
            payload = {name: value for name, value in payload.items() if name != "unavailable"}
        self.dispatch(event, payload)

    def dispatch(self, event, payload):
        session, intent = self._session, required_intent(event, payload)
        if session is None or (intent and not getattr(session.intents, intent)):
            return
        session.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": session.sequence, "d": payload})
        session.sent.append((session.sequence, frame))
        if self._outbox is not None:
            self._outbox.put_nowait(frame)

    async def cut(self, *, resumable):
        """Closes the connection, and keeps the bot waiting until `mend`."""
        self._open.clear()
        self._outbox = None
        if not resumable:
            self._session = None
        await self._socket.close(code=TRY_AGAIN)

    async def ping(self):
        """Waits for a WebSocket pong, which the bot's event loop sends as soon as it is free."""
        self._pong.clear()
        await self._socket.ping()
        await self._pong.wait()

    def mend(self):
        self._open.set()

    async def serve(self, request):
        await self._open.wait()
        socket, outbox = web.WebSocketResponse(autoping=False), asyncio.Queue()
        await socket.prepare(request)
        outbox.put_nowait(json.dumps({"op": HELLO, "d": {"heartbeat_interval": 41250}}))
        sending = asyncio.create_task(_send(socket, outbox))
        try:
            async for message in socket:
                if message.type is WSMsgType.TEXT:
                    self._receive(socket, outbox, message.json())
                elif message.type is WSMsgType.PONG:
                    self._pong.set()
        finally:
            sending.cancel()
            if self._outbox is outbox:
                self._outbox = None
        return socket

    def _receive(self, socket, outbox, frame):
        if frame["op"] == HEARTBEAT:
            outbox.put_nowait(json.dumps({"op": HEARTBEAT_ACK}))
        elif frame["op"] in (IDENTIFY, RESUME):
            self._socket, self._outbox = socket, outbox
            greet = self._identify if frame["op"] == IDENTIFY else self._resume
            self.greetings.append(greet(frame["d"]))
            self._changed()

    def _identify(self, hello):
        backend = self._backend
        self._session = Session(f"session-{next(self._session_ids)}", discord.Intents(hello["intents"]))
        ready = {
            "v": 10,
            "user": serializers.user_payload(backend.bot_user),
            "guilds": [{"id": str(guild), "unavailable": True} for guild in backend.guilds],
            "session_id": self._session.id,
            "resume_gateway_url": self.url,
            "shard": hello["shard"],
            "application": {"id": str(backend.application_id), "flags": 0},
        }
        self.dispatch("READY", ready)
        for guild in backend.guilds.values():
            available = {**serializers.guild_create_payload(backend, guild), "unavailable": False}
            self.dispatch("GUILD_CREATE", available)
        return "ready"

    def _resume(self, hello):
        if self._session is None or self._session.id != hello["session_id"]:
            self._outbox.put_nowait(json.dumps({"op": INVALID_SESSION, "d": False}))
            return "invalid"
        for sequence, frame in self._session.sent:
            if sequence > hello["seq"]:
                self._outbox.put_nowait(frame)
        self.dispatch("RESUMED", {})
        return "resumed"


async def _send(socket, outbox):
    with suppress(ConnectionError):
        while True:
            await socket.send_str(await outbox.get())
