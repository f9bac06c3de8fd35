import csv
from fractions import Fraction
from random import Random

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.actions.growth import advancing, drives
from engine.campaign.settings import Advances
from engine.core.dice import Die
from engine.core.traits import Kind
from engine.smallville.odds import compute_advance_chance, compute_chance_to_beat
from tests.engine.stage import ANN, BO, CASES, D6, D8, D10, D12, Stage, scripted_win

ROWS = list(csv.DictReader((CASES / "growth-odds.csv").read_text(encoding="utf-8").splitlines()))
DICE = st.sampled_from(list(Die))


def dice(text):
    return tuple(Die(int(word[1:])) for word in text.split())


def by_icepool(player, watchtower):
    faces = [icepool.Die([0, *range(2, die + 1)]) for die in player]
    ours = icepool.Pool([*faces, icepool.Die([0]), icepool.Die([0])]).highest(2).sum()
    return (ours > sum(icepool.d(int(die)) for die in watchtower)).probability(True)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['player_dice']} vs {row['watchtower_dice']}")
def test_odds_agree_with_the_table_of_cases(row):
    assert compute_advance_chance(dice(row["player_dice"]), dice(row["watchtower_dice"])) == Fraction(
        row["chance_to_win"]
    )


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(DICE, max_size=9).map(tuple), st.tuples(DICE, DICE))
def test_odds_agree_with_icepool(player, watchtower):
    assert compute_advance_chance(player, watchtower) == by_icepool(player, watchtower)


def test_odds_are_exact_for_a_full_pool():
    player = (D6,) * 98 + (D12,) * 2
    assert compute_advance_chance(player, (D12, D12)) == by_icepool(player, (D12, D12))


def test_every_legal_advance_is_listed_with_the_odds_of_its_own_dice():
    stage = Stage()
    stage.edit("theo", rating="d12")
    _, found = advancing.get_advance_odds(stage.campaign, BO, "mara voss")
    old = {each.advance.name: each.chance for each in found if not each.advance.is_new}
    assert list(old) == [
        "Dr. O'Neil",
        "Genius",
        "Starborn",
        "Heat Vision",
        "Signal Watch",
        "Deputy Ruiz",
        "13 Quarry Road",
    ]
    assert old["Heat Vision"] == by_icepool([D10, D8, D8, D8], (D8, D12))
    new = [(each.advance.kind, each.advance.heritage) for each in found if each.advance.is_new]
    assert new == [*((kind, None) for kind in list(Kind)[1:-1]), (Kind.ABILITY, "Starborn")]


def test_odds_show_what_leaving_a_relationship_would_add():
    stage = Stage()
    stage.do(drives.challenge, ANN, None, "theo")
    before = advancing.list_legal_advances(stage.campaign.settings, stage.mara)
    stage.do(drives.leave, ANN, None, "theo", drives.Placing())
    after = advancing.list_legal_advances(stage.campaign.settings, stage.mara)
    assert [each.with_die for each in before] == [((D6, each.chance),) for each in after]


def test_a_used_attempt_has_no_odds():
    stage = Stage()
    stage.do(advancing.attempt_advance, ANN, None, "genius", scripted_win())
    assert all(each.advance.is_new for each in advancing.get_advance_odds(stage.campaign, ANN, None)[1])
    stage.set(advances=Advances.ONE)
    stage.refuses("no more advances", advancing.get_advance_odds, ANN, None)


@pytest.mark.parametrize("seed", range(12))
def test_the_chance_of_a_roll_with_resources_and_aid_agrees_with_icepool(seed):
    def best(dice, keep):
        return icepool.Pool([icepool.d(int(die)).map({1: 0}) for die in dice]).highest(keep).sum()

    rng = Random(seed)
    pool, trouble = (rng.choices(list(Die), k=rng.randint(1, 5)) for _ in range(2))
    resources = [[rng.choice(list(Die))] * rng.randint(1, 2) for _ in range(rng.randint(0, 2))]
    aid, number = rng.randint(0, 8), rng.randint(0, 25)
    total = sum((best(each, 1) for each in resources), best(pool, 2) + aid)
    assert compute_chance_to_beat(number, pool, resources, aid) == (total > number).probability(True)
    assert compute_chance_to_beat(trouble, pool, resources, aid) == (total > best(trouble, 2)).probability(
        True
    )
