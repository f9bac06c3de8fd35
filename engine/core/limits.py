"""The stated limits. Within them everything can be shown, exported and imported again."""

from engine.core.refusal import Refusal

CAMPAIGNS = 100
LEADS = 100
GMS = 25
TRAITS = 200
DICE = 100
NAME = 80
TEXT = 500
OPEN_REQUESTS = 25
SHEET_BYTES = 64 * 1024
CAMPAIGN_BYTES = 32 * 1024 * 1024
CAMPAIGN_PARTS = 16
RENAMED = 12
NUMBER = 999
POINTS = 1_000_000
FOR_A_SCENE = 20
THREAD_SCENES = 200
SHARED_SCENE = 5
DEEDS = 200
UNDO = 50
SKETCHED = 300
CHART_BYTES = 32 * 1024
CHART_DEPTH = 8
STAGES = 12
PATHS = 10
GRANTS = 20
MAP_STEPS = 10
SPEECH = 4000
SPEECH_WITH_ROLL = 1000
SUMMARY = 1500
ADDRESSED = 25
CUES = 100
GM_NOTE = 3000
GM_NOTES = 500
STORY = 20_000_000
"""Characters of speeches and added messages in a campaign. Each counts as `SHORTEST_SPEECH` at least."""
SHORTEST_SPEECH = 200
PORTRAITS = 250
PICTURE_BYTES = 10 * 1024 * 1024
PICTURE_PIXELS = 52_000_000
PORTRAIT_BYTES = 64 * 1024


def check_count(count: int, limit: int, what: str, remedy: str = "Try again with fewer.") -> None:
    """Refuses a count above its limit. `what` names the things counted, as in "dice in a pool"."""
    if count > limit:
        raise Refusal(f"That would make {count:,} {what}, but the limit is {limit:,}. {remedy}")


def check_length(text: str, limit: int, what: str) -> None:
    if len(text) > limit:
        raise Refusal(f"{what} is too long: the limit is {limit:,} characters. Shorten it and try again.")


def check_size(size: int, limit: int, what: str, remedy: str) -> None:
    """Refuses more bytes than the limit. `what` begins the refusal, as in "That chart"."""
    if size > limit:
        most = f"{limit >> 20} MiB" if limit >= 2**20 else f"{limit >> 10} KiB"
        raise Refusal(f"{what} is too large: the limit is {most}. {remedy}")


def check_range(number: int, low: int, high: int, what: str) -> int:
    if not low <= number <= high:
        allowed = f"{low:,}" if low == high else f"from {low:,} to {high:,}"
        raise Refusal(f"{what} must be {allowed}, not {number:,}.")
    return number
