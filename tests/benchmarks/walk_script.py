"""The commands of the walk. Each part starts from the same campaign, and the walk finds the controls."""

import io
from functools import partial
from pathlib import Path

from PIL import Image
from simcord.enums import ChannelType

from bot.features.campaign.controls import CoverServer, LinkChannel
from bot.features.ids import DeleteNote, GoOnWithout, NewFeature, ShowMapPart, WriteNote
from engine.text.sheet_writer import write_sheet
from tests.benchmarks.full_campaign import SETTINGS, make_sheet
from tests.support.asking import CURSE

AS_FOUND = (Path(__file__).parents[1] / "cases" / "players-sheets" / "as-found.txt").read_bytes()
ANY_SHAPE = b"""
final_value_steps = 1
[[stage]]
name = "Origin"
map = [
    { from = "my square", to = "new circle" },
    { from = "circle or diamond or double circle", to = "any shape" },
    { from = "my square", to = "any shape" },
]
path = [{ name = "Rich", grants = "new Dist" }]
"""
WIN, LOSE = "20d12", "d4"


async def look(run, gm, ann, ben, walk):
    for command in ("sheet", "table", "odds", "play", "roll", "pending", "history", "dicestats", "help"):
        await run(ann, command)
    for command in ("lead export", "map show", "pathways chart", "wildpool status", "say", "lead use"):
        await run(ann, command)
    part = (await run(ann, "map show", focus="Deputy Ruiz")).messages[0]
    await walk.tap(ann, ShowMapPart(0), part)
    await run(ann, "history", file=True)
    for command in ("play", "campaign check", "campaign settings", "campaign export", "campaign delete"):
        await run(gm, command)
    [hand] = (await run(gm, "play", lead="Ivo")).messages
    await walk.tap(gm, NewFeature(0), hand)
    await run(ann, "forgetme", erase_leads=True)


async def administer(run, gm, ann, ben, walk):
    await run(gm, "campaign settings", values="Duty, Fame, Love, Power, Truth")
    await run(gm, "campaign settings", plot_rules="book")
    await run(gm, "campaign gm", member=ben)
    await run(gm, "campaign away", member=ben, away=True)
    await run(gm, "campaign channel", ordinary=True)
    await run(gm, "table", pin=True)
    await run(gm, "plot give", points=1, lead="Mara")


async def edit_sheets(run, gm, ann, ben, walk):
    picture = io.BytesIO()
    Image.effect_noise((2000, 2000), 50).save(picture, "JPEG")
    await run(ann, "lead edit", portrait=picture.getvalue())
    await run(ann, "trait add", kind="relationship", name="Ivo")
    await run(ann, "trait edit", trait="Deputy Ruiz", name="Sheriff Ruiz")
    await run(ann, "trait remove", trait="Signal Watch")
    await run(ann, "note add", trait="Starborn", text="Far from home")
    await run(ann, "note edit", trait="Starborn", text="Far, far from home")
    await run(ann, "note remove", trait="Starborn")
    await run(ben, "note add", trait="Genius", text="d4: Earn a Plot Point.")
    await run(ben, "use", what="Genius d4")
    await run(ann, "lead edit", name="Marian")
    await run(ann, "lead import", file=write_sheet(make_sheet("Marian", 0), SETTINGS).encode())
    await run(ann, "lead import", file=AS_FOUND)
    await run(ann, "lead import", file=b"Name: Vague\nRelationships\n" + b"d8: She owes me.\n" * 12)
    await run(ann, "lead import")
    await run(gm, "lead create", name="Guard", traits="Depth 2d6, Duty d10")
    await run(ben, "lead delete", lead="Ivo")
    await run(ben, "play")
    await run(gm, "undo")
    await run(gm, "redo")
    await run(ann, "plot spend", points=1, lead="Marian")
    await run(ann, "undo")
    await run(gm, "redo")
    await run(gm, "history")


async def draw(run, gm, ann, ben, walk):
    await run(ann, "map add", name="Old Tom", kind="extra")
    for member, source in ((ann, "Mara"), (ben, "Ivo"), (gm, "Deputy Ruiz")):
        await run(member, "map arrow", source=source, target="Old Tom", label="owes " * 40)
    await run(gm, "map erase", what="Deputy Ruiz -> Old Tom")
    await run(gm, "map promote", extra="Deputy Ruiz")
    await run(ann, "map show", focus="Old Tom")


async def walk_pathways(run, gm, ann, ben, walk):
    await run(gm, "pathways start", chart=ANY_SHAPE)
    await run(ann, "pathways join", name="Ada")
    await run(ben, "pathways join", name="Bo")
    await run(gm, "pathways begin")
    await run(ann, "pathways step", choice="New Extra", name="Old Tom")
    await run(ann, "pathways step", choice="Old Tom")
    await run(ann, "pathways back")
    await run(gm, "pathways skip", member=ben)
    await run(gm, "pathways cancel")


async def roll(run, gm, ann, ben, walk):
    # So many small dice that Trouble all but surely rolls a 1, which a player can buy.
    for die in ("d8", "d8", *["d4"] * 12):
        await run(gm, "trouble add", die=die)
    await run(gm, "trouble remove", die="d8")
    await run(gm, "trouble roll")
    await run(ann, "dice", roll="50d20kh3")
    await run(ann, "roll", dice="love", secret=True)
    await run(ann, "roll", dice="love, 60d4", vs="trouble")
    await run(ann, "roll", dice=WIN, vs="3", say="Here goes.")
    await run(ann, "use", what="Genius d4 (300)", choice="d12")
    await run(ann, "use", what="step up a d6")
    await run(ben, "aid", target="Mara", dice="love")
    await run(ann, "plot spend", points=1)
    await run(ann, "plot pay", to="Ivo", points=1)
    await run(ben, "detail", name="Rope")
    await run(gm, "shutdown", trait="Heat Vision", lead="Mara")
    await run(gm, "scene", title="Later")


async def contest(run, gm, ann, ben, walk):
    await run(ann, "contest", opponent="Ivo")
    await run(ben, "contest", opponent="Mara", dice="20d6")
    async with walk.snapshots.rewinding():
        await run(walk.group.players[2], "interfere", contest="Mara", dice=WIN)
    await run(ann, "contest", opponent="Ivo", dice=LOSE)
    await run(gm, "pending", repost=True)


async def test(run, gm, ann, ben, walk):
    await run(gm, "test", target="Mara", vs="9")
    await run(ann, "roll", dice=LOSE)
    await run(gm, "test", target="Ivo, June, Okoro")
    await run(ben, "roll", dice=WIN)


async def hold_a_showdown(run, gm, ann, ben, walk):
    await run(ann, "contest", opponent="Ivo, June", dice=WIN)
    for member in (ben, walk.group.players[2]):
        await run(member, "contest", opponent="Mara", dice=LOSE)


async def grow(run, gm, ann, ben, walk):
    await run(ann, "stress add", kind="Afraid", die="d8")
    await run(ann, "stress set", kind="Angry", die="d6")
    await run(ben, "stress relieve", kind="Afraid", lead="Mara")
    await run(ann, "growth add", die="d4")
    await run(ann, "growth remove", die="d10")
    await run(ann, "effect", ability="Heat Vision", name="Boil the sea")
    for drive in ("Love", "Duty", "Truth"):
        await run(ann, "drive challenge", drive=drive)
    await run(ann, "tagscene", framing="At dawn", shared_with="Ivo")
    await run(ann, "drive rewrite", drive="Love", statement="I let them go.")
    await run(ann, "drive leave", drive="Duty", raise_value="Glory")
    await run(ann, "drive rewrite", drive="Truth", statement="Ask once.")
    # One d4 all but surely fails: first in a Tag Scene, whose guide has the offer, and then outside one.
    for member in (ben, walk.group.players[2]):
        for die in ("d10", "d8"):
            await run(member, "growth remove", die=die)
        for kind in ("Angry", "Insecure"):
            await run(member, "stress set", kind=kind, die="none")
        await run(member, "growth add", die="d4")
        await run(member, "stepup", trait="Starborn")
        await run(member, "stepback", decline=True)


async def play_signature(run, gm, ann, ben, walk):
    await run(ann, "wild spend", points=1)
    await run(ann, "wild used")
    await run(gm, "wild give", points=1, lead="Mara")
    await run(gm, "heart give", points=2, lead="Mara")
    await run(ann, "heart spend", points=1)
    await run(ann, "action", trait="Plasma Rifle", opponent="Ivo", opposing_trait="Stargazer")
    await run(ann, "action", trait="Plasma Rifle", opponent="Ivo")
    await run(ann, "luck", difficulty=1)
    await run(gm, "heart standing", heroic=False, lead="Mara")
    [refusal] = (await run(ann, "complication", **CURSE | {"trait": "Nothing"})).messages
    again = partial(walk.group.click, ann, refusal, "Edit and try again")
    await walk.step("ReopenForm of a Complication", ann, again, refusal, {"trait": "Plasma Rifle"})
    await run(ann, "complication", **CURSE)
    await run(gm, "wildpool open")
    [ballot] = (await run(ben, "wildpool draw", points=2)).messages
    campaign = await walk.load_campaign()
    request = campaign.requests[-1].id
    # Its own message comes only after days of silence.
    await walk.tap(gm, GoOnWithout(campaign.id, request, campaign.lead("June").id), ballot)
    await run(ann, "wildpool vote", request=str(request), agree=True)
    await run(gm, "wildpool close")
    await run(gm, "undo")


async def tell_the_story(run, gm, ann, ben, walk):
    group = walk.group
    [speech] = (await run(ann, "say", text="You knew. " * 150)).messages
    for typed in ({"text": "You knew."}, {"text": ""}):
        await walk.step("/Edit post", ann, partial(group.use_app, ann, "Edit post", speech), typed=typed)
    chat = group.standin.backend.create_message(group.channel, ann, "She waits.")
    await walk.step("/Add to story", ann, partial(group.use_app, ann, "Add to story", chat))
    await run(gm, "episode end", summary="It rained.")
    await run(gm, "play")
    for _ in range(2):
        await run(gm, "episode start", title="Dawn", force=True)
    for command in ("episode recap", "season show", "season export"):
        await run(ann, command)
    await run(gm, "season prep")
    await run(gm, "episode cut", words="waits")


async def keep_secrets(run, gm, ann, ben, walk):
    group, table = walk.group, walk.group.channel
    await run(gm, "lead create", name="Shade", traits="Depth 2d6", hidden=True)
    await run(gm, "say", lead="Shade", text="Who goes there?")
    [hand] = (await run(gm, "play")).messages
    write = partial(group.tap, gm, hand, str(WriteNote(0, "")))
    await walk.step("WriteNote to delete", gm, write, hand)
    campaign = await walk.load_campaign()
    await walk.tap(gm, DeleteNote(campaign.id, "", campaign.next_id - 1), hand)

    backend = group.standin.backend
    group.channel = backend.create_thread(table, "aside", gm, type=ChannelType.PRIVATE_THREAD).id
    for member in (gm, ann, ben, backend.bot_user.id):
        backend.add_thread_member(group.channel, member)
    await run(ann, "say", text="Between us.")
    await run(ann, "contest", opponent="Ivo", dice="d8")
    await run(gm, "episode recap")
    group.channel = table
    await run(gm, "pending")


async def start_another(run, gm, ann, ben, walk):
    """Comes last, so that the controls of a new campaign have been tried in the full one first."""
    await run(gm, "campaign cover", whole_server=False)
    walk.group.channel = walk.group.standin.backend.create_channel(walk.group.guild, "side-table").id
    async with walk.snapshots.rewinding():
        await run(gm, "campaign start", name="Another")
    [linked] = (await run(gm, "campaign link", campaign="Harvest")).messages
    # These are asked only of a game that has been kept private.
    await walk.tap(gm, CoverServer(0), linked)
    await run(gm, "campaign link", campaign="Harvest", remove=True)
    await walk.tap(gm, LinkChannel(1, False), linked)


PARTS = (
    look,
    administer,
    edit_sheets,
    draw,
    walk_pathways,
    roll,
    contest,
    test,
    hold_a_showdown,
    grow,
    play_signature,
    tell_the_story,
    keep_secrets,
    start_another,
)
