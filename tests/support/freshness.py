"""The check that every live message in a channel says what a fresh drawing of it would."""

from bot.announcing.live import list_live_items
from bot.messaging.mentions import name_outsiders
from bot.storage import posted_messages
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
        message, (fresh, _) = shown[posted.message], await table.store.draw(posted.place, posted.item)
        if fresh.is_whole and (posted.item in list_live_items(campaign) or not fresh.rows):
            wanted = await name_outsiders(table.bot, posted.channel, Post(lines(posted.said, fresh.text)))
            assert message.stored.content == cut(wanted.text, CONTENT)
            labels = [each.label for row in fresh.rows if isinstance(row, tuple) for each in row]
            assert message.buttons == labels, message
            compared += 1
    return compared
