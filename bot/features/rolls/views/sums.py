"""A roll of /dice, with its working."""

from collections.abc import Sequence

from bot.ui.post import Audience, Post
from bot.ui.text import PAGE, bullets, format_count, lines, mention, plain, size
from engine.core.sums import MOST_EXPLOSIONS, RolledGroup, RolledSum


def render_sums(results: Sequence[RolledSum], member: str, *, secret: bool = False) -> Post:
    label = results[0].called.label
    head = f"{mention(member)} rolls{' in secret' if secret else ''}{f': {plain(label)}' if label else '.'}"
    workings, totals = map(_show_working, results), list(map(_show_total, results))
    text = lines(head, *map(lines, workings, totals))
    if size(text) > PAGE:
        # What overflows goes to more messages, and that should not be a total.
        text = lines(head, *totals, *map(_show_working, results))
    return Post(text, audience=Audience.CALLER if secret else Audience.CHANNEL)


def _show_working(result: RolledSum) -> str:
    modifiers = " ".join(f"{each:+}" for each in result.called.modifiers)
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
