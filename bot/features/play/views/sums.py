"""A roll's arithmetic, die by die, and the sums of /dice."""

from collections.abc import Sequence
from dataclasses import replace

from bot.announcing.formats import describe_limit
from bot.features.growth.views.advancing import format_verdict
from bot.storage.ledger import LedgerEntry
from bot.ui.dice import format_by_source, format_inline, format_sum, name_die
from bot.ui.post import Post
from bot.ui.text import PAGE, bullets, cut, format_count, lines, mention, plain, size
from engine.core import names
from engine.core.sums import MOST_EXPLOSIONS, RolledGroup, RolledSum
from engine.smallville import results, trouble
from engine.smallville.rolls import Roll

_ONES = 300


def format_working(roll: Roll, heading: str) -> str:
    """Writes a roll out in full: the total and verdict, each die and its face, what counted, and the 1s."""
    own = () if roll.by_trouble else (*bullets(_list_dice(roll)), _format_counted(roll))
    return lines(heading, format_total(roll), *own, _format_trouble(roll) if roll.trouble else "")


def render_breakdown(entries: Sequence[LedgerEntry | None], as_it_stands: str) -> Post:
    """Shows a roll's history entries, for the Breakdown button. An entry that the reader may not see is None.

    `as_it_stands` is the roll's current working. It is added unless one entry tells the whole story.
    """
    told = [lines("**Undone:**" if each.undone else "", each.summary) for each in entries if each]
    is_whole = len(told) == len(entries) == 1
    is_void = bool(entries) and all(each and each.undone for each in entries)
    if as_it_stands and not (is_whole or is_void):
        told.append(lines("**As it stands:**" if told else "", as_it_stands))
    return Post("\n\n".join(told) or "I no longer have the sums for that.", private=True)


def format_total(roll: Roll) -> str:
    if roll.aiding is not None:
        return f"**Aid +{results.sum_all([roll.highest])}** on their next roll"
    if roll.against is None:
        return f"**Total {roll.total}**" + (" to beat" if roll.by_trouble else "")
    return format_verdict(roll.total, roll.against)


def _list_dice(roll: Roll) -> list[str]:
    remarks = {drive: f"*{plain(statement)}*" for drive, statement in roll.statements}
    remarks |= {group[0].source: "a Resource, which adds its best die" for group in roll.resources}
    if roll.exploiting:
        remarks[roll.exploiting] = f"tripled by exploiting {describe_limit(roll.exploited)}"
    dice = [
        f"{words} · {remarks[source]}" if source in remarks else words
        for source, words in format_by_source(roll.all_faces, roll.counted)
    ]
    return [*dice, *(f"Aid from {plain(face.source)}: +{results.sum_all([face])}" for face in roll.aid)]


def _format_counted(roll: Roll) -> str:
    faces = roll.all_faces
    terms = [" + ".join(str(faces[at].value) for at in roll.counted) or "0"]
    added = {"aid": results.sum_all(roll.aid), "a bonus": roll.bonus}
    terms += [f"{amount} from {what}" for what, amount in added.items() if amount]
    ones = names.join([*dict.fromkeys(name_die(face) for face in faces if face.value == 1)])
    summed = f"That is {', plus '.join(terms)}." if terms[1:] or roll.counted[1:] else ""
    return lines(summed, ones and f"{cut(ones, _ONES)} rolled a 1, which never counts.")


def _format_trouble(roll: Roll) -> str:
    kept = results.rank_faces(roll.trouble)[: roll.trouble_kept]
    faces = [replace(face, source="") if face.source == trouble.NAME else face for face in roll.trouble]
    counted = format_sum([faces[at].value for at in kept])
    return f"Trouble rolls {format_inline(faces, kept)}. Its total is {counted}."


# A roll of /dice, with its working.


def render_sums(results: Sequence[RolledSum], member: str, *, secret: bool = False) -> Post:
    label = results[0].dice_sum.label
    head = f"{mention(member)} rolls{' in secret' if secret else ''}{f': {plain(label)}' if label else '.'}"
    workings, totals = map(_show_working, results), list(map(_show_total, results))
    text = lines(head, *map(lines, workings, totals))
    if size(text) > PAGE:
        # What overflows goes to more messages, and that should not be a total.
        text = lines(head, *totals, *map(_show_working, results))
    return Post(text, private=secret)


def _show_working(result: RolledSum) -> str:
    modifiers = " ".join(f"{each:+}" for each in result.dice_sum.modifiers)
    return lines(
        *bullets(map(_show_group, result.groups)),
        modifiers and f"- Modifier: {modifiers}",
        f"The dice stopped exploding after {MOST_EXPLOSIONS} more." if result.cut_short else "",
    )


def _show_total(result: RolledSum) -> str:
    successes = format_count(result.total, "Success", "Successes")
    return f"**{successes}**" if result.counts_successes else f"**Total {result.total}**"


def _show_group(rolled: RolledGroup) -> str:
    """Formats one group's faces: bold if counted, struck out if dropped, and with ! if they exploded."""
    group, counting, shown = rolled.group, set(rolled.counted), []
    for at, value in enumerate(rolled.values):
        face = f"{value:+}" if group.fate and value else str(value)
        face += "!" if group.explode and value in group.explode else ""
        shown.append(f"**{face}**" if at in counting else face if at in rolled.kept else f"~~{face}~~")
    return f"{'minus ' if group.sign < 0 else ''}{plain(group.typed)}: {', '.join(shown)}"
