"""A GM and four players on one of the stand-in's servers."""

import asyncio
import copy
import time
from functools import cached_property
from pathlib import Path

from simcord import interactions
from simcord.backend import serializers
from simcord.components import walk_components
from simcord.enums import InteractionType, OptionType

from tests.support.standin import PATIENCE

SHEET = (Path(__file__).parents[1] / "cases" / "sheets" / "clean.txt").read_text(encoding="utf-8")
LEADS = ("Mara", "Ivo", "June", "Okoro")


class Command:
    """One interaction. `acknowledged` and `answered` are seconds from its event to the bot's request."""

    def __init__(self, standin, record, payload):
        self.id, self.record = record.id, record
        self.acknowledged = self.answered = self._sent = None
        self._standin, self._payload = standin, payload
        self._done = asyncio.Event()
        # The benchmark times the 3-second limit. A test on a busy machine must not trip over it.
        record.initial_response_deadline = None

    def send(self, *, timed=False):
        """If `timed`, Discord refuses a first response that arrives after 3 seconds."""
        if timed:
            self.record.initial_response_deadline = self._standin.backend.iso_after(3)
        self._standin.watchers[self.record.token] = self._heard
        self._sent = time.perf_counter()
        self._standin.gateway.dispatch("INTERACTION_CREATE", self._payload)
        return self

    async def answer(self, patience=PATIENCE):
        async with asyncio.timeout(patience):
            await self._done.wait()
        return self

    @property
    def messages(self):
        channel = self._standin.backend.messages[self.record.channel_id]
        sent = (channel[at] for at in (self.record.message_id, *self.record.followup_ids) if at in channel)
        # A placeholder of the wrong visibility reads “…” while a follow-up takes its place.
        return [message for message in sent if message.content != "…"]

    @property
    def text(self):
        return "\n".join(message.content for message in self.messages)

    @property
    def announced(self):
        return self.answered is not None and not any(message.is_ephemeral for message in self.messages)

    def _awaits_follow_up(self):
        first = self._standin.backend.messages[self.record.channel_id].get(self.record.message_id)
        return first is not None and first.content == "…" and not self.record.followup_ids

    def _heard(self, arrived):
        # A deferred tap shows no “thinking”, so whatever comes next is its answer.
        waiting = self.record.deferred if self.acknowledged is None else self.record.loading
        waiting = waiting or (self.acknowledged is not None and self._awaits_follow_up())
        if self.record.responded and self.acknowledged is None:
            self.acknowledged = arrived - self._sent
        if self.record.responded and not waiting and self.answered is None:
            self.answered = arrived - self._sent
            self._done.set()


class Group:
    def __init__(self, standin):
        self.standin, backend = standin, standin.backend
        self.gm, *self.players = (backend.make_user(name).id for name in ("Gil", "Ana", "Ben", "Cy", "Dee"))
        self.guild = backend.create_guild("Smallville", owner_id=self.gm).id
        self.channel = backend.create_channel(self.guild, "table").id
        for player in self.players:
            backend.add_member(self.guild, player)

    async def begin(self, leads=LEADS):
        """Starts a campaign of full sheets, which the players take in turn."""
        await self.do(self.gm, "campaign start", name="Harvest")
        for at, name in enumerate(leads):
            sheet = SHEET.replace("Mara Voss", name).encode()
            await self.import_sheet(self.players[at % len(self.players)], sheet)
        return self

    async def import_sheet(self, member, sheet):
        [review] = (await self.command(member, "lead import", file=sheet).send().answer()).messages
        confirmed = await self.click(member, review, "Confirm").send().answer()
        await self.standin.until(lambda: confirmed.record.followup_ids or self.posts_after(review))

    @cached_property
    def in_thread(self):
        return self.in_new_thread()

    def in_new_thread(self):
        """The same group, typing in a new thread of its channel."""
        there = copy.copy(self)
        there.channel = self.standin.backend.create_thread(self.channel, "a scene", self.gm).id
        return there

    async def do(self, member, command, /, **options):
        """Runs a command that must succeed."""
        done = await self.command(member, command, **options).send().answer()
        assert done.announced, done.text
        return done

    def command(self, member, command, /, *, typing=None, **options):
        """Not yet sent. With `typing`, it asks to autocomplete that option."""
        backend, (name, *path) = self.standin.backend, command.split()
        root = backend.find_command(name, self.guild)
        leaf, nesting = interactions.walk_to_subcommand(root, path)
        kinds, resolved = {option["name"]: option["type"] for option in leaf.get("options", [])}, {}
        given = [
            {"name": key, "type": kinds[key], "value": self._value(kinds[key], value, resolved)}
            | ({"focused": True} if key == typing else {})
            for key, value in options.items()
        ]
        nested = interactions.nest_options(root, nesting, given)
        data = {"id": root["id"], "name": name, "type": 1, "options": nested, "resolved": resolved}
        return self._interact(member, InteractionType(4 if typing else 2), data)

    def click(self, member, message, label):
        """A tap on a button, not yet sent."""
        buttons = walk_components(message.components)
        return self.tap(member, message, next(b["custom_id"] for b in buttons if b.get("label") == label))

    def tap(self, member, message, control, picked=None):
        """A tap on a button, or with `picked` on a menu. Not yet sent."""
        data = {"component_type": 2} if picked is None else {"component_type": 3, "values": [picked]}
        return self._interact(
            member, InteractionType.MESSAGE_COMPONENT, {"custom_id": control, **data}, message
        )

    def submit(self, member, message, control, typed):
        """A filled form, not yet sent. `message` is where it was opened, if not by a command."""
        fields = [
            {"type": 18, "component": {"type": 4, "custom_id": name, "value": text}}
            for name, text in typed.items()
        ]
        data = {"custom_id": control, "components": fields}
        return self._interact(member, InteractionType.MODAL_SUBMIT, data, message)

    def use_app(self, member, name, message):
        """A command from a message's menu, not yet sent."""
        backend = self.standin.backend
        resolved = {"messages": {str(message.id): dict(serializers.message_payload(backend, message))}}
        data = {"id": backend.find_command(name, self.guild, 3)["id"], "name": name, "type": 3}
        data |= {"target_id": str(message.id), "resolved": resolved}
        return self._interact(member, InteractionType.APPLICATION_COMMAND, data)

    def gift(self, lead=LEADS[0]):
        """One Plot Point, not yet sent: a write whose every application can be counted."""
        return self.command(self.gm, "plot give", points=1, lead=lead)

    async def draw(self, points=2):
        """The first player asks for points. Returns the ballot, once it can be voted on."""
        [ballot] = (await self.do(self.players[0], "wildpool draw", points=points)).messages
        await self.standin.until(lambda: len(ballot.reactions) == 2)
        return ballot

    async def end_showdown(self):
        """The GM taps the newest button that ends a Showdown, if there is one."""
        for message in reversed(self.standin.backend.messages[self.channel].values()):
            for control in (each.get("custom_id", "") for each in walk_components(message.components)):
                if control.startswith(("crowdoff:", "crowdspare:")):
                    await self.tap(self.gm, message, control).send().answer()
                    return

    def agree(self, ballot, players):
        for player in players:
            self.standin.backend.add_reaction(self.channel, ballot.id, "✅", player)

    def posts_after(self, ballot):
        """What the bot has since said unasked, which is how it gives a vote's result."""
        messages = self.standin.backend.messages[self.channel].values()
        return [each for each in messages if each.id > ballot.id and each.interaction_metadata is None]

    async def result(self, ballot):
        return (await self.standin.until(lambda: self.posts_after(ballot)))[0]

    def _interact(self, member, kind, data, message=None):
        backend = self.standin.backend
        record, payload = interactions.base_payload(
            backend, type=kind, channel_id=self.channel, guild_id=self.guild, user_id=member, data=data
        )
        if message:
            record.source_message_id = message.id
            payload["message"] = dict(serializers.message_payload(backend, message))
        return Command(self.standin, record, payload)

    def _value(self, kind, value, resolved):
        backend = self.standin.backend
        if kind == OptionType.ATTACHMENT:
            attachment = self.standin.attach(self.channel, "sheet.txt", value)
            resolved["attachments"] = {attachment["id"]: attachment}
            return attachment["id"]
        if kind == OptionType.USER:
            guild = backend.get_guild(self.guild)
            member = serializers.member_payload(backend, guild, guild.members[value])
            resolved.update(users={str(value): member["user"]}, members={str(value): member})
            return str(value)
        return value


def is_decided(ballot):
    return not any(each.get("label") == "Withdraw" for each in walk_components(ballot.components))
