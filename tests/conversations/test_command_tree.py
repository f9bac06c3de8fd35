"""Every command, against Discord's limits, the promised names and the generated pages."""

import json
import re

import jsonschema

from bot.interactions import routing
from bot.ui.controls import Control
from tests.support import reference
from tests.support.limits import command_problems

# Released names are promises. Add to this list; never take from it.
PROMISED = """
campaign start: name [game]
campaign settings: [game] [advances] [growth_spent] [step_back] [heritage_helps_itself] [values] [stresses]
campaign settings: [plot_points] [wild_points] [max_bonus] [refresh] [heart_points] [vote_hours]
campaign settings: [plot_rules] [remind_hours]
campaign gm: member [remove] [campaign]
campaign away: member away
campaign link: campaign [parent] [remove]
campaign cover: whole_server
campaign check:
campaign channel: ordinary
campaign export:
campaign import: file
campaign delete:
lead create: name [player] [feature] [hidden] [traits]
lead import: [file] [player] [feature] [hidden]
lead export: [lead]
lead use: [lead]
lead edit: [name] [player] [side] [feature] [hidden] [portrait] [no_portrait] [retired] [lead]
lead delete: [lead]
pathways start: [chart]
pathways chart:
pathways join: name
pathways begin:
pathways skip: member
pathways cancel:
pathways step: [choice] [name] [text]
pathways back:
map show: [focus] [format]
map add: name kind
map arrow: source target label
map erase: what
map promote: extra
sheet: [private] [lead]
trait add: kind name [effect] [rating] [text] [heritage] [mark] [lead]
trait edit: trait [name] [rating] [text] [heritage] [mark] [note] [lead]
trait remove: trait [lead]
drive challenge: drive [lead]
drive rewrite: drive statement [lead]
drive leave: drive [raise_value] [split_with] [split_steps] [lead]
stress add: kind die [lead]
stress relieve: kind [to] [by] [lead]
stress set: kind die [lead]
growth add: die [lead]
growth remove: die [lead]
tagscene: [framing] [shared_with] [finish] [lead]
stepup: trait [effect] [new] [heritage] [text] [lead]
stepback: [trait] [decline] [lead]
odds: [lead]
effect: ability name [die] [lead]
say: [text] [lead]
episode end: [title] [summary]
episode start: [title] [force] [clear_stress] [new_season]
episode recap: [episode] [season]
episode cut: [words]
season show: [lead]
season export: [episode] [season]
season prep:
wild spend: points [lead]
wild give: points [lead]
wild used: [lead]
heart spend: points [lead]
heart give: points [lead]
heart standing: heroic [lead]
wildpool open:
wildpool close:
wildpool draw: points [reason] [kind] [lead]
wildpool vote: request agree
wildpool status:
complication: trait becomes problems opportunities [kind] [lead]
luck: difficulty [method] [lead]
action: trait [against] [opponent] [opposing_trait] [modifier] [tech] [chance] [method] [lead]
pending: [repost]
roll: [dice] [challenge] [vs] [label] [secret] [bonus] [limit] [blind] [say] [lead]
play: [lead]
test: target [vs] [label] [extra]
aid: target [dice] [challenge] [say] [lead]
interfere: contest [dice] [challenge] [say] [lead]
shutdown: trait [lift] [lead]
use: what [target] [choice] [lead]
note add: trait text [lead]
note edit: trait text [note] [lead]
note remove: trait [note] [lead]
scene: [title]
detail: name [lead]
plot pay: to points [reason] [lead]
contest: opponent [dice] [stakes] [challenge] [limit] [say] [lead]
dice: roll [label] [secret]
plot give: points [reason] [lead]
plot spend: points [reason] [lead]
trouble add: die
trouble remove: die
trouble roll:
table: [pin]
history: [lead] [file]
undo: [lead] [entry]
redo: [entry]
dicestats: [member]
help: [topic]
forgetme: [everywhere] [erase_leads]
"""
SPECS = reference.specs()
LEAVES = dict(leaf for spec in SPECS for leaf in reference.leaves(spec))
INTEGER = 4


def walk(node):
    yield node
    for option in node.get("options", ()):
        yield from walk(option)


def test_every_command_keeps_within_discords_limits():
    assert list(command_problems(SPECS)) == []
    for node in (node for spec in SPECS for node in walk(spec)):
        # discord.py fills in a missing description, and cuts a long one, with an ellipsis.
        assert "…" not in node["description"], node["name"]
        if node["type"] == INTEGER and not node.get("choices"):
            assert node["min_value"] < node["max_value"]


def test_every_promised_command_and_option_is_there():
    for line in PROMISED.strip().splitlines():
        name, promised = line.split(":")
        options = {o["name"]: o["required"] for o in LEAVES[name].get("options", ())}
        assert all(options[each.strip("[]")] == (each[0] != "[") for each in promised.split()), name
    assert {line.split(":")[0] for line in PROMISED.strip().splitlines()} == set(LEAVES)


RELEASED_CONTROLS = """
approve:1:2 reject:1:2 withdraw:1:2 used:1:2:3 stepback:1:2:3 decline:1:2:3 guide:1:2:3 guide:1:2:3:a1b2
plot:1:2:3 buy:1:2:0 ease:1:2:0:6 stress:1:2:0 stress:1:2:987654321:4 reveal:1:2 peek:1:2 answer:1:2:3
givein:1:2:3 win:1:2:3 calloff:1:2:3 spendtrouble:1:2:2 takeit:1:2:3 goon:1:2:3 letend:1:2:3
build:1:rs:2::abcdef-abc-:Rxyzxyz hand:1:0:open hand:1:who:aid:4 hand:1:2:test:3:-8 use:1:0:2
use:1:2:3:abcdefgh:0:1 book:1 page:1:sheet:2:1 history:1:0:40:1 historyfile:1:0 help:0 paste:1 paste:1::1:0
import:0:2 delete:1 forget:0:1:0 cancel:0 cancel:0:2 undo:1:2 sheetanswer:1:2:0:3
sheetpage:1:2:1 sheetconfirm:1:2:0 reopen:0:2 settings:1:2 promote:1:abcdefghij pathjoin:1 pathbegin:1
pathturn:1 pathanswer:1:2:abcdef pathanswer:1:2:abcdef:back
"""


def test_every_released_control_is_read_and_packed_as_it_was():
    kinds = {kind.verb: kind for kind in routing.HANDLERS}
    for custom_id in RELEASED_CONTROLS.split():
        assert str(kinds[custom_id.split(":")[0]].unpack(custom_id)) == custom_id


def test_every_control_has_a_handler_and_a_verb_of_its_own():
    def descendants(kind):
        return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}

    handled = routing.HANDLERS
    assert set(handled) == {kind for kind in descendants(Control) if kind.verb}
    assert len({kind.verb for kind in handled}) == len(handled)


def test_the_generated_pages_are_current():
    for path, text in reference.pages().items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is out of date: run make docs"


def test_the_docs_name_only_commands_that_exist():
    texts = [path.read_text(encoding="utf-8") for path in reference.DOCS.glob("*.md")]
    texts.append((reference.DOCS.parent / "README.md").read_text(encoding="utf-8"))
    groups = {name.split()[0] for name in LEAVES if " " in name}
    named = {found for text in texts for found in re.findall(r"`/([a-z]+)(?: ([a-z]+))?[ `]", text)}
    commands = {f"{first} {second}" if first in groups and second else first for first, second in named}
    assert len(commands) > 50
    assert commands - {"data"} <= set(LEAVES) | groups


async def test_every_command_answers_where_there_is_no_campaign(table):
    samples = {3: "x", 5: True, 6: table.ben, 11: ("x.txt", "x")}
    for name, spec in LEAVES.items():
        if name == "campaign start":
            continue
        options = {
            o["name"]: o["choices"][0]["value"] if o.get("choices") else samples.get(o["type"], 1)
            for o in spec.get("options", ())
            if o["required"]
        }
        reply = await table.ann.slash(name, **options)
        assert reply.private, name
        needs_none = ("help", "forgetme", "roll", "dice", "campaign import", "campaign link")
        assert name in needs_none or "/campaign start" in reply
    assert [name for name, rows in (await table.rows()).items() if rows] == ["memberships"]


async def test_commands_are_registered_again_only_when_they_have_changed(table):
    def registrations():
        return sum(
            each.method == "PUT" and each.path.endswith("/commands") for each in table.backend.http_requests
        )

    await table.restart()
    assert registrations() == 1
    next(iter(table.backend.commands[None].values()))["description"] = "From an older version"
    await table.restart()
    assert registrations() == 2


async def test_an_export_fits_the_documented_schema(playing):
    await playing.gm.slash("wildpool open")
    await playing.ann.slash("wildpool draw", points=1)
    await playing.ann.slash("contest", opponent="Theo Park", dice="love, genius", challenge="love")
    (data,) = (await playing.gm.slash("campaign export")).attachments.values()
    file, validator = json.loads(data), jsonschema.Draft202012Validator(reference.campaign_schema())
    assert validator.is_valid(file)
    del file["campaign"]["leads"][0]["traits"]
    assert not validator.is_valid(file)
