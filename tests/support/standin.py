"""A stand-in for Discord on a loopback port: simcord's model of it, behind real HTTP and a WebSocket."""

import asyncio
import io
import json
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fnmatch import fnmatch
from types import SimpleNamespace

import discord
from aiohttp import web
from simcord.backend import Backend
from simcord.backend.cdn import CDN_BASE
from simcord.backend.errors import BackendError
from simcord.http import router

from tests.support.standin_gateway import Gateway

HOST, API = "127.0.0.1", "/api/v10"
TOKEN = "MTAwMDAwMDAwMDAwMDAwMDAw.standin.only-the-stand-in-knows-this-token"
PATIENCE = 30
"""Seconds to wait for anything. Only a failing test waits this long."""


@dataclass
class Fault:
    """Answers `times` matching requests with `status`: after carrying them out, if `applied`.

    With no status it leaves them hanging until `released` is set, and then drops them.
    """

    method: str
    path: str
    status: int | None
    times: int = 1
    applied: bool = False
    hits: int = 0
    released: asyncio.Event = field(default_factory=asyncio.Event)


class StandIn:
    """`watchers` are called, by interaction token, with the time that each request about it arrived."""

    def __init__(self):
        self.backend = Backend(clock=SimpleNamespace(now=lambda: datetime.now(UTC)))
        self.gateway = Gateway(self.backend, self._wake)
        self.watchers = {}
        self.endpoint_url, self.port = None, 0
        self.logins = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        self.bits_per_second = None
        """The speed of the bot's line to Discord, if it is a slow one."""
        self._faults, self._nonces = [], {}
        self._changed = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(client_max_size=2**25)
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_get("/attachments/{path:.*}", self._download)
        app.router.add_route("*", API + "/{path:.*}", self._serve)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await self.listen()
        self.gateway.url = f"ws://{HOST}:{self.port}/gateway"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def listen(self):
        """Opens the port, or opens it again after `site.stop()`."""
        self.site = web.TCPSite(self._runner, HOST, self.port, backlog=4096)
        await self.site.start()
        self.port = self._runner.addresses[0][1]

    def fail(self, method, path, status, **how):
        self._faults.append(fault := Fault(method, path, status, **how))
        return fault

    def hang(self, method, path):
        return self.fail(method, path, None)

    async def until(self, condition):
        """Looks again after each thing that the bot does, and returns the first true value."""
        async with asyncio.timeout(PATIENCE):
            while not (value := condition()):
                self._changed.clear()
                await self._changed.wait()
        return value

    def attach(self, channel, name, data):
        stored = self.backend.cdn.store_attachment(self.backend.snowflake(), channel, name, data, None)
        url = stored["url"].replace(CDN_BASE, f"http://{HOST}:{self.port}")
        return {**stored, "url": url, "proxy_url": url}

    def forget_traffic(self):
        """Keeps a long run from growing."""
        self.backend.transcript.clear()
        self.backend.http_requests.clear()
        self.watchers.clear()

    def _wake(self):
        self._changed.set()

    async def _download(self, request):
        return web.Response(body=self.backend.cdn.get(CDN_BASE + request.path))

    async def _serve(self, request):
        try:
            body, files = await _read(request)
        except ConnectionError:
            return web.Response(status=400)
        if self.bits_per_second:
            await asyncio.sleep(8 * (request.content_length or 0) / self.bits_per_second)
        arrived, path = time.perf_counter(), request.rel_url.raw_path.removeprefix(API)
        fault = self._fault(request.method, path)
        if fault is None or fault.applied:
            response = self._answer(request, path, body, files)
        if _by_token(path) and (watcher := self.watchers.get(path.split("/")[3])):
            watcher(arrived)
        self._wake()
        return response if fault is None else await _failure(fault)

    def _fault(self, method, path):
        for fault in self._faults:
            if fault.hits < fault.times and fault.method == method and fnmatch(path, fault.path):
                fault.hits += 1
                return fault
        return None

    def _answer(self, request, path, body, files):
        if not _by_token(path) and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _json({"code": 0, "message": "401: Unauthorized"}, 401)
        if path == "/gateway/bot":
            return _json({"url": self.gateway.url, "shards": 1, "session_start_limit": self.logins})
        # Discord answers a repeated nonce with the message that it already has.
        nonce = body["nonce"] if isinstance(body, dict) and body.get("enforce_nonce") else None
        if nonce in self._nonces:
            return _json(self._nonces[nonce])
        try:
            answer = router.dispatch(
                self.backend, request.method, path, json=body, params=dict(request.query), files=files
            )
        except BackendError as error:
            return _json(error.to_json(), error.status)
        if path.endswith("/applications/@me"):
            answer["interactions_endpoint_url"] = self.endpoint_url
        if path == "/users/@me/guilds":
            answer = [self._as_listed(server) for server in answer]
        if nonce is not None:
            self._nonces[nonce] = answer
        return web.Response(status=204) if answer is None else _json(answer)

    def _as_listed(self, server):
        """Discord lists a server in brief, with what the bot's roles allow there."""
        guild = self.backend.guilds[int(server["id"])]
        held = 0
        for role in (guild.id, *guild.members[self.backend.bot_user.id].role_ids):
            held |= guild.roles[role].permissions
        return {"id": server["id"], "name": server["name"], "owner": False, "permissions": str(held)}


def _by_token(path):
    return path.startswith(("/interactions/", "/webhooks/"))


async def _read(request):
    if request.content_type != "multipart/form-data":
        return json.loads(await request.read() or "null"), []
    form = await request.post()
    files = [part for part in form.values() if isinstance(part, web.FileField)]
    uploads = [discord.File(io.BytesIO(part.file.read()), part.filename) for part in files]
    return json.loads(form["payload_json"]), uploads


async def _failure(fault):
    if fault.status is None:
        await fault.released.wait()
    body = {"code": 0, "message": "A fault of the stand-in", "retry_after": 0.05, "global": False}
    return _json(body, fault.status or 500)


def _json(body, status=200):
    # discord.py wants exactly this type, and takes a 429 with no Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 standin"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)
