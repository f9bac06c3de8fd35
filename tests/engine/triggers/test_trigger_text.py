import pytest

from engine.campaign.settings import Settings
from engine.core.traits import Kind, Trait
from engine.smallville.stress import Adjustment, adjust_stress_dice
from engine.smallville.triggers import COSTS, Word
from engine.text.trigger_text import usables_of
from tests.engine.stage import D4, D6, D8, D10, D12, TRIGGER_CASES

MORE = [
    ("d8: Add a d7 to Trouble to Reroll a die.", "none", "none"),
    ("d8: Spend a Plot Point to Increase their Hungry Stress pool.", "none", "none"),
    ("d8: Spend a Plot Point to Reroll all your dice.", "none", "none"),
    ("d8: Spend four Plot Points to Reroll a die.", "none", "none"),
    ("d4: Earn a Plot Point when you spend a Plot Point on a friend.", "", "earn"),
    ("d8: Spend a Plot Point to Exacerbate your opponent's Angry Stress.", "none", "none"),
    ("d8: Spend a Plot Point to Recover their Injured Stress.", "none", "none"),
    ("d8: Spend a Plot Point to Reroll a die in your opponent's pool.", "none", "none"),
    ("d8: Spend a Plot Point to force a rival to Reroll a die.", "none", "none"),
    ("d8: Spend a Plot Point to Reroll a die against an opponent you know.", "spend", "reroll 1"),
    ("d4: When you fall, Earn a Plot Point.", "", "earn"),
    ("d8 **Spend a plot point** to gain a d8 useful detail", "spend", "gain d8 Useful Detail"),
    ("Earn a plot point and give your opposition a D6 when you stop to help.", "give d6", "earn"),
    ("d4: Earn a Plot Point for lying to a friend.", "", "earn"),
    ("d8: Spend a Plot Point or Add a d6 to Trouble to Reroll a die.", "none", "none"),
    ("d8: Spend a Plot Point to Reroll a die and step up your Love.", "none", "none"),
    ("d8: Add a d6 to Trouble to let a friend Earn a Plot Point.", "none", "none"),
    ("d8: Another Lead may spend a Plot Point to Reroll a die.", "none", "none"),
    ("d8: Watchtower must spend a Plot Point to find you.", "none", "none"),
    ("d8: Spend a Plot Point so that your opponent must Reroll a die.", "none", "none"),
    ("d8: You may spend a Plot Point to Reroll a die.", "spend", "reroll 1"),
    ("d8: Spend a Plot Point to Reroll a die for a friend.", "none", "none"),
    ("d8: Spend a Plot Point to Reroll a die when you fight for a friend.", "spend", "reroll 1"),
    ("d8: Spend a Plot Point to help a friend Recover Afraid Stress.", "none", "none"),
    ("d8: Spend a Plot Point to Recover Angry Stress from a friend.", "none", "none"),
    ("d4: Earn a Plot Point each for you and your partner when you argue.", "none", "none"),
    ("d8: Pay a Plot Point to another Lead to Reroll a die.", "none", "none"),
    ("d8: Reroll a die if you Spend a Plot Point.", "none", "none"),
    ("d8: Exacerbate your Angry Stress twice to Reroll a die.", "none", "none"),
    ("d8: Spend a Plot Point to Recover your Angry Stress by two steps.", "none", "none"),
    ("Effect: Spend a Plot Point to carry a friend twice as far", "spend", ""),
    ("Effect: Weld a door shut", "spend", ""),
    ("Effect: Add a d6 to Trouble to Reroll a die.", "add d6", "reroll 1"),
    ("Effect: Reroll every die of a friend's.", "none", "none"),
]


def spelled(clause):
    if clause.word is Word.GAIN:
        other = f" or {clause.alternative.gained}, asked" if clause.alternative else ""
        return f"gain {clause.gained}{other}"
    if clause.word is Word.SPEND and clause.count > 1:
        return f"spend {clause.count}"
    rest = {Word.ADD: clause.die, Word.GIVE: clause.die, Word.REROLL: clause.count}
    return f"{clause.word} {rest.get(clause.word, ', '.join(clause.stresses))}".strip()


@pytest.mark.parametrize(("line", "costs", "benefits"), [*TRIGGER_CASES, *MORE])
def test_a_trigger_is_read_whole_or_not_at_all(line, costs, benefits):
    trait = Trait(Kind.DISTINCTION, "Genius", 12, notes=(line,))
    if line.startswith("Effect: "):
        trait = Trait(Kind.ABILITY, "Healing", 6, effects=(line.removeprefix("Effect: "),))
    [trigger] = usables_of(trait, Settings().stresses)
    benefits = benefits.replace("gain both, each named", "gain 2d6 Extra, gain 2d6 Location")
    read = [
        ", ".join(spelled(c) for c in trigger.clauses if (c.word in COSTS) is cost) for cost in (True, False)
    ]
    assert (read if trigger.clauses else ["none", "none"]) == [costs, benefits]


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
