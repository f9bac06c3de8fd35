"""Making a character by tapping. An imported sheet is shown as it was read, and saved on Confirm."""

import asyncio
import json
from dataclasses import asdict, dataclass, field, replace
from functools import partial

from bot.features.sheets.cast import read_ready_made
from bot.features.sheets.ids import (
    AnswerSheetQuestion,
    ConfirmSheet,
    NewFeature,
    NewLead,
    PasteSheet,
    TakeReadyMade,
    TurnSheetQuestions,
)
from bot.features.sheets.views import importing as say
from bot.features.sheets.views import minor, starting
from bot.features.sheets.views.importing import Waiting
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Tap, Unanswered
from bot.interactions.uploads import CONFIRMED, fetch_held, hold
from bot.storage import uploads
from bot.storage.store import Store
from bot.ui.post import Edit
from engine.actions.sheets import leads, ready_made
from engine.actions.sheets.leads import AS_IT_IS, Casting, Preview, WouldReplace
from engine.campaign.settings import Game
from engine.core import names
from engine.core.refusal import Refusal
from engine.text.sheet_reader import read_sheet, require_traits


@dataclass(frozen=True, slots=True)
class _Upload:
    """An imported sheet's text and options, stored until Confirm. `answers` maps question keys to answers."""

    text: str
    player: str | None
    answers: dict[int, str] = field(default_factory=dict)
    casting: Casting = AS_IT_IS

    def dump(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def load(cls, data: bytes) -> "_Upload":
        found = json.loads(data)
        answers = {int(at): said for at, said in found["answers"].items()}
        return cls(found["text"], found["player"], answers, Casting(**found.get("casting", {})))

    def answered(self, at: int, answer: str) -> "_Upload":
        return replace(self, answers={**self.answers, at: answer})


async def import_sheet(reply: Reply, text: str, player: str | None, casting: Casting) -> None:
    upload = _Upload(text, player, casting=casting)
    preview = await _preview(reply, upload)
    waiting = Waiting(await hold(reply, upload.dump()))
    await reply.send(await asyncio.to_thread(say.render_review, preview, waiting))


async def open_paste_form(reply: Reply, player: str | None, casting: Casting) -> None:
    """Opens the form for a sheet, unless the import is certain to be refused."""
    campaign = await reply.campaign()
    leads.check_import(campaign, reply.actor, player, casting)
    raise Unanswered(
        say.make_paste_form(campaign.settings),
        PasteSheet(campaign.id, player, casting.feature, casting.hidden),
    )


async def paste(reply: Reply, tap: Tap[PasteSheet]) -> None:
    player, casting = tap.control.player, Casting(tap.control.feature, tap.control.hidden)
    if tap.typed is None:
        await open_paste_form(reply, player, casting)
    else:
        await import_sheet(reply, tap.typed["sheet"], player, casting)


async def make_feature(reply: Reply, tap: Tap[NewFeature]) -> None:
    campaign = await reply.campaign()
    leads.check_import(campaign, reply.actor, None, Casting(feature=True))
    typed = tap.fill_in(minor.make_feature_form(campaign.settings))
    depth = f"Depth {typed['depth']}\n" if typed.get("depth") else ""
    await reply.change(
        lambda c: leads.create_minor(
            c,
            reply.actor,
            typed["name"],
            depth + typed["traits"],
            hidden=bool(typed.get("hidden")),
            villain=bool(typed.get("villain")),
        ),
        minor.render_created,
    )


async def make_lead(reply: Reply, tap: Tap[NewLead]) -> None:
    campaign = await reply.campaign()
    campaign.settings.require(Game.SIGNATURE)
    leads.check_import(campaign, reply.actor, None, AS_IT_IS)
    typed = tap.fill_in(starting.NEW_LEAD_FORM)
    given = [typed.get(field.name, "") for field in starting.NEW_LEAD_FORM.fields]
    await reply.change(lambda c: leads.create_for_signature(c, reply.actor, *given), starting.render_made)


async def take_ready_made(reply: Reply, tap: Tap[TakeReadyMade]) -> None:
    cast, swapping = read_ready_made(), tap.control.swapping
    if (model := cast.get(tap.control.name or "")) is None:
        await reply.send(starting.render_cast(await reply.campaign(), swapping))
        return
    await reply.change(
        lambda c: (
            ready_made.swap_ready_made(c, reply.actor, swapping, model, cast.values())
            if swapping
            else ready_made.take_ready_made(c, reply.actor, model, cast.values())
        ),
        starting.render_taken,
        close=Edit(f"You play {model.name}."),
    )


async def answer_question(reply: Reply, tap: Tap[AnswerSheetQuestion]) -> None:
    upload_id, page, at, chosen = tap.control.upload, tap.control.page, tap.control.key, tap.take_answer()
    upload = _Upload.load(await fetch_held(reply, upload_id))
    if chosen in (say.TYPE_A_NAME, None):
        # Asked before the sheet is read, since a form cannot open after a wait for a turn.
        chosen = tap.fill_in(say.make_name_form(tap.prompt))["name"]
        if all(each.key != at for each in (await _preview(reply, upload)).report.sheet.questions):
            raise Refusal("The campaign has changed, and that question is settled. Tap Confirm.")
    answer = names.clean_name(chosen or "")
    # Tried first, so that an answer which the sheet cannot take is not kept.
    await _preview(reply, upload.answered(at, answer))
    amended = await reply.services.store.run(
        uploads.amend, reply.ticket, upload_id, lambda data: _Upload.load(data).answered(at, answer).dump()
    )
    await _redraw(reply, _Upload.load(amended), Waiting(upload_id, page))


async def turn_page(reply: Reply, tap: Tap[TurnSheetQuestions]) -> None:
    waiting = Waiting(tap.control.upload, tap.control.page, tap.control.part or 0)
    await _redraw(reply, _Upload.load(await fetch_held(reply, waiting.upload)), waiting)


async def confirm(reply: Reply, tap: Tap[ConfirmSheet]) -> None:
    upload_id, replacing = tap.control.upload, tap.control.replacing
    upload = _Upload.load(await fetch_held(reply, upload_id))
    sheet = (await _preview(reply, upload)).report.sheet
    try:
        await reply.change(
            lambda c: leads.import_sheet(c, reply.actor, sheet, upload.player, replacing, upload.casting),
            say.render_imported,
            close=CONFIRMED,
            write=partial(Store.write, upload=upload_id),
        )
    except WouldReplace:
        # A Lead of that name has come since the question was put.
        await _redraw(reply, upload, Waiting(upload_id))


async def _preview(reply: Reply, upload: _Upload) -> Preview:
    """Parses an uploaded sheet, and works out what importing it would do.

    The parsing runs in a thread and outside any transaction, since a long sheet is slow to read.
    """
    await reply.take_turn()
    campaign = await reply.campaign(for_caller=True)
    # A Relationship that was matched to a hidden Feature would put its name on a public sheet.
    known = [lead for lead in campaign.leads if not lead.hidden]
    theirs = leads.list_replaceable(campaign, reply.actor)
    sheet = await asyncio.to_thread(read_sheet, upload.text, campaign.settings, known, upload.answers, theirs)
    preview = leads.preview_import(campaign, reply.actor, sheet, upload.player, upload.casting)
    require_traits(sheet, replaces=preview.report.replaced)
    return preview


async def _redraw(reply: Reply, upload: _Upload, waiting: Waiting) -> None:
    await reply.update(await asyncio.to_thread(say.render_review, await _preview(reply, upload), waiting))


HANDLERS: Handlers = {
    PasteSheet: paste,
    NewFeature: make_feature,
    NewLead: make_lead,
    TakeReadyMade: take_ready_made,
    AnswerSheetQuestion: answer_question,
    TurnSheetQuestions: turn_page,
    ConfirmSheet: confirm,
}
