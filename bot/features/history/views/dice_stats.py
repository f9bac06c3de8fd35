"""/dicestats: how the dice have fallen, and whether that looks fair."""

from collections import Counter

from bot.ui.post import Post
from bot.ui.text import bold, format_count, lines, mention
from engine.campaign.state import Campaign
from engine.core.fairness import Fairness, measure_fairness


def render_dice_stats(campaign: Campaign, faces: Counter[tuple[int, int]], member: str | None) -> Post:
    whose = f"{mention(member)}'s dice in" if member else "The dice of"
    each = measure_fairness(faces)
    if not each:
        return Post(f"{whose} {bold(campaign.name)} have not been rolled yet.")
    note = "-# Fair dice look unusual about 1 time in 100. Undone rolls count, and secret ones once revealed."
    opposing = " So do the dice that I rolled against them." if member else ""
    return Post(lines(f"{whose} {bold(campaign.name)}", *map(_describe_die, each), note + opposing))


def _describe_die(die: Fairness) -> str:
    coin = die.sides == 2
    faces = ("heads", "tails") if coin else map(str, range(1, die.sides + 1))
    verdict = {None: "too few to judge", False: "ordinary for fair dice", True: "unusual for fair dice"}[
        die.unusual
    ]
    average = "" if coin else f", average {die.average:.2f} (fair: {die.fair_average})"
    return lines(
        f"**{'Coin' if coin else f'd{die.sides}'}**: {format_count(die.rolls, 'roll')}{average}; {verdict}",
        f"> {', '.join(f'{face}: {count}×' for face, count in zip(faces, die.counts, strict=True))}"
        f" (fair: {die.rolls / die.sides:.1f}× each)",
    )
