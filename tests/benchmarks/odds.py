"""Every choice that /odds lists, for the costliest Lead that the limits allow, with nothing cached."""

import time
from itertools import cycle, islice
from statistics import median

from engine.actions.growth.advancing import list_legal_advances
from engine.campaign.lead import check_lead, make_lead
from engine.campaign.settings import Settings
from engine.core import limits
from engine.core.dice import Die
from engine.core.traits import Kind, Trait
from engine.smallville import odds
from tests.benchmarks.figures import Figure, ms

RUNS, GOAL = 21, 0.05


async def measure():
    settings, times = Settings(), []
    lead = _costliest(settings)
    for _ in range(RUNS):
        for each in vars(odds).values():
            if hasattr(each, "cache_clear"):
                each.cache_clear()
        start = time.perf_counter()
        found = list_legal_advances(settings, lead)
        times.append(time.perf_counter() - start)
    chances = sum(1 + len(odds.with_die) for odds in found)
    what = f"Every /odds choice with {len(lead.growth)} dice ({len(found)} choices, {chances:,} chances)"
    measured = f"median {ms(median(times))}, slowest {ms(max(times))}"
    return [Figure(what, measured, f"under {ms(GOAL)}", median(times) < GOAL)]


def _costliest(settings):
    """Each Heritage's die, and each die that leaving a Relationship would add, makes another pool."""
    lead, sizes = make_lead("Mara", settings), [die.value for die in Die]
    traits = [Trait(Kind.HERITAGE, f"Heritage {size}", size) for size in sizes]
    traits += [Trait(Kind.RELATIONSHIP, f"Friend {size}", size, down=1) for size in sizes]
    shapes = [(Kind.ABILITY, size, f"Heritage {heritage}") for size in sizes[:-1] for heritage in sizes]
    others = (Kind.ABILITY, Kind.DISTINCTION, Kind.GEAR, Kind.EXTRA, Kind.LOCATION)
    shapes += [(kind, size, None) for size in sizes[:-1] for kind in others]
    room = limits.TRAITS - len(lead.traits) - len(traits)
    for number, (kind, size, heritage) in enumerate(islice(cycle(shapes), room)):
        traits.append(Trait(kind, f"Trait {number}", size, heritage=heritage))
    for trait in traits:
        lead = lead.adding(trait)
    lead = lead.growing(*islice(cycle(Die), limits.DICE))
    check_lead(lead, settings)
    return lead
