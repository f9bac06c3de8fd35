"""Importing a sheet: at once if it is clear and new, and otherwise after its menus and Confirm."""

import asyncio
import json
from dataclasses import asdict, dataclass, field, replace

from bot.components.clicks import Click, Handler
from bot.components.confirming import confirmed, held, hold
from bot.messaging.reply import Reply
from bot.render import importing as say
from bot.render.controls import Verb
from bot.render.importing import Waiting
from bot.storage import uploads
from engine.actions import leads
from engine.actions.leads import AS_IT_IS, Casting, Preview, WouldReplace
from engine.core import names
from engine.core.refusal import Refusal
from engine.text.sheet_reader import ReadSheet, read_sheet


@dataclass(frozen=True, slots=True)
class _Upload:
    """A sheet as it waits in the database. `answers` are by the key of their question."""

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
    if not (preview.report.replaced or preview.report.sheet.questions):
        await _import(reply, preview.report.sheet, upload)
        return
    await reply.send(say.review(preview, Waiting(await hold(reply, upload.dump()))))


async def paste(reply: Reply, click: Click) -> None:
    player, *flags = click.arguments
    casting = Casting(*(flag == "1" if flag else None for flag in flags))
    await import_sheet(reply, (click.typed or {}).get("sheet", ""), player or None, casting)


async def answer_question(reply: Reply, click: Click) -> None:
    upload_id, page, at = click.ids
    upload = _Upload.load(await held(reply, upload_id))
    if click.chosen == say.TYPE_A_NAME:
        preview = await _preview(reply, upload)
        if not (questions := [each for each in preview.report.sheet.questions if each.key == at]):
            raise Refusal("The campaign has changed, and that question is settled. Tap Confirm.")
        await reply.ask(say.name_form(reply.interaction.custom_id or "", questions[0]))
        return
    answer = names.clean_name(click.chosen or (click.typed or {}).get("name", ""))
    # Tried first, so that an answer which the sheet cannot take is not kept.
    await _preview(reply, upload.answered(at, answer))
    amended = await reply.store.run(
        uploads.amend, reply.ticket, upload_id, lambda data: _Upload.load(data).answered(at, answer).dump()
    )
    await _redraw(reply, _Upload.load(amended), Waiting(upload_id, page))


async def turn_page(reply: Reply, click: Click) -> None:
    waiting = Waiting(*click.ids)
    await _redraw(reply, _Upload.load(await held(reply, waiting.upload)), waiting)


async def confirm(reply: Reply, click: Click) -> None:
    upload_id, replacing = click.ids
    upload = _Upload.load(await held(reply, upload_id))
    preview = await _preview(reply, upload)
    try:
        await _import(reply, preview.report.sheet, upload, replacing, upload_id)
    except WouldReplace:
        # A Lead of that name has come since the question was put.
        await _redraw(reply, upload, Waiting(upload_id))


async def confirm_plain_text(reply: Reply, click: Click) -> None:
    """The Confirm button of version 1, whose upload is the sheet's text alone."""
    upload_id, replacing, player = (
        int(click.arguments[0]),
        int(click.arguments[1]),
        click.arguments[2] or None,
    )
    upload = _Upload((await held(reply, upload_id)).decode(), player)
    await _import(reply, (await _preview(reply, upload)).report.sheet, upload, replacing, upload_id)


async def _preview(reply: Reply, upload: _Upload) -> Preview:
    """Outside the transaction and off the event loop, since a long sheet is slow to read."""
    campaign = await reply.callers_campaign()
    # A Relationship that was matched to a hidden Feature would put its name on a public sheet.
    known = [lead for lead in campaign.leads if not lead.hidden]
    sheet = await asyncio.to_thread(read_sheet, upload.text, campaign.settings, known, upload.answers)
    return leads.preview_import(campaign, reply.actor, sheet, upload.player, upload.casting)


async def _redraw(reply: Reply, upload: _Upload, waiting: Waiting) -> None:
    post = say.review(await _preview(reply, upload), waiting)
    await reply.update(replace(post, text=say.in_one_message(post.text)))


async def _import(
    reply: Reply,
    sheet: ReadSheet,
    upload: _Upload,
    replacing: int | None = None,
    upload_id: int | None = None,
) -> None:
    await reply.change(
        lambda c: leads.import_sheet(c, reply.actor, sheet, upload.player, replacing, upload.casting),
        lambda outcome: say.imported(outcome, reply.actor.id),
        confirmed if upload_id else None,
        upload=upload_id,
    )


HANDLERS: dict[str, Handler] = {
    Verb.PASTE: paste,
    Verb.SHEET_ANSWER: answer_question,
    Verb.SHEET_PAGE: turn_page,
    Verb.SHEET_CONFIRM: confirm,
    Verb.REPLACE_LEAD: confirm_plain_text,
}
