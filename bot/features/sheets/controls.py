"""Making, importing and editing a sheet."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import discord

from bot.features import ids
from bot.features.sheets.cast import read_ready_made
from bot.features.sheets.views import editing as say
from bot.features.sheets.views import importing, sheets
from bot.features.sheets.views.sheets import render_correction
from bot.features.story.controls import read_upload
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Redraw, Stale, Tap, Unanswered, find_tapped
from bot.interactions.uploads import confirm_held, fetch_held, hold
from bot.storage import uploads
from bot.ui.post import Edit, FormField
from bot.ui.questions import get_trait
from engine.actions.access import Actor, get_lead_to_change
from engine.actions.outcome import Outcome
from engine.actions.sheets import leads, ready_made, traits
from engine.actions.sheets.leads import AS_IT_IS, Casting, SheetImported, WouldReplace
from engine.actions.sheets.traits import CLEAR, TraitEdit
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import DEPTH, Kind, Mark, Trait, spell_rating
from engine.text.sheet_reader import read_sheet, require_traits

Rule = Callable[[Campaign], Outcome[Lead]]


@handles(ids.EditSheet)
async def edit_sheet(reply: Reply, tap: Tap[ids.EditSheet]) -> None:
    campaign, part = await reply.campaign(for_caller=True), tap.control.part
    lead = get_lead_to_change(campaign, reply.actor, tap.control.lead)
    if part == "open":
        await reply.send(say.render_editor(campaign, lead))
    elif part == "top" or (part == "pick" and tap.page is not None):
        await reply.update(say.render_editor(campaign, lead, tap.page or 0))
    elif part == "add":
        await reply.update(say.render_kinds(campaign, lead))
    elif part == "new":
        await _add_trait(reply, tap, lead)
    elif part in ("pick", "show") or tap.page is not None:
        trait = _get_trait(lead, tap.control.trait or int(tap.control.answers[0]))
        await reply.update(say.render_trait(campaign, lead, trait, tap.page or 0))
    elif part == "remove":
        await reply.update(say.ask_to_remove(campaign, lead, _get_trait(lead, tap.control.trait)))
    elif tap.control.trait:
        await _change(reply, lead, _make_trait_rule(reply, tap, lead), tap.control.trait)
    else:
        await _change(reply, lead, await _make_lead_rule(reply, tap, lead))


async def _add_trait(reply: Reply, tap: Tap[ids.EditSheet], lead: Lead) -> None:
    kind = Kind(tap.control.answers[0])
    typed = tap.fill_in(say.make_trait_form(kind))
    name, details = typed["name"], TraitEdit(typed["name"], typed["rating"], typed.get("text", ""))

    def rule(campaign: Campaign) -> Outcome[Lead]:
        if kind is Kind.VALUE:
            return traits.edit_trait(campaign, reply.actor, lead.id, name, replace(details, name=None))
        return traits.add_trait(campaign, reply.actor, lead.id, kind, details)

    await _change(reply, lead, rule, name)


async def _make_lead_rule(reply: Reply, tap: Tap[ids.EditSheet], lead: Lead) -> Rule:
    actor, part = reply.actor, tap.control.part
    typed = tap.fill_in(say.make_lead_form(lead, part)) if tap.typed is None else tap.typed
    match part:
        case "name":
            return lambda c: leads.edit_lead(c, actor, lead.id, name=typed["name"])
        case "about":
            return lambda c: traits.write_about(c, actor, lead.id, typed.get("about", ""))
        case "depth":
            return lambda c: traits.edit_trait(c, actor, lead.id, DEPTH, TraitEdit(rating=typed["depth"]))
    picture = _find_attachment(reply.interaction)
    if not (picture or typed.get("remove")):
        raise Refusal("No picture came with that, so nothing was changed. Tap Portrait, and attach one.")
    jpeg = await read_upload(reply, lead.id, picture) if picture else b""
    return lambda c: leads.edit_lead(c, actor, lead.id, portrait=jpeg)


def _find_attachment(interaction: discord.Interaction) -> discord.Attachment | None:
    """Finds a form's file. discord.py gives it only to a Modal that is still in memory."""
    data: Any = interaction.data
    sent = data.get("resolved", {}).get("attachments", {}).values()
    return next((discord.Attachment(data=each, state=interaction._state) for each in sent), None)


def _make_trait_rule(reply: Reply, tap: Tap[ids.EditSheet], lead: Lead) -> Rule:
    actor, trait, answer = reply.actor, _get_trait(lead, tap.control.trait), tap.take_answer() or ""

    def find_again(campaign: Campaign) -> Trait:
        return _get_trait(campaign.lead(lead.id), trait.id)

    match tap.control.part:
        case "removed":
            return lambda c: traits.remove_trait(c, actor, lead.id, find_again(c).name)
        case "line":
            words = tap.fill_in(say.make_line_form(trait, _get_line(trait, answer))).get("text", "").strip()
            return lambda c: _write_line(c, actor, lead.id, find_again(c), answer, words)
        case "mark":
            details = TraitEdit(mark=Mark[answer])
        case "heritage":
            details = TraitEdit(heritage=CLEAR if answer == CLEAR else _get_trait(lead, int(answer)).name)
        case _:
            if tap.typed is None:
                tap.amend(answers=(answer := str(trait.rating),))
            typed = tap.fill_in(say.make_trait_form(trait.kind, trait))
            # A die that was left as the form showed it must not take back a challenge made since.
            rating = None if typed["rating"] == spell_rating(trait.kind, int(answer)) else typed["rating"]
            details = TraitEdit(typed.get("name"), rating, typed.get("text", ""))
    return lambda c: traits.edit_trait(c, actor, lead.id, find_again(c).name, details)


def _write_line(
    campaign: Campaign, actor: Actor, lead: int, trait: Trait, token: str, words: str
) -> Outcome[Lead]:
    line = _get_line(trait, token)
    text = line.with_words(words) if words else None
    if line.at is not None:
        return traits.edit_note(campaign, actor, lead, trait.name, str(line.at + 1), text)
    if text is None:
        raise Refusal("That was blank, so nothing was added.")
    return traits.add_note(campaign, actor, lead, trait.name, text)


async def _change(reply: Reply, lead: Lead, rule: Rule, shown: int | str = 0) -> None:
    """Applies a change, and then shows the Trait with the id or name `shown`, or else the Lead.

    The panel is sent again below the announcement, since a few of those would push it off a phone's screen.
    """
    saved = await reply.change(rule, render_correction, lambda _: Edit("-# I have saved that."))
    campaign = saved.as_seen_by(reply.place.readers.caller)
    now = campaign.lead(lead.id)
    trait = now.find(shown) if isinstance(shown, str) else now.trait_with_id(shown)
    await reply.send(say.render_trait(campaign, now, trait) if trait else say.render_editor(campaign, now))


def _get_trait(lead: Lead, trait_id: int) -> Trait:
    return get_trait(lead, trait_id, "Tap Back, or Edit on the sheet.")


def _get_line(trait: Trait, token: str) -> say.LineToEdit:
    changed = Stale(f"{trait.name} has changed since you opened it. Tap Edit, and open the Trait again.")
    return find_tapped(say.list_lines_to_edit(trait), lambda line: line.token == token, changed)


# Making a character by tapping. An imported sheet is shown as it was read, and saved on Confirm.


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
    upload_id = await hold(reply, upload.dump())
    await reply.send(await asyncio.to_thread(importing.render_review, preview, upload_id))


async def open_paste_form(reply: Reply, player: str | None, casting: Casting) -> None:
    """Opens the form for a sheet, unless the import is certain to be refused."""
    campaign = await reply.campaign()
    leads.check_import(campaign, reply.actor, player, casting)
    control = ids.PasteSheet(campaign.id, player, casting.feature, casting.hidden)
    raise Unanswered(importing.make_paste_form(campaign.settings), control)


@handles(ids.PasteSheet)
async def paste(reply: Reply, tap: Tap[ids.PasteSheet]) -> None:
    player, casting = tap.control.player, Casting(tap.control.feature, tap.control.hidden)
    if tap.typed is None:
        await open_paste_form(reply, player, casting)
    else:
        await import_sheet(reply, tap.typed["sheet"], player, casting)


@handles(ids.NewFeature)
async def make_feature(reply: Reply, tap: Tap[Any], redraw: Redraw | None = None) -> None:
    campaign = await reply.campaign()
    leads.check_import(campaign, reply.actor, None, Casting(feature=True))
    typed = tap.fill_in(sheets.make_feature_form(campaign.settings))
    depth = f"Depth {typed['depth']}\n" if typed.get("depth") else ""
    name, listed = typed["name"], depth + typed["traits"]
    make = partial(leads.create_minor, hidden=bool(typed.get("hidden")), villain=bool(typed.get("villain")))
    await reply.change(lambda c: make(c, reply.actor, name, listed), sheets.render_minor_created, redraw)


@handles(ids.NewLead)
async def make_lead(reply: Reply, tap: Tap[ids.NewLead]) -> None:
    campaign = await reply.campaign()
    campaign.settings.require(Game.SIGNATURE)
    leads.check_import(campaign, reply.actor, None, AS_IT_IS)
    typed = tap.fill_in(sheets.NEW_LEAD_FORM)
    given = [typed.get(field.name, "") for field in sheets.NEW_LEAD_FORM.fields]
    await reply.act(sheets.render_made, leads.create_for_signature, *given)


@handles(ids.TakeReadyMade)
async def take_ready_made(reply: Reply, tap: Tap[ids.TakeReadyMade]) -> None:
    cast, swapping = read_ready_made(), tap.control.swapping
    if (model := cast.get(tap.control.name or "")) is None:
        await reply.send(sheets.render_cast(await reply.campaign(), swapping))
        return

    def rule(campaign: Campaign) -> Outcome[Lead]:
        if swapping:
            return ready_made.swap_ready_made(campaign, reply.actor, swapping, model, cast.values())
        return ready_made.take_ready_made(campaign, reply.actor, model, cast.values())

    await reply.change(rule, sheets.render_taken, close=Edit(f"You are now playing {model.name}."))


@handles(ids.AnswerSheetQuestion)
async def answer_question(reply: Reply, tap: Tap[ids.AnswerSheetQuestion]) -> None:
    upload_id, page, at, chosen = tap.control.upload, tap.control.page, tap.control.key, tap.take_answer()
    upload = _Upload.load(await fetch_held(reply, upload_id))
    if chosen is None or chosen.startswith(importing.TYPE_A_NAME):
        tap.amend(answers=())
        asked = FormField("name", "Whom is it with?", limits.NAME, placeholder=(chosen or "")[1:])
        # Asked before the sheet is read, since a form cannot open after a wait for a turn.
        chosen = tap.ask("Name the Relationship", asked)
        if all(each.key != at for each in (await _preview(reply, upload)).report.sheet.questions):
            raise Refusal("The campaign has changed, so I no longer need to ask that. Tap Confirm.")
    answer = names.clean_name(chosen or "")
    # Tried first, so that an answer which the sheet cannot take is not kept.
    await _preview(reply, upload.answered(at, answer))
    amended = await reply.store.run(
        uploads.amend, reply.ticket, upload_id, lambda data: _Upload.load(data).answered(at, answer).dump()
    )
    await _redraw(reply, _Upload.load(amended), upload_id, page)


@handles(ids.TurnSheetQuestions)
async def turn_page(reply: Reply, tap: Tap[ids.TurnSheetQuestions]) -> None:
    upload = _Upload.load(await fetch_held(reply, tap.control.upload))
    await _redraw(reply, upload, tap.control.upload, tap.control.page, tap.control.part or 0)


@handles(ids.ConfirmSheet)
async def confirm(reply: Reply, tap: Tap[ids.ConfirmSheet]) -> None:
    upload_id, replacing = tap.control.upload, tap.control.replacing
    upload = _Upload.load(await fetch_held(reply, upload_id))
    sheet = (await _preview(reply, upload)).report.sheet
    try:
        await confirm_held(
            reply,
            upload_id,
            lambda c: leads.import_sheet(c, reply.actor, sheet, upload.player, replacing, upload.casting),
            importing.render_imported,
        )
    except WouldReplace:
        # A Lead of that name has come since the question was put.
        await _redraw(reply, upload, upload_id)


async def _preview(reply: Reply, upload: _Upload) -> Outcome[SheetImported]:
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
    return replace(preview, before=campaign)


async def _redraw(reply: Reply, upload: _Upload, upload_id: int, page: int = 0, part: int = 0) -> None:
    preview = await _preview(reply, upload)
    await reply.update(await asyncio.to_thread(importing.render_review, preview, upload_id, page, part))
