"""Makes simcord refuse what Discord refuses, and remember what Discord remembers."""

import re
from datetime import timedelta
from urllib.parse import unquote

import discord

from tests.support import limits
from tests.support.simulation import BackendError

MALFORMED = 50035
FILE_LIMIT = 10 * 2**20
NONCE_LIFE = timedelta(minutes=3)

_MESSAGES = re.compile(r"/channels/(\d+)/messages(/.*)?")
_PIN = re.compile(r"/channels/(\d+)/messages/pins/(\d+)")
_REACTORS = re.compile(r"/channels/\d+/messages/(\d+)/reactions/([^/]+)")
_TOKEN = re.compile(r"/(?:interactions|webhooks)/\d+/([^/]+)")


class Strictness:
    """`problems` holds the requests that no bot should send, whether or not it handles the refusal."""

    def __init__(self, backend):
        self.backend = backend
        self.problems = []
        self.bursts = set()
        self.pings = {}
        self.made_to_fail = set()
        self.refuses_uploads_with = None
        """The code with which every upload is refused, if any."""
        self.picks = {}
        """What a menu still shows as picked, by message and then by member and `custom_id`."""
        self._forms = {}
        self._nonces = {}
        self._thread_texts = {}

    def handle(self, forward, method, path, json, params, files):
        try:
            self._check_limits(method, path, json, files)
            self._check_permissions(path, json, files)
            self._check_thread(method, path)
            if files and self.refuses_uploads_with:
                raise BackendError(403, self.refuses_uploads_with, "The upload was refused")
            self._show_first_form(path, json)
            answer = self._answer(forward, method, path, json, params)
        except BackendError as error:
            if error.code == MALFORMED:
                self.problems.append(f"Discord refuses {method} {path}: {error.message}")
            # An interaction whose answer the test itself had refused is not the bot's fault.
            if "injected by test" in error.message and (token := _TOKEN.match(path)):
                self.made_to_fail.add(token[1])
            raise
        if method == "PATCH" and "components" in answer:
            self.picks.pop(int(answer["id"]), None)
        elif (
            path.endswith("/callback")
            and json["type"] == discord.InteractionResponseType.message_update.value
        ):
            self.picks.pop(int(answer["resource"]["message"]["id"]), None)
        self._note_pings()
        self._check_thread_mentions()
        return answer

    def set_archived(self, thread_id, archived):
        thread = self.backend.edit_channel(thread_id, {}, thread_metadata={"archived": archived})
        # A bot that connects is told only of active threads.
        guild = self.backend.get_guild(thread.guild_id)
        others = [each for each in guild.thread_ids if each != thread_id]
        guild.thread_ids[:] = others if archived else [*others, thread_id]

    def is_archived(self, channel_id):
        metadata = self.backend.get_channel(channel_id).thread_metadata
        return metadata is not None and metadata.archived

    def _check_limits(self, method, path, json, files):
        found = []
        if method == "PUT" and path.endswith("/commands"):
            found += limits.command_problems(json)
        elif path.endswith("/callback"):
            found += limits.choice_problems((json.get("data") or {}).get("choices", ()))
        elif isinstance(json, dict) and len(str(json.get("nonce", ""))) > 25:
            found.append("a nonce is over 25 characters")
        found += [f"{file.filename} is over 10 MiB" for file in files if _size(file) > FILE_LIMIT]
        if found:
            raise BackendError(400, MALFORMED, "; ".join(found))

    def _check_permissions(self, path, json, files):
        body = json.get("data") or json if isinstance(json, dict) else {}
        if (match := _MESSAGES.fullmatch(path)) and self._is(int(match[1]), discord.ChannelType.voice):
            self._require(int(match[1]), "connect")
        if files:
            self._require(self._channel_of(path), "attach_files")
        if body.get("embeds") and not self._has(self._channel_of(path), "embed_links"):
            # Discord drops the embeds, and refuses the message only if that leaves it empty.
            body["embeds"] = []
            if not (body.get("content") or files):
                self._require(self._channel_of(path), "embed_links")

    def _show_first_form(self, path, json):
        """A phone shows a form as it was when it first saw that `custom_id`."""
        if path.endswith("/callback") and json["type"] == discord.InteractionResponseType.modal.value:
            member = self.backend.interactions[int(path.split("/")[2])].user_id
            json["data"] = self._forms.setdefault((member, json["data"]["custom_id"]), json["data"])

    def _check_thread(self, method, path):
        match = _MESSAGES.fullmatch(path)
        if match and method in ("PATCH", "PUT", "DELETE") and self.is_archived(int(match[1])):
            raise BackendError(400, 50083, "Thread is archived")

    def _answer(self, forward, method, path, json, params):
        if match := _PIN.fullmatch(path):
            return self._pin(forward, int(match[1]))
        if method == "GET" and (match := _REACTORS.fullmatch(path)):
            return self._reactors(forward(), int(match[1]), unquote(match[2]), params)
        match = _MESSAGES.fullmatch(path)
        if match and method == "POST" and not match[2]:
            return self._post(forward, int(match[1]), json)
        answer = forward()
        if match and isinstance(answer, dict):
            self._count_bursts(answer)
        return answer

    def _pin(self, forward, channel_id):
        self._require(channel_id, "pin_messages")
        # simcord asks for Manage Messages, which Discord no longer does.
        real = self.backend.require_permissions
        self.backend.require_permissions = lambda guild, user, channel, *_: real(guild, user, channel)
        try:
            return forward()
        finally:
            del self.backend.require_permissions

    def _post(self, forward, channel_id, json):
        nonce, now = json.get("nonce"), self.backend.clock.now()
        if json.get("enforce_nonce") and nonce in self._nonces:
            sent, message = self._nonces[nonce]
            if now - sent < NONCE_LIFE:
                return message
        message = forward()
        if nonce is not None:
            self._nonces[nonce] = (now, message)
        if self.is_archived(channel_id):
            self.set_archived(channel_id, False)
        return message

    def _reactors(self, users, message_id, emoji, params):
        burst, after = int(params.get("type", 0)) == 1, int(params.get("after", 0))
        listed = [
            user
            for user in sorted(users, key=lambda user: int(user["id"]))
            if ((message_id, emoji, int(user["id"])) in self.bursts) == burst and int(user["id"]) > after
        ]
        return listed[: int(params.get("limit", 25))]

    def _count_bursts(self, message):
        for reaction in message.get("reactions", ()):
            key = (int(message["id"]), reaction["emoji"]["name"])
            burst = sum(each[:2] == key for each in self.bursts)
            reaction["count_details"] = {"normal": reaction["count"] - burst, "burst": burst}

    def _note_pings(self):
        """Only a new message notifies anyone, so later edits are not read."""
        for messages in self.backend.messages.values():
            newest = next(reversed(messages.values()), None)
            if newest and newest.id not in self.pings:
                self.pings[newest.id] = [] if newest.is_ephemeral else list(newest.ping_user_ids)
                policy = newest.allowed_mentions
                everyone = policy.everyone and re.search("@everyone|@here", newest.content)
                if everyone or newest.ping_role_ids:
                    self.problems.append(f"A message pings everyone, or a role: {newest.content!r}")

    def _check_thread_mentions(self):
        """Discord adds to a private thread whomever a bot's message or edit mentions there."""
        for channel_id, messages in self.backend.messages.items():
            if not self._is(channel_id, discord.ChannelType.private_thread):
                continue
            inside = self.backend.get_channel(channel_id).thread_members
            for each in messages.values():
                text = f"{each.content} {each.components}"
                is_ours = each.author_id == self.backend.bot_user.id and not each.is_ephemeral
                if is_ours and self._thread_texts.get(each.id) != text:
                    self._thread_texts[each.id] = text
                    if any(int(member) not in inside for member in re.findall(r"<@!?(\d+)>", text)):
                        self.problems.append(f"A mention adds someone to a private thread: {each.content!r}")

    def _is(self, channel_id, kind):
        channel = self.backend.channels.get(channel_id)
        return channel is not None and channel.type == kind.value

    def _channel_of(self, path):
        if match := _MESSAGES.fullmatch(path):
            return int(match[1])
        interaction = self.backend.interaction_tokens[_TOKEN.match(path)[1]]
        return self.backend.interactions[interaction].channel_id

    def _has(self, channel_id, permission):
        guild_id = self.backend.get_channel(channel_id).guild_id
        held = self.backend.compute_permissions(guild_id, self.backend.bot_user.id, channel_id)
        return getattr(discord.Permissions(held), permission)

    def _require(self, channel_id, permission):
        guild_id = self.backend.get_channel(channel_id).guild_id
        self.backend.require_permissions(guild_id, self.backend.bot_user.id, channel_id, permission)


def _size(file):
    at = file.fp.tell()
    size = file.fp.seek(0, 2)
    file.fp.seek(at)
    return size
