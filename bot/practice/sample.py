"""The sample campaign, set up with the commands that any table would use."""

from dataclasses import dataclass
from importlib.resources import files

from bot.practice.simulation import Member, Server

CAMPAIGN = "Harrow Falls"


@dataclass(frozen=True, slots=True)
class Cast:
    """Each player goes by their Lead's first name, so that one person can keep them apart."""

    gm: Member
    wren: Member
    milo: Member
    june: Member
    cole: Member

    @property
    def players(self) -> list[Member]:
        return [self.wren, self.milo, self.june, self.cole]


def join(server: Server) -> Cast:
    return Cast(*map(server.join, ("GM", "Wren", "Milo", "June", "Cole")))


async def seat(server: Server) -> Cast:
    """Joins the cast, starts their campaign and imports their sheets."""
    cast = join(server)
    await _set_up(server, cast.gm, "campaign start", name=CAMPAIGN)
    await _set_up(server, cast.gm, "campaign settings", plot_rules="book")
    for player in cast.players:
        await _set_up(server, player, "lead import", file=_sheet(player.name.lower()))
    await _set_up(server, cast.gm, "lead import", file=_sheet("dunmore"))
    server.clear()
    return cast


async def _set_up(server: Server, member: Member, command: str, /, **options: object) -> None:
    answer = (await member.slash(server.channel, command, **options)).response
    if answer is None or answer.ephemeral:
        raise RuntimeError(f"The sample campaign's /{command} was not accepted: {answer}")


def _sheet(name: str) -> tuple[str, bytes]:
    return f"{name}.txt", (files("bot.practice") / "sheets" / f"{name}.txt").read_bytes()
