"""A roll of /dice, with its working."""

from bot.ui.post import Audience, Post
from bot.ui.text import PAGE, bullets, format_count, lines, mention, plain, size
from engine.core.sums import MOST_EXPLOSIONS, RolledGroup, RolledSum


def rolled(result: RolledSum, member: str, *, secret: bool = False) -> Post:
    label = result.called.label
    head = f"{mention(member)} rolls{' in secret' if secret else ''}{f': {plain(label)}' if label else '.'}"
    modifiers = " ".join(f"{each:+}" for each in result.called.modifiers)
    working = lines(
        *bullets(map(_group, result.groups)),
        modifiers and f"- Modifier: {modifiers}",
        f"The dice stopped exploding after {MOST_EXPLOSIONS} more." if result.cut_short else "",
    )
    total = (
        format_count(result.total, "Success", "Successes")
        if result.counts_successes
        else f"Total {result.total}"
    )
    # What overflows goes to more messages, and that should not be the total.
    parts = (f"**{total}**", working) if size(head + working) > PAGE else (working, f"**{total}**")
    return Post(lines(head, *parts), audience=Audience.CALLER if secret else Audience.CHANNEL)


def _group(rolled: RolledGroup) -> str:
    """Bold marks the dice that counted, and ! those that exploded."""
    group, counting, shown = rolled.group, set(rolled.counted), []
    for at, value in enumerate(rolled.values):
        face = f"{value:+}" if group.fate and value else str(value)
        face += "!" if group.explode and value in group.explode else ""
        shown.append(f"**{face}**" if at in counting else face if at in rolled.kept else f"~~{face}~~")
    return f"{'minus ' if group.sign < 0 else ''}{plain(group.typed)}: {', '.join(shown)}"
