"""Files and answers that wait in the database for a Confirm button."""

from bot.interactions.reply import Reply
from bot.interactions.taps import Tap
from bot.storage import uploads
from bot.ui.post import Edit
from bot.ui.questions import Cancel


async def hold(reply: Reply, data: bytes) -> int:
    """Keeps a file until its Confirm button is tapped, and gives its id."""
    await reply.services.store.run(uploads.keep, reply.ticket, data)
    await reply.services.retention.set_alarm(reply.place.guild)
    return reply.interaction.id


async def fetch_held(reply: Reply, upload: int) -> bytes:
    return await reply.read(uploads.fetch, reply.ticket, upload)


CONFIRMED = Edit("Confirmed.")


async def cancel(reply: Reply, tap: Tap[Cancel]) -> None:
    if tap.control.upload:
        await reply.services.store.run(uploads.discard, tap.control.upload)
    await reply.update(Edit("Cancelled. Nothing was changed."))
