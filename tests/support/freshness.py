"""The check that every live message in a channel says what a fresh drawing of it would."""

from bot.announcing.live import list_live_items
from bot.messaging.mentions import name_outsiders
from bot.storage import posted_messages
from bot.storage.store import draw_live_message
from bot.ui.post import Post
from bot.ui.text import CONTENT, cut, lines


async def check_live_messages(table, channel=None):
    """Gives the number of messages that it compared."""
    campaign, shown, compared = (
        await table.campaign(channel),
        {each.id: each for each in table._messages()},
        0,
    )
    rows = await table.store.read(lambda db: db.execute(posted_messages._POSTED).all())
    for posted in (posted_messages.PostedMessage(*row) for row in rows):
        if posted.campaign != campaign.id or posted.message not in shown:
            continue
        # An older roll, which is drawn with its result, is not kept current.
        message, (fresh, _) = (
            shown[posted.message],
            await table.store.read(draw_live_message, posted.place, posted.item),
        )
        if fresh.is_whole and (
            posted.item in list_live_items(campaign) or not (fresh.drawn.rows or fresh.drawn.result)
        ):
            wanted = await name_outsiders(table.bot, posted.channel, Post(lines(posted.said, fresh.text)))
            assert message.stored.content == cut(wanted.text, CONTENT), (message, wanted.text)
            labels = [
                _list_labels(rows) for rows in (fresh.drawn.rows, fresh.drawn.unfolded or fresh.drawn.rows)
            ]
            assert message.buttons in labels, (message, labels)
            compared += 1
    return compared


def _list_labels(rows):
    return [each.label for row in rows if isinstance(row, tuple) for each in row]
