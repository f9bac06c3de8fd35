"""The fixture fails when it should. The bot here is a toy that misbehaves on request."""

import asyncio
import io
import logging
from contextlib import asynccontextmanager

import discord
import pytest
from discord import app_commands

from bot.storage import state
from bot.storage.admin.migrating import migrate
from engine.campaign.state import Campaign
from tests.support import limits
from tests.support.table import open_table


class Toy(discord.AutoShardedClient):
    """Its one command, /do, runs whatever the test put in `does`."""

    def __init__(self, roll, does):
        super().__init__(
            intents=discord.Intents(guilds=True, guild_reactions=True),
            shard_count=1,
            allowed_mentions=discord.AllowedMentions.none(),
        )
        self.roll, self.tree, self.heard = roll, app_commands.CommandTree(self), []

        @self.tree.command(description="Do it")
        async def do(interaction: discord.Interaction, word: str = ""):
            await does(interaction)

        @do.autocomplete("word")
        async def words(interaction, typed):
            return [
                app_commands.Choice(name=typed, value=str(at)) for at in range(26 if typed == "many" else 1)
            ]

    async def setup_hook(self):
        await self.tree.sync()

    async def on_raw_reaction_add(self, event):
        self.heard.append(event.burst)


async def hello(interaction):
    await interaction.response.send_message("Hello")


@pytest.fixture
def toy(database_url):
    @asynccontextmanager
    async def opened(does=hello):
        await migrate(database_url)
        async with open_table(database_url, lambda _, roll: Toy(roll, does)) as table:
            yield table

    return opened


async def silent(interaction):
    pass


async def thinks(interaction):
    await interaction.response.defer()


async def logs(interaction):
    logging.getLogger("bot.toy").error("Broken")
    await hello(interaction)


async def pings_everyone(interaction):
    await interaction.response.send_message("@everyone", allowed_mentions=discord.AllowedMentions.all())


async def hides_a_long_message(interaction):
    try:
        await interaction.response.send_message("x" * 2001)
    except discord.HTTPException:
        await hello(interaction)


@pytest.mark.parametrize(
    ("does", "problem"),
    [
        (silent, "unanswered"),
        (thinks, "left thinking"),
        (logs, "logged an error: Broken"),
        (pings_everyone, "pings everyone"),
        (hides_a_long_message, "Discord refuses"),
    ],
)
async def test_a_step_fails_when_the_bot_misbehaves(toy, does, problem):
    async with toy(does) as table:
        with pytest.raises(AssertionError, match=problem):
            await table.ann.slash("do")


async def test_an_expected_error_must_happen(toy):
    async with toy(logs) as table:
        with table.expect_error("Broken"):
            await table.ann.slash("do")
        with pytest.raises(AssertionError, match="No error"), table.expect_error("Broken"):
            await table.wait(seconds=1)


async def test_scripted_faces_must_fit_and_be_rolled(toy):
    async def rolls(interaction):
        await interaction.response.send_message(str(interaction.client.roll(6)))

    async with toy(rolls) as table:
        table.script(5, 7)
        assert (await table.ann.slash("do")).text == "5"
        with pytest.raises(AssertionError, match="7 to a d6"):
            await table.ann.slash("do")
    with pytest.raises(AssertionError, match=r"never rolled: \[2\]"):
        async with toy(rolls) as table:
            table.script(2)


async def test_autocomplete_is_held_to_its_limits(toy):
    async with toy() as table:
        assert await table.ann.autocomplete("do", "word", "one") == {"one": "0"}
        for typed, problem in (("many", "26 choices"), ("x" * 101, "1 to 100")):
            with pytest.raises(AssertionError, match=problem):
                await table.ann.autocomplete("do", "word", typed)


def test_commands_are_held_to_their_limits():
    options = [{"name": "a", "description": "A"}, {"name": "b", "description": "B" * 8000, "required": True}]
    found = "\n".join(limits.command_problems([{"name": "Roll", "description": "R", "options": options}]))
    for problem in ("not a legal name", "required option follows", "8,000", "1 to 100"):
        assert problem in found


async def test_a_refusal_must_be_private_and_change_nothing(toy):
    async def refuses(interaction):
        if interaction.namespace.word == "write":
            await table.store.database.write(lambda db: state.create(db, 1, Campaign("Stray")))
        await interaction.response.send_message("No", ephemeral=interaction.namespace.word != "aloud")

    async with toy(refuses) as table:
        await table.ann.refused("do", "No")
        for word, problem in (("aloud", "private refusal"), ("write", "changed")):
            with pytest.raises(AssertionError, match=problem):
                await table.ann.refused("do", word=word)


async def code_of(request):
    with pytest.raises(discord.HTTPException) as refusal:
        await request
    return refusal.value.code


def as_the_bot_sees(table, reply):
    channel = table.bot.get_partial_messageable(reply.message.stored.channel_id)
    return channel.get_partial_message(reply.message.id)


async def test_files_embeds_and_pins_need_their_permissions(toy):
    async with toy() as table:
        reply = await table.ann.slash("do")
        message = as_the_bot_sees(table, reply)
        await table.deny("attach_files", "embed_links", "pin_messages")
        assert await code_of(message.channel.send(file=discord.File(io.BytesIO(b"x"), "x.txt"))) == 50013
        assert await code_of(message.channel.send(embed=discord.Embed(title="x"))) == 50013
        assert await code_of(message.pin()) == 50013
        await table.deny()
        await message.pin()
        assert reply.message.pinned


async def test_an_archived_thread_refuses_edits_and_reactions_until_a_message_wakes_it(toy):
    async with toy() as table:
        thread = await table.new_thread()
        reply = await table.ann.at(thread).slash("do")
        await table.archive(thread)
        await table.restart()
        message = as_the_bot_sees(table, reply)
        assert table.bot.get_channel(thread.id) is None
        assert await code_of(message.edit(content="Edited")) == 50083
        assert await code_of(message.add_reaction("✅")) == 50083
        await message.channel.send("Wake up")
        await message.edit(content="Edited")
        assert reply.text == "Edited"


async def test_a_nonce_makes_a_resend_harmless_for_a_few_minutes(toy):
    async with toy() as table:
        channel = table.bot.get_channel(table.channel.id)
        for minutes, messages in ((0, 1), (1, 1), (10, 2)):
            await table.wait(minutes=minutes)
            await channel.send("Passed", nonce="vote-1")
            assert len(table.said()) == messages


async def test_super_reactions_are_listed_apart(toy):
    async with toy() as table:
        reply = await table.ann.slash("do")
        await table.together(table.ben.react(reply), table.cal.react(reply, burst=True))
        (reaction,) = (await as_the_bot_sees(table, reply).fetch()).reactions
        assert [user.name async for user in reaction.users()] == ["Ben"]
        assert [user.name async for user in reaction.users(type=discord.ReactionType.burst)] == ["Cal"]
        assert (reaction.burst_count, table.bot.heard) == (1, [False, True])


@pytest.mark.parametrize("outage", ["offline", "disconnected"])
async def test_an_absent_bot_hears_no_reaction(toy, outage):
    async with toy() as table:
        reply = await table.ann.slash("do")
        async with getattr(table, outage)():
            await table.ben.react(reply)
        assert (reply.reactions, table.bot.heard) == (["✅"], [])
        await table.cal.react(reply)
        assert table.bot.heard == [False]


async def test_only_a_new_message_pings(toy):
    async def mentions(interaction):
        allowed = discord.AllowedMentions(users=True)
        await interaction.response.send_message(table.ben.mention, allowed_mentions=allowed)
        await interaction.edit_original_response(content=table.cal.mention, allowed_mentions=allowed)

    async with toy(mentions) as table:
        assert (await table.ann.slash("do")).pings == {table.ben}


async def test_the_bots_timers_fire_only_when_the_clock_moves(toy):
    async def debounces(interaction):
        await hello(interaction)
        await asyncio.sleep(2)
        await interaction.channel.send("Later")

    async with toy(debounces) as table:
        assert (await table.ann.slash("do")).text == "Hello"
        assert (await table.wait(seconds=2)).text == "Later"
