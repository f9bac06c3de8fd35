"""Using a trigger or a Special Effect: confirming what it means, its questions, and what it did."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from string import ascii_lowercase

from bot.announcing import formats
from bot.announcing.formats import describe_clause, format_balance
from bot.features.growth.views import growth
from bot.features.ids import SetMeaning, make_token
from bot.ui.dice import name_die
from bot.ui.post import Button, Form, FormField, Menu, News, Option, Post, Row
from bot.ui.questions import FollowUp
from bot.ui.text import PAGE, bold, capitalise, cut, format_count, lines, plain, remark
from engine.actions.outcome import Outcome
from engine.actions.play.trigger_words import AnswerNeeded
from engine.actions.play.using import TriggerUsed
from engine.campaign.lead import Lead
from engine.core import limits
from engine.core.dice import Die
from engine.core.traits import Kind
from engine.smallville.triggers import COSTS, MOST_IN_A_CLAUSE, OF_STRESS, Clause, Usable, Word

# What a trigger or Special Effect costs and does: the proposal, and the menus that change it. A meaning that
# is not yet confirmed travels in its controls as a code, with a short piece for each clause.

_LETTERS = dict(zip(Word, ascii_lowercase, strict=False))
_NOTHING, _EITHER = "0", "z"
_GAINS = (None, Kind.RELATIONSHIP, Kind.EXTRA, Kind.LOCATION)


def _list_clauses(word: Word) -> dict[str, Clause]:
    """Lists every form of one cost or benefit, by its piece of the code."""
    letter = _LETTERS[word]
    if word in (Word.SPEND, Word.EARN, Word.REROLL):
        return {f"{letter}{count}": Clause(word, count=count) for count in range(1, MOST_IN_A_CLAUSE + 1)}
    if word in (Word.ADD, Word.GIVE):
        return {f"{letter}{die.value}": Clause(word, die) for die in Die}
    if word is Word.GAIN:
        return {f"{letter}{at}{d.value}": Clause(word, d, kind=k) for at, k in enumerate(_GAINS) for d in Die}
    return {letter: Clause(word)}


_CLAUSES = {piece: clause for word in Word for piece, clause in _list_clauses(word).items()}
_PIECES = {clause: piece for piece, clause in _CLAUSES.items()}
_MENUS = {
    "costs": [piece for piece, clause in _CLAUSES.items() if clause.word in COSTS],
    "benefits": [piece for piece, clause in _CLAUSES.items() if clause.word not in (*COSTS, Word.GAIN)],
    "gains": [*_list_clauses(Word.GAIN), _EITHER],
}
_PROMPTS = {
    "costs": ("What it costs", "Costs nothing"),
    "benefits": ("What it does", "Does nothing"),
    "gains": ("What it gains for the scene", "Gains nothing"),
}
_MOST_GAINS = 3
_VERBS = {
    Word.EXACERBATE: "step up",
    Word.INCREASE_OWN: "take more of",
    Word.INCREASE: "increase",
    Word.DECREASE: "decrease",
    Word.RECOVER: "recover",
}


def pack(clauses: Sequence[Clause], stresses: Sequence[str]) -> str:
    """Makes a meaning's code. A piece ends in its kinds of Stress, as bits, unless it takes any kind."""
    pieces = []
    for clause in clauses:
        bits = sum(1 << at for at, kind in enumerate(stresses) if kind in clause.stresses)
        kinds = f"-{bits:x}" if 0 < len(clause.stresses) < len(stresses) else ""
        pieces.append(_PIECES[replace(clause, stresses=(), alternative=None)] + kinds)
        pieces += [_PIECES[clause.alternative], _EITHER] if clause.alternative else []
    return ".".join(pieces)


def unpack(code: str, stresses: Sequence[str]) -> tuple[Clause, ...]:
    pieces, clauses = _split(code), []
    for piece in filter(pieces.__contains__, _CLAUSES):
        kinds = tuple(kind for at, kind in enumerate(stresses) if int(pieces[piece] or "0", 16) >> at & 1)
        clauses.append(replace(_CLAUSES[piece], stresses=kinds))
    if _EITHER in pieces and len(clauses) > 1 and clauses[-2].word is Word.GAIN:
        clauses[-2:] = [replace(clauses[-2], alternative=clauses[-1])]
    return tuple(clauses)


def _split(code: str) -> dict[str, str]:
    return {piece: kinds for piece, _, kinds in (each.partition("-") for each in code.split(".") if each)}


def apply_picks(code: str, menu: str, picked: Sequence[str]) -> str:
    """Changes a code by what was picked in one menu. A new pick replaces another size of the same thing."""
    pieces = _split(code)
    if menu in pieces:
        pieces[menu] = f"{sum(1 << int(at) for at in picked):x}"
    elif menu in _MENUS:
        had = [piece for piece in _MENUS[menu] if piece in pieces]
        kept = [] if _NOTHING in picked and had else [piece for piece in picked if piece in _MENUS[menu]]
        if menu != "gains":
            newest_last = sorted(kept, key=lambda each: each not in had)
            kept = list({piece[0]: piece for piece in newest_last}.values())
        others = [piece for piece in pieces if piece not in had]
        pieces = {piece: pieces.get(piece, "") for piece in (*others, *kept)}
    return ".".join(f"{piece}-{kinds}" if kinds else piece for piece, kinds in pieces.items())


def render_meaning(usable: Usable, control: SetMeaning, stresses: Sequence[str]) -> Post:
    """Shows the meaning in `control.code`: to confirm, or with the menus that change it."""
    clauses, step = unpack(control.code, stresses), control.step
    costs, benefits = (
        plain(", ".join(describe_clause(each) for each in clauses if (each.word in COSTS) is is_cost))
        for is_cost in (True, False)
    )

    def make_control(step: str) -> SetMeaning:
        return replace(control, step=step, answers=())

    buttons = [Button("Confirm", make_control("confirm"), "success")]
    rows: list[Row] = []
    if step == "ask":
        buttons.append(Button("Change", make_control("change")))
    elif step in _split(control.code):
        held = next(each for each in clauses if _LETTERS[each.word] == step).stresses
        kinds = tuple(Option(kind, str(at), chosen=kind in held) for at, kind in enumerate(stresses))
        rows.append(Menu("Which kinds of Stress?", make_control(step), kinds, most=len(kinds)))
        buttons = [Button("Back", make_control("change"))]
    else:
        rows += (_make_menu(menu, make_control(menu), _split(control.code)) for menu in _MENUS)
        words = (each.word for each in clauses if each.word in OF_STRESS)
        rows.append(tuple(Button(f"Which Stress to {_VERBS[w]}?", make_control(_LETTERS[w])) for w in words))
    what = f"this {bold(usable.trait.name)} {'trigger' if usable.unlocks else 'Special Effect'}"
    text = lines(
        f"Have I got {what} right?",
        f"> {plain(usable.words)}",
        f"To use it, you **{costs}**." if costs else "You can use it **for free**.",
        f"When you do, you **{benefits}**." if benefits else "What it does is **up to you to narrate**.",
        f"-# Tap **Confirm**{' to use it' * control.then_use}. I will ask again only if its words change.",
    )
    return Post(text, (*filter(None, rows), tuple(buttons)), private=True)


def _make_menu(menu: str, control: SetMeaning, pieces: dict[str, str]) -> Menu:
    prompt, nothing = _PROMPTS[menu]
    options = [Option(nothing, _NOTHING, chosen=pieces.keys().isdisjoint(_MENUS[menu]))]
    for piece in _MENUS[menu]:
        words = "only one of two, picked each time" if piece == _EITHER else describe_clause(_CLAUSES[piece])
        options.append(Option(capitalise(words), piece, chosen=piece in pieces))
    return Menu(prompt, control, tuple(options), most=_MOST_GAINS if menu == "gains" else len(options))


# Using a trigger or a Special Effect: what is on offer, its questions, and what it did.

DETAIL = "detail"
_FIELDS = 5


def ask_what_to_use(lead: Lead, offered: Sequence[Usable]) -> FollowUp:
    by_token = {make_token(each): each for each in offered}
    options = [Option(each.name, token, formats.describe_trigger(each)) for token, each in by_token.items()]
    options.append(Option("A Useful Detail", DETAIL, "spend a Plot Point → a d6 to roll all scene"))
    texts = (f"- {bold(one.name if one.unlocks else one.trait.name)}: {plain(one.words)}" for one in offered)
    fit = "" if offered else "No trigger or Special Effect fits this moment. "
    head = f"What would {bold(lead.name)} like to use? {fit}You have {format_count(lead.plot, 'Plot Point')}."
    return FollowUp("Use…", options, text=cut(lines(head, *texts), PAGE))


def make_name_form(title: str) -> Form:
    return Form(title, (FormField("name", "Its name", limits.NAME),))


def ask_for_answer(usable: Usable, asked: AnswerNeeded) -> FollowUp | Form:
    if asked.options:
        options = [Option(label, str(at)) for at, label in enumerate(asked.options)]
        return FollowUp(asked.question, options, text=f"> {plain(usable.text)}\n**{asked.question}**")
    # One form asks for the name of everything that it gains, as a form cannot open another.
    gains = [each.gained for each in usable.clauses if each.word is Word.GAIN]
    if len(gains) == 1:
        return make_name_form(asked.question)
    fields = (FormField(f"name{at}", f"The {gained}", limits.NAME) for at, gained in enumerate(gains))
    return Form("What is each called?", tuple(islice(fields, _FIELDS)))


def render_use(outcome: Outcome[TriggerUsed]) -> News:
    """Announces a trigger's use. If it affects a roll or a Contest, it is added to that one's message."""
    report, trait = outcome.report, outcome.report.usable.trait.name
    lead, usable = report.lead, report.usable
    what = f"{trait} {usable.unlocks}" if usable.unlocks else f"a Special Effect of {trait}"
    spent = 0 if usable.unlocks else sum(each.count for each in usable.clauses if each.word is Word.SPEND)
    verb = f"spends {format_count(spent, 'Plot Point')} on" if spent else "uses"
    said = f"{bold(lead.name)} {verb} {plain(what)}: *{plain(usable.words)}*"
    takes_trouble = lead.feature and usable.does(Word.ADD)
    effects = (
        "As a Feature, they pay out of Trouble instead of adding to it." if takes_trouble else "",
        *(f"The other side's extra d{face.sides} comes up {face.value}." for face in report.given),
        *(f"Rerolling {name_die(old)} turns {old.value} into {new.value}." for old, new in report.rerolled),
    )
    blow = growth.render_stress_taken(outcome.reporting(report.struck)) if report.struck else News(Post(""))
    meaning = f"It means: {plain(formats.describe_trigger(usable))}"
    news = News(Post(lines(said, blow.post.text)), about=lead.id, covers=blow.covers, item=report.shown_on)
    working = lines(said, meaning, *effects, blow.working)
    return replace(news, small_print=lines(remark(*effects), blow.small_print), working=working)


def render_detail_bought(outcome: Outcome[Lead]) -> News:
    lead, detail = outcome.report, outcome.report.details[-1]
    what = f"{plain(detail.name)} {detail.die}, a Useful Detail for this scene"
    balance = format_balance(outcome.before.lead(lead.id).plot, outcome.campaign.lead(lead.id).plot)
    text = f"{bold(lead.name)} spends a Plot Point on {what}{balance}"
    return News(Post(text), about=lead.id, covers=("all plot", "gain"))
