"""`tagscene doctor --discord`, against the stand-in."""

import discord

from bot.messaging.permissions import NEEDED
from tests.support.standin import TOKEN


async def doctor(bot):
    """The lines that report a problem."""
    (bot.folder / "bot.log").write_text("")
    bot.launch(arguments=("doctor", "--discord"))
    status = await bot.exit_code()
    problems = [line for line in bot.log.splitlines() if line.startswith("PROBLEM")]
    assert status == int(bool(problems)) and "Traceback" not in bot.log and "voice" not in bot.log
    return problems


def add_server(standin, name, held):
    guild = standin.backend.create_guild(name)
    for role in guild.roles.values():
        role.permissions = held.value if role.id == guild.id else 0


async def test_a_new_application_is_told_what_is_left_to_do_and_nothing_changes(standin, bot):
    standin.endpoint_url = "https://example.invalid/interactions"
    endpoint, commands, servers = await doctor(bot)
    assert "Interactions Endpoint URL" in endpoint and "/roll" in commands and "no server" in servers
    assert await doctor(bot) == [endpoint, commands, servers]
    assert not bot.database.exists() and not standin.gateway.greetings


async def test_every_server_is_listed_with_what_the_bot_lacks_there(standin, bot):
    await bot.start()
    await bot.kill()
    add_server(standin, "Ruled", discord.Permissions(administrator=True))
    for number in range(200):
        add_server(standin, f"Table {number}", NEEDED)
    assert await doctor(bot) == [] and bot.log.count("In the server") == 201
    add_server(standin, "Strict", NEEDED & ~discord.Permissions(attach_files=True, pin_messages=True))
    (problem,) = await doctor(bot)
    assert all(words in problem for words in ("Strict", "Attach Files", "Pin Messages"))
    assert "Add Reactions" not in problem


async def test_the_commands_of_one_game_are_all_that_games_asks_for(standin, bot):
    add_server(standin, "Table", NEEDED)
    bot.environment["GAMES"] = "signature"
    await bot.start()
    await bot.kill()
    assert await doctor(bot) == []
    bot.environment["GAMES"] = "both"
    (problem,) = await doctor(bot)
    assert "/tagscene" in problem


async def test_a_refused_token_or_an_outage_is_one_problem(standin, bot):
    standin.fail("GET", "/users/@me", 500, times=5)
    (problem,) = await doctor(bot)
    assert "having trouble" in problem
    bot.environment["DISCORD_TOKEN"] = TOKEN[:-1]
    (problem,) = await doctor(bot)
    assert "Reset Token" in problem
