"""Campaigns of full sheets, on which no two names are alike. Each leaves just room to play."""

import random
from dataclasses import replace
from itertools import cycle, islice, product

from bot.storage.campaign_file import write_campaign
from engine.actions.sheets.traits import confirm_proposals
from engine.campaign.lead import sort_in_sheet_order
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.traits import Kind, Trait
from engine.signature.points import HeartPoints
from engine.text.sheet_reader import read_sheet
from engine.text.sheet_writer import write_sheet
from tests.support.standin_group import LEADS, SHEET

SETTINGS = Settings(heart_points=HeartPoints.EXTRA)
ROOM = 4
"""Leads that a campaign, and Traits that a sheet, can still take."""
LARGEST, TRIGGERS = limits.LEADS - ROOM, 2000
_KINDS = (Kind.RELATIONSHIP, Kind.EXTRA, Kind.LOCATION) * 4 + (Kind.DISTINCTION, Kind.GEAR, Kind.ABILITY)
_VERBS = ("Recover", "Exacerbate", "Increase", "Decrease")


def make_campaign(group, count=LARGEST, traits=limits.TRAITS - ROOM):
    """The group's players have the first Leads. The last is a hidden Feature."""
    names = [*LEADS, *(f"Walker {at}" for at in range(len(LEADS), count))]
    players = [*group.players, *range(10**18, 10**18 + count)]
    leads = [
        replace(make_sheet(name, at, traits), id=at + 1, player=str(players[at]))
        for at, name in enumerate(names)
    ]
    leads[-1] = replace(leads[-1], player=None, feature=True, hidden=True)
    return Campaign("Harvest", settings=SETTINGS, gms=(str(group.gm),), leads=tuple(leads))


def make_sheet(name, number, count=limits.TRAITS - ROOM):
    """The usual sheet, filled with Traits and then with notes. The first is filled with triggers instead."""
    lead, noise = read_sheet(SHEET.replace("Mara Voss", name), SETTINGS).lead, random.Random(number)
    kinds = islice(cycle(_KINDS), count - len(lead.traits))
    traits = [*lead.traits, *(Trait(kind, f"N{noise.randbytes(4).hex()}", 8) for kind in kinds)]
    if number == 0:
        at = next(at for at, trait in enumerate(traits) if trait.name == "Genius")
        traits[at] = replace(traits[at], notes=tuple(islice(_make_triggers(), TRIGGERS)))
    lead = replace(lead, traits=sort_in_sheet_order(traits))
    room = limits.SHEET_BYTES - len(write_sheet(lead, SETTINGS).encode()) - 1500
    notes = (noise.randbytes(limits.TEXT // 2).hex() for _ in range(room // (limits.TEXT + 4)))
    return confirm_proposals(replace(lead, notes=tuple(notes)), SETTINGS.stresses)


def _make_triggers():
    """A few hundred that each do something else, and then the shortest that differ only in their words."""
    yield "d4: Spend a Plot Point to step up a d6."
    costs = [f"{verb} {kind}" for verb, kind in product(_VERBS, SETTINGS.stresses)]
    for cost, size, gained in product(costs, (4, 6, 8, 10, 12), ("Extra", "Detail")):
        yield f"d4 {cost}; gain a d{size} {gained}"
    yield from (f"d4 Reroll a die {at}" for at in range(TRIGGERS))


def pack(campaign):
    return write_campaign(campaign)[1]


async def import_campaign(group, campaign):
    asked = await group.command(group.gm, "campaign import", file=pack(campaign)).send().answer()
    assert asked.messages[0].components, asked.text
    await group.click(group.gm, asked.messages[0], "Confirm").send().answer()
