"""Short ways to ask for a draw or a Complication, and to see what came of it."""

import re

POSTING = ("POST", "/channels/*/messages")
CURSE = {
    "trait": "Stargazer",
    "becomes": "Star Cursed",
    "problems": "She cannot sleep under an open sky.",
    "opportunities": "The stars warn her of danger.",
}


async def open_pool(table, leads=3, **settings):
    """Ann, Ben and Cal, with a pool of 30."""
    await table.begin(leads, **settings)
    await table.gm.slash("wildpool open")


async def draw(member, points=2, **options):
    """The ballot."""
    reply = await member.slash("wildpool draw", points=points, **options)
    assert reply.public, reply
    return reply.message


async def complicate(member, **options):
    """The request's message."""
    reply = await member.slash("complication", **CURSE | options)
    assert reply.public, reply
    return reply.message


def number(ballot):
    return re.search(r"request:(\d+)", ballot.plain)[1]


def line(ballot, beginning):
    [found] = [each for each in ballot.plain.splitlines() if each.startswith(beginning)]
    return found


def results(table, verdict="passed", channel=None):
    words = r"\*\* draws \d|becomes a Complication" if verdict == "passed" else rf"\*\*{verdict}\*\*"
    return [each for each in table.said(channel) if re.search(words, each.text) and "Go to it" not in each]


async def pool(table):
    return (await table.campaign()).pool.wild
