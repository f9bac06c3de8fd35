"""The sample cast, as sheet text: the ready-made Leads, and the people of the practice table."""

from functools import cache
from importlib.resources import files

from engine.actions.sheets.traits import confirm_proposals
from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.text.sheet_reader import read_sheet

PITCHES = {
    "wren": "A farm girl who hides a storm inside her.",
    "milo": "A tinkerer who can explain anything.",
    "june": "A reporter for the school paper, who will not let go.",
    "cole": "The team's star, from the family that owns the town.",
}
"""Each ready-made Lead in a line, by the name of their file."""


def read_text(name: str) -> str:
    return (files(__name__) / f"{name}.txt").read_text(encoding="utf-8")


@cache
def read_ready_made() -> dict[str, Lead]:
    rules = Settings()
    return {
        name: confirm_proposals(read_sheet(read_text(name), rules).lead, rules.stresses) for name in PITCHES
    }
