"""Clients often send a suggestion's label in place of its value. It must mean the same."""

import re

from bot.interactions import commands
from bot.interactions.suggestions import find_value
from engine.core.refusal import Refusal
from tests.support import reference

LEAVES = dict(leaf for spec in reference.specs() for leaf in reference.leaves(spec))
COMPLETED = [
    (command, option["name"])
    for command, spec in LEAVES.items()
    for option in spec.get("options", ())
    if option.get("autocomplete")
]
# What an option needs beside it before it offers anything.
BESIDE = {
    ("action", "opposing_trait"): {"opponent": "Theo Park"},
    ("stress relieve", "kind"): {"lead": "Mara Voss"},
}


def aged(label, value):
    """The label as it was when the dice and the odds were others."""
    sides = label.split(value, 1)
    return value.join(
        re.sub(r"d\d+", "d12", re.sub(r"[\d.]+%", "1.5%", side)) if len(sides) == 2 else side
        for side in sides
    )


def required(table, command):
    samples = {3: "x", 5: True, 6: table.ben, 11: ("x.txt", "x")}
    return {
        o["name"]: o["choices"][0]["value"] if o.get("choices") else samples.get(o["type"], 1)
        for o in LEAVES[command].get("options", ())
        if o["required"]
    }


async def test_every_label_of_every_option_reaches_its_command_as_its_value(playing, monkeypatch):
    await playing.ann.slash("drive challenge", drive="Duty")
    await playing.ben.slash("growth add", die="d4")
    playing.script(8, 8, 1)
    await playing.ben.slash("stepup", trait="Athletic")
    await playing.gm.slash("wildpool open")
    await playing.cal.slash("wildpool draw", points=2)
    received, read = [], commands.resolve_labels

    async def stop_before_the_handler(interaction, options):
        received.append(await read(interaction, options))
        raise Refusal("Far enough.")

    monkeypatch.setattr(commands, "resolve_labels", stop_before_the_handler)
    labelled = set()
    for command, option in COMPLETED:
        beside = BESIDE.get((command, option), {})
        for member in (playing.ann, playing.ben, playing.gm):
            if offers := await member.autocomplete(command, option, **beside):
                break
        differing = [(label, value) for label, value in offers.items() if label != value]
        for label, value in dict(differing[:1] + differing[-1:]).items():
            for sent in {label, aged(label, value)}:
                await member.slash(command, **{**required(playing, command), **beside, option: sent})
                assert received.pop()[option] == value, (command, option, sent)
            labelled.add(command)
    assert labelled >= {"stepup", "stepback", "roll", "action", "effect", "wildpool vote", "stress relieve"}


async def test_the_label_of_a_new_trait_names_just_the_trait(table):
    await table.begin(1)
    (label,) = await table.ann.autocomplete("stepup", "trait", "Brave", new="distinction")
    assert await table.ann.autocomplete("stepup", "trait", label, new="distinction") == {label: "Brave"}
    table.script(1, 1, 8, 8)
    await table.ann.slash("stepup", trait=label, new="distinction")
    assert (await table.lead()).find("Brave")


async def test_a_label_that_is_no_longer_offered_is_answered_as_its_value_is(table):
    await table.begin(1)
    await table.ann.slash("drive challenge", drive="Glory d4")
    await table.ann.refused("drive challenge", "Glory is Shutdown", drive="Glory d4")
    await table.ann.slash("drive challenge", drive="Duty d8")
    assert "Duty d6" not in await table.ann.autocomplete("drive leave", "raise_value", drive="Duty d6")


async def test_a_name_that_looks_like_a_label_is_that_name(table):
    await table.begin(1)
    await table.ann.slash("trait add", kind="gear", name="Stargazer 4")
    await table.ann.slash("trait remove", trait="Stargazer 4")
    lead = await table.lead()
    assert lead.find("Stargazer") and not lead.find("Stargazer 4")


def test_the_label_of_one_numbered_thing_never_means_another():
    offers = [("#5 Mara's draw of 2 Wild Points", "5"), ("Scene 6", "a1")]
    assert find_value(offers, "#5 Mara's draw of 3 Wild Points") == "5"
    assert find_value(offers, "Scene 6") == "a1"
    for other in ("#15 Mara's draw of 2 Wild Points", "#4 Mara's draw of 5 Wild Points", "Scene 7"):
        assert find_value(offers, other) is None
