import pytest

from engine.campaign.settings import Settings
from engine.core.traits import Kind, Trait
from engine.smallville.stress import Adjustment, adjust_stress_dice
from engine.smallville.triggers import COSTS, Word
from engine.text.trigger_text import usables_of
from tests.engine.stage import D4, D6, D8, D10, D12, TRIGGER_CASES

MORE = [
    ("d8: Spend a Plot Point to Reroll a die against an opponent you know.", "spend", "reroll 1"),
    ("d4: When you fall, Earn a Plot Point.", "", "earn"),
    ("d8 **Spend a plot point** to gain a d8 useful detail", "spend", "gain d8 Useful Detail"),
    ("Earn a plot point and give your opposition a D6 when you stop to help.", "give d6", "earn"),
    ("Effect: Weld a door shut", "spend", ""),
    ("Effect: Add a d6 to Trouble to Reroll a die.", "add d6", "reroll 1"),
]
# A proposal for a line that is past the bot may be wrong, since its owner confirms it first.
WITHIN_REACH = [case for case in TRIGGER_CASES if "none" not in case]


def spelled(clause):
    if clause.word is Word.GAIN:
        other = f" or {clause.alternative.gained}, asked" if clause.alternative else ""
        return f"gain {clause.gained}{other}"
    if clause.word is Word.SPEND and clause.count > 1:
        return f"spend {clause.count}"
    rest = {Word.ADD: clause.die, Word.GIVE: clause.die, Word.REROLL: clause.count}
    return f"{clause.word} {rest.get(clause.word, ', '.join(clause.stresses))}".strip()


@pytest.mark.parametrize(("line", "costs", "benefits"), [*WITHIN_REACH, *MORE])
def test_the_common_forms_are_proposed_rightly(line, costs, benefits):
    trait = Trait(Kind.DISTINCTION, "Genius", 12, notes=(line,))
    if line.startswith("Effect: "):
        trait = Trait(Kind.ABILITY, "Healing", 6, effects=(line.removeprefix("Effect: "),))
    [trigger] = usables_of(trait, Settings().stresses)
    benefits = benefits.replace("gain both, each named", "gain 2d6 Extra, gain 2d6 Location")
    read = [
        ", ".join(spelled(c) for c in trigger.clauses if (c.word in COSTS) is cost) for cost in (True, False)
    ]
    assert read == [costs, benefits] and not trigger.confirmed


@pytest.mark.parametrize(
    ("pool", "increase", "becomes"),
    [
        ((D10, D6), True, (D10, D8)),
        ((D12,), True, (D12, D4)),
        ((D10, D6), False, (D8, D6)),
        ((D4, D4), False, (D4,)),
    ],
)
def test_an_increase_raises_the_smallest_die_and_a_decrease_lowers_the_largest(pool, increase, becomes):
    dice, made = tuple(("", die) for die in pool), [Adjustment(increase, ("Angry",), "")]
    assert tuple(die for _, die in adjust_stress_dice(dice, made, "Angry")) == becomes
    assert adjust_stress_dice(dice, made, "Afraid") == dice
