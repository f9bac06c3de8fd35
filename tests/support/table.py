"""A table of people and the real bot, on simcord and a real database.

    async def test_a_draw_is_paid_when_all_agree(playing):
        await playing.gm.slash("wildpool open")
        ballot = await playing.ann.slash("wildpool draw", points=2)
        await playing.ben.react(ballot)
        await playing.restart()
        await playing.cal.react(ballot, burst=True)
        result = await playing.dee.react(ballot)
        assert result.public and "Mara Voss" in result
        assert (await playing.lead("Mara Voss")).bonus == 2
        await playing.ann.refused("wild spend", "Wild Pool", points=1)

The fixture `table` has no campaign, and `playing` is the same after `begin()`. `members.py` has the verbs,
`messages.py` what they return, and `Table` the world around them.

A step fails on a logged error, an interaction left unanswered or thinking, a scripted face that its die does
not have, a ping of everyone, a mention that would add someone to a private thread, or a request that
Discord would call malformed. So does picking the entry that a menu still shows. As on a phone, a form keeps
the contents first seen under its id. The end of a test fails on scripted faces left over, or a request that
does not fit Discord's OpenAPI description.

The clock stands at 2026-01-01, and the bot's timers (a debounce, a lapse) fire only in `wait()`.
"""

import asyncio
import logging
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from pathlib import Path

import discord

from bot.client import create_bot
from bot.messaging.permissions import NEEDED
from bot.storage import schema
from bot.storage.channel_links import DiscordPlace
from bot.storage.database import open_database
from bot.storage.ledger import Ticket
from bot.storage.store import Store
from bot.ui.post import News, Post
from engine.actions.outcome import Outcome, put_leads
from engine.actions.sheets.traits import confirm_proposals
from tests.support import openapi
from tests.support.members import Member
from tests.support.messages import Latest, Message, Reply
from tests.support.simulation import (
    PATIENCE,
    ChannelHandle,
    Overwrite,
    OverwriteType,
    Simulation,
    intercepted,
)
from tests.support.strictness import FILE_LIMIT, Strictness
from tests.support.watching import Dice, Log

MARA = (Path(__file__).parent.parent / "cases" / "sheets" / "clean.txt").read_text(encoding="utf-8")
PIN_NOTICE = discord.MessageType.pins_add.value
OTHERS = ("Theo Park", "Iris Bell", "Jonah Reed")
PLAIN_SHEET = """Name: {name}

Values
Duty d6: I finish what I start.
Glory d8: Somebody should be watching.
Justice d10: Fair is fair.
Love d6: It can wait.
Power d4: I never wanted it.
Truth d8: Write it down.

Relationships
Mara d8: Mara is hiding something.

Distinctions
Athletic d8

Signature
Quick Hands 3 (signature)
"""


class Table:
    """`gm` (who has Manage Channels), the `players` `ann`, `ben`, `cal` and `dee`, an `outsider`, and the
    server's `owner`, all typing in `channel`. The bot has just the permissions of its invite link.
    """

    def __init__(self, database_url, create):
        self._create = create
        self.database_url, self.dice, self.log = database_url, Dice(), Log()
        self.env = Simulation(self._new_bot())
        self.backend = self.env.backend
        self.strictness = Strictness(self.backend)
        self.store = Store(open_database(database_url))
        self.members, self.servers, self._actors = {}, {}, {}
        self._waiting, self._error_cursor, self.has_failed = [], 0, False
        self._owner = self.env.create_user("Owner")
        self._gm = self.env.create_user("Gail")
        self.channel = self._new_server("Smallville")
        self.server = self.channel.guild
        self.owner, self.gm = self._seat(self._owner), self._seat(self._gm)
        self.players = [self.join(name) for name in ("Ann", "Ben", "Cal", "Dee")]
        self.ann, self.ben, self.cal, self.dee = self.players
        self.outsider = self.join("Otto")
        self.backend.subscribers.append(self._hear)

    @property
    def bot(self):
        return self.env.bot

    # The game

    async def begin(self, leads=4, **settings):
        """Starts the campaign Harvest Moon with these `/campaign settings`, and imports that many Leads.

        Ann plays Mara Voss (cases/sheets/clean.txt). Ben, Cal and Dee play Theo Park, Iris Bell and
        Jonah Reed, each with PLAIN_SHEET.
        """
        replies = [await self.gm.slash("campaign start", name="Harvest Moon")]
        if settings:
            replies.append(await self.gm.slash("campaign settings", **settings))
        sheets = [MARA, *(PLAIN_SHEET.format(name=name) for name in OTHERS)]
        for player, sheet in zip(self.players, sheets[:leads], strict=False):
            replies.append(await self.import_sheet(player, sheet))
        assert not any(reply.private for reply in replies), replies

    async def import_sheet(self, member, sheet, **options):
        """/lead import, and Confirm. The Reply holds the announcement."""
        reply = await member.click(
            await member.slash("lead import", file=("sheet.txt", sheet), **options), "Confirm"
        )
        reply.result = None
        return reply

    async def confirm_triggers(self):
        """Confirms the proposed meaning of every trigger and Special Effect, with no entry in the history."""

        def rule(campaign):
            confirmed = (confirm_proposals(lead, campaign.settings.stresses) for lead in campaign.leads)
            return Outcome(put_leads(campaign, *confirmed), None)

        ticket = Ticket(DiscordPlace(self.server.id, self.channel.id), discord.utils.utcnow(), self.gm.id)
        await self.store.write(ticket, rule, lambda _: News(Post(""), summary=""))

    def script(self, *faces):
        """Queues the next faces, in the order that the bot rolls. `dice.rolled` shows that order."""
        self.dice.queue.extend(faces)

    async def campaign(self, channel=None):
        """The stored Campaign of the channel. Raises NoCampaign if there is none."""
        channel = channel or self.channel
        parent = self.backend.get_channel(channel.id).parent_id if channel.is_thread else None
        return await self.store.whole(DiscordPlace(channel.guild.id, channel.id, parent))

    async def lead(self, name="Mara Voss", channel=None):
        return (await self.campaign(channel)).lead(name)

    async def rows(self):
        """The whole database, as each table's name to its rows."""

        def read(db):
            tables = schema.metadata.sorted_tables
            return {each.name: db.execute(each.select().order_by(*each.primary_key)).all() for each in tables}

        return await self.store.database.read(read)

    async def refused(self, step, saying=""):
        """`refused(ben.click(offer, "Decline"), "not your")`: the answer is private, and no row changes."""
        before = await self.rows()
        reply = await step
        assert reply.private, f"Expected a private refusal: {reply!r}"
        assert saying in reply, f"Expected {saying!r}: {reply!r}"
        after = await self.rows()
        if "Edit and try again" in reply.buttons:
            # The form's text is kept, beside any waiting file.
            for rows in (before, after):
                rows["uploads"] = [row for row in rows["uploads"] if row.id > 0]
        changed = [name for name in before if before[name] != after[name]]
        assert not changed, f"A refusal changed {changed}: {reply!r}"
        return reply

    def guide(self):
        """The guided Tag Scene, wherever its latest step has put it."""
        return Latest(self, "### Tag Scene")

    def said(self, channel=None):
        """The bot's public messages in the channel, oldest first."""
        return [each for each in self._messages((channel or self.channel).id) if each.public]

    # Time, races and outages

    async def wait(self, **duration):
        """`wait(hours=72)` moves the clock and fires the bot's timers. The Reply is what it posted."""
        return await self.step(self.env.advance_time(timedelta(**duration).total_seconds()))

    @contextmanager
    def real_time(self):
        """Lets the bot's timers of under 5 seconds fire by themselves, as the one that defers must."""
        usual, self.env.real_under = self.env.real_under, 5
        try:
            yield
        finally:
            self.env.real_under = usual

    async def together(self, *steps):
        """`together(ben.react(ballot), cal.react(ballot))` delivers every step before the bot handles any.

        Returns their Replies, each with only the answers to its own interaction; `said()` has the rest.
        """
        self.env.holding = True
        try:
            replies = [await step for step in steps]
        finally:
            self.env.holding = False
        await self.settle()
        return replies

    async def restart(self):
        """Closes the bot and starts a new one on the same database. The Reply is what it then posted."""
        async with self.offline() as reply:
            pass
        return reply

    @asynccontextmanager
    async def offline(self):
        """`async with offline() as back:` no bot runs, and members only react. `back` fills at the end."""
        await self._close_bot()
        self.backend.subscribers[:] = [self._hear]
        back = Reply(self)
        yield back
        vars(back).update(vars(await self.step(self.env.restart_bot(self._new_bot()))), result=None)

    @asynccontextmanager
    async def disconnected(self):
        """Like `offline`, but the same bot runs on, and reconnects without the events that it missed."""
        shard = self.bot.get_shard(0)
        back = Reply(self)
        with self.env._bot_scope():
            await shard.disconnect()
        yield back
        vars(back).update(vars(await self.step(self._reconnect(shard))), result=None)

    def fail(self, method, path, *, status=500, code=0, times=1):
        """`fail("POST", "/channels/*/messages")` makes Discord refuse it; `times=None` for good."""
        self.env.inject_error(method, path, status=status, code=code, times=times)

    @contextmanager
    def expect_error(self, saying=""):
        """Inside, the bot must log an error with this in it. Yields the list of the errors that it logs."""
        expected = self.log.expected = []
        try:
            yield expected
        finally:
            self.log.expected = None
            self._error_cursor = self.env.error_cursor
        assert any(saying in error for error in expected), f"No error with {saying!r} among {expected}"

    # The server

    def join(self, name):
        """One more Member."""
        return self._seat(self.env.create_user(name))

    async def new_channel(self, name="side-table"):
        channel = self.server.create_text_channel(name)
        await self.settle()
        return channel

    async def new_private_channel(self, *members, name="backstage", bot=True):
        """Hidden from @everyone. These Members can see it, and so can the bot unless `bot` is False."""
        channel, view = await self.new_channel(name), discord.Permissions(view_channel=True).value
        self.backend.set_overwrite(channel.id, Overwrite(self.server.id, OverwriteType.ROLE, deny=view))
        for user in [self.backend.bot_user.id] * bot + [int(member.id) for member in members]:
            self.backend.set_overwrite(channel.id, Overwrite(user, OverwriteType.MEMBER, allow=view))
        await self.settle()
        return channel

    async def new_thread(self, parent=None, name="a scene", private=False, members=None):
        """A private thread has every Member in it, or else just these `members` and the bot."""
        parent = parent or self.channel
        thread = self.backend.create_thread(parent.id, name, self._gm.id, type=12 if private else 11)
        inside = [self.backend.bot_user.id, *(int(each.id) for each in members)] if members else self.members
        for member in inside if private else ():
            self.backend.add_thread_member(thread.id, member)
        await self.settle()
        return ChannelHandle(self.env, parent.guild, thread)

    async def new_voice_channel(self):
        channel = self.server.create_voice_channel("lounge")
        await self.settle()
        return channel

    async def overwrite(self, channel, target, **permissions):
        """`overwrite(channel, role, view_channel=False)`, for a role or a Member."""
        allow, deny = discord.PermissionOverwrite(**permissions).pair()
        kind = OverwriteType.MEMBER if isinstance(target, Member) else OverwriteType.ROLE
        self.backend.set_overwrite(
            channel.id, Overwrite(int(target.id), kind, allow=allow.value, deny=deny.value)
        )
        await self.settle()

    async def remove_bot_user(self):
        """Leaves the server with the app's commands alone, as an install without the `bot` scope does."""
        del self.backend.get_guild(self.server.id).members[self.backend.bot_user.id]
        await self.happen(self.backend.emit, "GUILD_DELETE", {"id": str(self.server.id)})

    async def new_forum_post(self):
        return await self.new_thread(self.server.create_forum_channel("forum"), "a post")

    async def new_server(self, name="Metropolis"):
        """Returns its channel. Any member can type there: `gm.at(channel).slash(...)`."""
        channel = self._new_server(name)
        await self.settle()
        return channel

    async def archive(self, thread):
        """It then refuses edits and reactions, until a command or a new message wakes it."""
        self.strictness.set_archived(thread.id, True)
        await self.settle()

    async def deny(self, *permissions, channel=None):
        """`deny("add_reactions")` takes these from the bot in the channel, and gives any others back."""
        denied = discord.Permissions(**dict.fromkeys(permissions, True))
        overwrite = Overwrite(self.backend.bot_user.id, OverwriteType.MEMBER, deny=denied.value)
        self.backend.set_overwrite((channel or self.channel).id, overwrite)
        await self.settle()

    async def delete(self, what):
        """A moderator deletes a message (or a Reply's first), a channel or a thread."""
        if isinstance(what, ChannelHandle):
            return await self.happen(self.backend.delete_channel, what.id)
        return await self.happen(self.backend.delete_message, what.message.stored.channel_id, what.message.id)

    async def clear_reactions(self, where):
        self.strictness.bursts -= {each for each in self.strictness.bursts if each[0] == where.message.id}
        return await self.happen(
            self.backend.clear_reactions, where.message.stored.channel_id, where.message.id
        )

    async def happen(self, change, *arguments):
        """Any other event: `happen(table.backend.emit, "GUILD_DELETE", {"id": str(table.server.id)})`."""

        async def apply():
            change(*arguments)

        return await self.step(apply())

    # What the verbs are made of

    async def step(self, action):
        known, asked = {each.id for each in self._messages()}, len(self.backend.http_requests)
        ballots = [
            each
            for each in self._messages()
            if "** asks to " in each.stored.content and "Withdraw" in each.buttons
        ]
        reply = Reply(self, await action)
        if not self.env.holding:
            await self.settle()
            reply.posts = [each for each in self._messages() if each.id not in known]
            reply.decided = (
                [] if reply.posts else [each for each in ballots if "Withdraw" not in each.buttons]
            )
            reply.requests = self.backend.http_requests[asked:]
        return reply

    async def settle(self):
        await self.env.settle()
        self.check()

    def check(self):
        if self.env.holding:
            return
        problems = [*self.dice.problems, *self.strictness.problems, *self._errors(), *self._unanswered()]
        for seen in (self.dice.problems, self.strictness.problems, self.log.errors, self._waiting):
            seen.clear()
        self.has_failed |= bool(problems)
        assert not problems, "\n".join(problems)

    def actor_on(self, server, user):
        if (server.id, user.id) not in self._actors:
            roles = [server.roles["GM"]] if user is self._gm else []
            self._actors[server.id, user.id] = server.add_member(user, roles=roles)
        return self._actors[server.id, user.id]

    def _errors(self):
        raised, self._error_cursor = self.env.errors_since(self._error_cursor), self.env.error_cursor
        if self.log.expected is not None:
            return []
        logged = [f"The bot logged an error: {error}" for error in self.log.errors]
        return logged or [f"The bot raised {error!r}" for error in raised]

    def _unanswered(self):
        for interaction in map(self.backend.interactions.get, self._waiting):
            placeholder = self.backend.messages.get(interaction.channel_id, {}).get(interaction.message_id)
            if interaction.token in self.strictness.made_to_fail:
                continue
            if interaction.loading and placeholder:
                yield f"An interaction was left thinking: {interaction.command_name or 'a component'}"
            elif not interaction.responded:
                yield f"An interaction went unanswered: {interaction.command_name or 'a component'}"

    def _hear(self, event, payload):
        """Sees each event before the bot does."""
        if event == "INTERACTION_CREATE":
            payload["attachment_size_limit"] = FILE_LIMIT
            payload["channel"].pop("permission_overwrites", None)
            self._waiting.append(int(payload["id"]))
        elif event == "MESSAGE_REACTION_ADD":
            key = (int(payload["message_id"]), payload["emoji"]["name"], int(payload["user_id"]))
            if key in self.strictness.bursts:
                payload.update(burst=True, type=1)

    def _messages(self, channel_id=None):
        channels = (
            self.backend.messages.values() if channel_id is None else [self.backend.messages[channel_id]]
        )
        stored = (each for messages in channels for each in messages.values())
        ours = (
            each for each in stored if each.author_id == self.backend.bot_user.id and each.type != PIN_NOTICE
        )
        return [Message(self, each) for each in sorted(ours, key=lambda each: each.id)]

    def _new_bot(self):
        return self._create(self.database_url, roll=self.dice)

    def _new_server(self, name):
        server = self.env.create_guild(name, owner=self._owner)
        self.servers[server.id] = server
        server.create_role("GM", permissions=discord.Permissions(manage_channels=True))
        role = server.roles[self.backend.bot_user.name]
        self.backend.edit_role(server.id, role.id, {"permissions": NEEDED.value})
        return server.create_text_channel("table")

    def _seat(self, user):
        self.members[user.id] = Member(self, self.actor_on(self.server, user), self.channel)
        return self.members[user.id]

    async def _reconnect(self, shard):
        with self.env._bot_scope():
            await shard.reconnect()

    async def _close_bot(self):
        await asyncio.wait_for(self.bot.close(), PATIENCE)


@asynccontextmanager
async def open_table(database_url, create=create_bot):
    table = Table(database_url, create)
    logging.getLogger().addHandler(table.log)
    try:
        with intercepted(table.strictness.handle):
            await table.env.start()
            try:
                table.check()
                yield table
            finally:
                try:
                    await table._close_bot()
                finally:
                    await table.env.shutdown()
    finally:
        logging.getLogger().removeHandler(table.log)
        await table.store.database.close()
    table.check()
    if table.has_failed:
        return
    assert not table.dice.queue, f"Scripted faces were never rolled: {list(table.dice.queue)}"
    problems = openapi.problems(table.backend.http_requests)
    assert not problems, "\n".join(problems)
