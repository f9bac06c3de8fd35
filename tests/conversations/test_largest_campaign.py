"""The largest campaign that the limits allow, with names full of markdown, mentions and emoji.

The fixture fails any message, menu, form or suggestion that is past Discord's limits.
"""

import random
from dataclasses import replace
from datetime import UTC, datetime

from bot.storage.campaign_file import read_campaign, write_campaign
from bot.ui.text import plain
from engine.campaign.lead import Lead, make_blank_value, sort_in_sheet_order
from engine.campaign.requests import Request
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.dice import Die
from engine.core.traits import Kind, Trait
from engine.signature.complications import Complication
from engine.signature.points import Currency, HeartPoints, Purse
from engine.smallville.stress import Stress
from engine.text.sheet_writer import write_sheet

KINDS = [kind for kind in Kind if kind is not Kind.VALUE]


def awkward(table, tag, length=limits.NAME):
    noise = f"# {tag} **@everyone** {table.outsider.mention} `||_🎲~~[a](b)"
    return noise.ljust(length - 1, "*") + "\\"


def full_sheet(table, settings, number):
    """200 Traits, 100 Growth dice, and statements up to the sheet's 64 KiB."""
    traits = [make_blank_value(name) for name in settings.values]
    traits[0] = replace(traits[0], rating=4, down=4, text=awkward(table, "statement", limits.TEXT))
    for at in range(limits.TRAITS - len(traits)):
        kind = KINDS[at % len(KINDS)]
        traits.append(Trait(kind, awkward(table, f"t{at}"), 8))
    lead = Lead(
        awkward(table, f"lead{number}"),
        traits=sort_in_sheet_order(traits),
        stress=tuple(Stress(name, Die.D12, out=number > 1) for name in settings.stresses),
        growth=(Die.D12,) * (limits.DICE - 1),
    )
    room = limits.SHEET_BYTES - len(write_sheet(lead, settings).encode()) - 2500
    noise = random.Random(number)
    notes = tuple(noise.randbytes(limits.TEXT // 2).hex() for _ in range(room // (limits.TEXT + 4)))
    return replace(lead, notes=notes)


def largest(table):
    settings = Settings(
        values=tuple(awkward(table, f"v{at}") for at in range(limits.RENAMED)),
        stresses=tuple(awkward(table, f"s{at}") for at in range(limits.RENAMED)),
        heart_points=HeartPoints.EXTRA,
    )
    players = [each.id for each in table.players]
    players += [str(10**18 + at) for at in range(limits.LEADS - len(players))]
    sheet = full_sheet(table, settings, 0)
    leads = tuple(
        replace(sheet, id=at + 1, name=awkward(table, f"lead{at}"), player=player)
        for at, player in enumerate(players)
    )
    # A dozen long Stresses fill two pages of the board, and a few Leads show that as well as a hundred.
    leads = (*leads[:5], *(replace(lead, stress=(), growth=()) for lead in leads[5:]))
    long, expires = awkward(table, "text", limits.TEXT), datetime(2026, 1, 4, tzinfo=UTC)
    asked = Complication(sheet.traits[-1].name, awkward(table, "becomes"), long, long)
    requests = tuple(
        Request(200 + at, at + 5, players[at + 4], Currency.WILD, 1, expires, complication=asked)
        for at in range(limits.OPEN_REQUESTS - 2)
    )
    name = awkward(table, "campaign")
    pool = Purse(1000, 1000)
    return Campaign(
        name, settings=settings, gms=(table.gm.id,), pool_open=True, pool=pool, leads=leads, requests=requests
    )


async def every_page(member, reply):
    pages = [reply.text]
    while "Next" in reply.buttons:
        await member.click(reply, "Next")
        pages.append(reply.text)
    return "\n".join(pages)


async def test_every_view_of_the_largest_campaign_fits_and_pings_nobody(table):
    campaign = largest(table)
    gm, ann, ben = table.gm, table.ann, table.ben
    mara, theo = campaign.leads[:2]
    ending, data = write_campaign(campaign)
    assert "100 sheets" in await gm.click(
        await gm.slash("campaign import", file=(f"big.{ending}", data)), "Confirm"
    )

    (exported,) = (await gm.slash("campaign export")).attachments.values()
    again = read_campaign(exported)
    assert [lead.traits for lead in again.leads] == [lead.traits for lead in campaign.leads]
    assert len(again.requests) == len(campaign.requests)

    sheet = await every_page(ann, await ann.slash("sheet"))
    assert all(plain(trait.name) in sheet for trait in mara.traits)
    board = await every_page(ann, await ann.slash("table"))
    assert all(plain(lead.name) in board for lead in campaign.leads)

    ability = mara.of_kind(Kind.ABILITY)[0].name
    long = awkward(table, "typed", limits.TEXT)
    views = [
        await ann.slash("odds"),
        await ann.slash("lead export"),
        await ann.slash("wildpool status"),
        await gm.slash("campaign settings"),
        await gm.slash("table", pin=True),
        await ann.slash(
            "roll", dice=", ".join(f'"{each.name}"' for each in mara.of_kind(Kind.GEAR)), label=long
        ),
        await ann.slash("drive rewrite", drive=mara.traits[0].name, statement=long),
        await ann.slash("stepup", trait=ability),
        await ann.slash("episode recap"),
        await ann.slash("history"),
        await ann.slash("dicestats"),
        await gm.undo(),
    ]
    assert not any(view.pings for view in views)

    turned = mara.traits[-1].name
    shared = ", ".join(lead.name for lead in campaign.leads[1 : limits.SHARED_SCENE])
    waits = [
        await ann.slash("pending"),
        await ann.slash(
            "complication", trait=turned, becomes=awkward(table, "b"), problems=long, opportunities=long
        ),
        await ben.slash("contest", opponent=mara.name, dice="100d12", stakes=long),
        (await ann.slash("tagscene", framing=long, shared_with=shared)).message,
        await gm.slash("episode end"),
        await gm.slash("episode start", title=awkward(table, "title"), force=True, clear_stress=True),
        await gm.slash("wildpool close"),
    ]
    assert all(reply.public for reply in waits), waits
    assert not any(table.outsider in message.pings for message in table.said())
    assert not any("@everyone" in message.text for message in table.said())

    assert len(await ann.autocomplete("stepup", "trait")) == 25
    assert len(await gm.autocomplete("sheet", "lead")) == 25
    assert len(await ben.autocomplete("trait edit", "trait", lead=theo.name)) == 25
    await table.wait(minutes=1)
    await gm.refused("lead create", "limit is 100", name="One more")
    await ann.refused("trait add", "limit is 200", kind="gear", name="One more")
