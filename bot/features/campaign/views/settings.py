"""The question before a change of settings that deletes something."""

from bot.features.campaign.ids import ConfirmSettings
from bot.ui.post import Post
from bot.ui.questions import ask_to_confirm
from bot.ui.text import bullets, lines, plain
from engine.actions.campaign.settings import WouldDelete, match_renames
from engine.campaign.state import Campaign


def ask_to_delete(campaign: Campaign, asked: WouldDelete, upload: int) -> Post:
    old, new = campaign.settings, asked.settings
    renamed = match_renames(old.values, new.values) | match_renames(old.stresses, new.stresses)
    effects = [*asked.losses, *(f"{was} is renamed “{now}”" for now, was in renamed.items() if now != was)]
    question = lines(
        "Change the settings? Nothing has changed yet.",
        *bullets(map(plain, effects)),
        "`values` and `stresses` take the whole list: name all that you want to keep, with commas between."
        if (old.values, old.stresses) != (new.values, new.stresses)
        else "",
    )
    return ask_to_confirm(question, ConfirmSettings(campaign.id, upload), upload)
