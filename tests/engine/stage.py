"""A campaign to play on, with no bot around it."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from engine.actions.access import Actor
from engine.actions.campaign import campaigns, settings
from engine.actions.campaign.consistency import check_campaign
from engine.actions.sheets import leads, traits
from engine.actions.undo import changes as undo_changes
from engine.actions.undo import choice
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.text.sheet_reader import read_sheet

CASES = Path(__file__).parents[1] / "cases"
MARA = (CASES / "sheets" / "clean.txt").read_text(encoding="utf-8")
TRIGGER_CASES = [
    line.split("\t") for line in (CASES / "triggers.tsv").read_text(encoding="utf-8").splitlines()[3:]
]
TRIGGERS = [line for line, *_ in TRIGGER_CASES]
# Mara with every trigger of the cases, all unlocked, and a Limit.
GIFTED = MARA.replace("Genius d8\n", "Genius d12\n" + "".join(f"- {line}\n" for line in TRIGGERS)).replace(
    "Starborn d8\n",
    "Starborn d8\n- d4: Spend a Plot Point to Decrease your Stress pool.\n- Limit: Green rocks\n",
)
CHART = (CASES.parents[1] / "bot" / "features" / "pathways" / "pathways.toml").read_text(encoding="utf-8")
NOW = datetime(2030, 1, 1, tzinfo=UTC)
D4, D6, D8, D10, D12 = Die
GM, ANN, BO, CY, DI, STRANGER = (Actor(str(number)) for number in range(1, 7))


def scripted(*faces):
    """Dice that fall as told. Once they run out they fail the test, so `scripted()` forbids a roll."""
    left = list(faces)

    def roll(sides):
        assert left, f"an unscripted d{sides} was rolled"
        assert 1 <= left[0] <= sides, f"a d{sides} cannot show {left[0]}"
        return left.pop(0)

    return roll


def scripted_loss():
    return _watchtower_then(lambda sides: sides, lambda sides: 1)


def scripted_win():
    return _watchtower_then(lambda sides: 1, lambda sides: sides)


def _watchtower_then(theirs, ours):
    first = [theirs, theirs]
    return lambda sides: (first.pop() if first else ours)(sides)


def sides(faces):
    return [face.sides for face in faces]


def import_text(campaign, actor, text, player=None, replacing=None):
    return leads.import_sheet(campaign, actor, read_sheet(text, campaign.settings), player, replacing)


def undone(campaign, actor, lead, changes):
    """`changes` pair each Change with the campaign after it, newest first. Gives its place too."""
    kept = [
        choice.UndoableEntry(-at, each.actor, choice.compute_footprint(each, after))
        for at, (each, after) in enumerate(changes)
    ]
    at = -choice.choose_undo(campaign, actor, choice.UndoHistory(kept), lead).number
    return at, undo_changes.undo(campaign, changes[at][0])


class Stage:
    """Ann plays Mara, from the sample sheet. Bo, Cy and Di play the blank Bram, Cleo and Dax."""

    def __init__(self, **rules):
        self.campaign = campaigns.start_campaign(campaigns.Server(), GM, "Harrow").campaign
        self.changes = []
        self.do(import_text, ANN, MARA)
        for player, name in ((BO, "Bram"), (CY, "Cleo"), (DI, "Dax")):
            self.do(leads.create, player, name)
        if self.rules(**rules) != self.campaign.settings:
            self.set(**rules)
        self.changes = []

    def take(self, outcome, actor=None):
        check_campaign(outcome.campaign)
        if change := undo_changes.compute_change(self.campaign, outcome, actor and actor.id):
            self.changes.insert(0, (change, outcome.campaign))
        self.campaign, self.outcome = outcome.campaign, outcome
        return outcome.report

    def do(self, action, actor, *args, **options):
        return self.take(action(self.campaign, actor, *args, **options), actor)

    def refuses(self, why, action, actor, *args, **options):
        with pytest.raises(Refusal, match=why):
            action(self.campaign, actor, *args, **options)

    def undo(self, actor, lead=None):
        at, outcome = undone(self.campaign, actor, lead, self.changes)
        self.take(replace(outcome, final=True))
        del self.changes[at]

    def set(self, **rules):
        self.do(settings.change, GM, self.rules(**rules))

    def rules(self, **rules):
        return replace(self.campaign.settings, **rules)

    def edit(self, trait, **details):
        self.do(traits.edit_trait, ANN, None, trait, traits.TraitEdit(**details))

    def add(self, kind, name, rating=None, **details):
        self.do(traits.add_trait, ANN, None, kind, traits.TraitEdit(name, rating, **details))

    def lead(self, name):
        return self.campaign.lead(name)

    def rated(self, *names):
        return " ".join(self.mara.trait(name).rated for name in names)

    @property
    def mara(self):
        return self.lead("Mara Voss")

    @property
    def verdicts(self):
        return [decision.verdict for decision in self.outcome.decisions]
