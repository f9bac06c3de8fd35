"""Being forgotten."""

from bot.features.campaign.views import campaigns
from bot.interactions.commands import command
from bot.interactions.reply import Reply


@command(private=True)
async def forgetme(reply: Reply, everywhere: bool = False, erase_leads: bool = False) -> None:
    """Remove your Discord id from this server's campaigns and their history. It asks first.

    Args:
        everywhere: True for every server, those that you have left too
        erase_leads: True to delete your Leads, and what the history says of you and them
    """
    await reply.send(campaigns.ask_to_forget(everywhere=everywhere, erase_leads=erase_leads))


COMMANDS = (forgetme,)
