"""What a trigger or Special Effect costs and does: the proposal, and the menus that change it.

A meaning that is not yet confirmed travels in its controls as a code, with a short piece for each clause.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_lowercase

from bot.announcing.triggers import describe_clause
from bot.features.triggers.ids import SetMeaning
from bot.ui.post import Audience, Button, Menu, Option, Post, Row
from bot.ui.text import bold, lines, plain
from engine.core.dice import Die
from engine.core.traits import Kind
from engine.smallville.triggers import COSTS, MOST_IN_A_CLAUSE, OF_STRESS, Clause, Usable, Word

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
            kept = list(
                {piece[0]: piece for piece in sorted(kept, key=lambda each: each not in had)}.values()
            )
        pieces = {p: kinds for p, kinds in pieces.items() if p not in had} | {
            p: pieces.get(p, "") for p in kept
        }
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
        rows.append(
            tuple(
                Button(f"Which Stress to {_VERBS[each.word]}?", make_control(_LETTERS[each.word]))
                for each in clauses
                if each.word in OF_STRESS
            )
        )
    text = lines(
        bold(usable.name if usable.unlocks else f"A Special Effect of {usable.trait.name}"),
        f"> {plain(usable.words)}",
        f"Costs: **{costs or 'nothing'}**",
        f"Does: **{benefits or 'nothing'}**" + ("" if benefits else ", besides what you tell the table"),
        f"-# **Confirm** {'uses it now, and ' * control.then_use}keeps this until its words change.",
    )
    return Post(text, (*filter(None, rows), tuple(buttons)), audience=Audience.CALLER)


def _make_menu(menu: str, control: SetMeaning, pieces: dict[str, str]) -> Menu:
    prompt, nothing = _PROMPTS[menu]

    def list_options() -> Iterator[Option]:
        yield Option(nothing, _NOTHING, chosen=pieces.keys().isdisjoint(_MENUS[menu]))
        for piece in _MENUS[menu]:
            words = (
                "only one of two, picked each time" if piece == _EITHER else describe_clause(_CLAUSES[piece])
            )
            yield Option(words[0].upper() + words[1:], piece, chosen=piece in pieces)

    options = tuple(list_options())
    return Menu(prompt, control, options, most=_MOST_GAINS if menu == "gains" else len(options))
