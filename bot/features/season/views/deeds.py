"""A deed as a sentence, for a message or for the season's page."""

from collections.abc import Callable

from engine.campaign.lead import Lead
from engine.campaign.scene import Deed, Did


def describe_deed(lead: Lead, deed: Deed, escaped: Callable[[str], str] = str) -> str:
    """Describes a Lead's deed in a sentence. `escaped` is the function that escapes users' text in it."""
    name, opponent = escaped(deed.trait), escaped(deed.opponent)
    is_out = deed.after == "shutdown"
    moved = f"{name} to {deed.after}"
    trait = next((each for each in lead.traits if deed.is_about(each)), None)
    # A deed from format 1 has no statement of its own.
    statement = deed.statement_after or (trait.text if trait else "")
    stakes = f": “{escaped(deed.stakes)}”" if deed.stakes else ""
    return {
        Did.CHALLENGED: f"Challenged {name}, which {'shuts down' if is_out else f'drops to {deed.after}'}",
        Did.REWROTE: f"Rewrote {name}, back at {deed.after}"
        + (f": “{escaped(statement)}”" if statement else ""),
        Did.LEFT: f"Kept the statement about {name}, {'shut down' if is_out else f'at {deed.after}'}",
        Did.RAISED: f"Raised {moved}",
        Did.GAINED: f"Stepped up {moved}" if deed.before else f"Gained {name} {deed.after}",
        Did.MISSED: f"Lost the roll for {name} {deed.after}",
        Did.STEPPED_BACK: f"Stepped back {moved}",
        Did.BOUGHT_EFFECT: f"Bought a Special Effect for {name}",
        Did.COMPLICATED: f"Took the Complication {name} {deed.after}",
        Did.WON: f"Won a Contest with {opponent}{stakes}",
        Did.LOST: f"Lost a Contest with {opponent}{stakes}",
        Did.GAVE_IN: f"Gave in to {opponent}{stakes}",
        Did.HALTED: f"Was halted in a Contest with {opponent}{stakes}",
    }[deed.did]
