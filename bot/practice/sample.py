"""The sample campaign: four Leads and a Feature, three episodes into their season."""

from dataclasses import dataclass, replace

from bot.features.sheets.cast import read_text
from bot.practice.backstory import add_backstory
from bot.practice.faces import draw_face
from bot.practice.simulation import Member, PracticeServer
from bot.storage.campaign_file import write_campaign
from engine.actions.access import Actor
from engine.actions.campaign import transfer
from engine.actions.sheets import leads
from engine.actions.sheets.notes import confirm_proposals
from engine.campaign.settings import PlotRules, Settings
from engine.campaign.state import Campaign
from engine.text.sheet_reader import read_sheet

CAMPAIGN = "Harrow Falls"


@dataclass(frozen=True, slots=True)
class Cast:
    """The GM and four players. Each goes by their Lead's first name, to be easy to tell apart."""

    gm: Member
    wren: Member
    milo: Member
    june: Member
    cole: Member

    @property
    def players(self) -> list[Member]:
        return [self.wren, self.milo, self.june, self.cole]


def join(server: PracticeServer) -> Cast:
    return Cast(*map(server.join, ("GM", "Wren", "Milo", "June", "Cole")))


async def seat(server: PracticeServer) -> Cast:
    """Adds the GM and four players to the server, and imports the sample campaign as any GM could."""
    cast = join(server)
    _, data = write_campaign(_build_campaign(cast))
    question = await cast.gm.slash(server.channel, "campaign import", file=("sample.json", data))
    assert question.response is not None
    await cast.gm.click(question.response, label="Confirm")
    if server.messages[-1].is_ephemeral:
        raise RuntimeError(f"The sample campaign was not accepted: {server.messages[-1].content}")
    server.clear()
    return cast


def _build_campaign(cast: Cast) -> Campaign:
    gm = Actor(str(cast.gm.id))
    campaign = Campaign(CAMPAIGN, settings=Settings(plot_rules=PlotRules.BOOK), gms=(gm.id,))
    for name, player in [*((each.name.lower(), str(each.id)) for each in cast.players), ("dunmore", None)]:
        sheet = read_sheet(read_text(name), campaign.settings, campaign.leads)
        sheet = replace(sheet, lead=confirm_proposals(sheet.lead, campaign.settings.stresses))
        campaign = leads.import_sheet(campaign, gm, sheet, player).campaign
        face = draw_face(sheet.lead.name.split()[0])
        campaign = leads.edit_lead(campaign, gm, sheet.lead.name, portrait=face).campaign
    return transfer.export_campaign(add_backstory(campaign), gm)
