"""The options that name an episode and a season."""

from typing import Annotated

import discord
from discord.app_commands import Range

from bot.features.season.views.episodes import name_episode
from bot.interactions.context import get_services, read_place
from bot.interactions.labels import Suggestion
from bot.interactions.options import AutocompletedOption
from bot.storage import episode_records
from engine.core import limits, names


class Episodes(AutocompletedOption):
    """Suggests a season's episodes, newest first. It reads no sheets, since it runs at every keystroke."""

    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]:
        store = get_services(interaction).store
        listed = await store.read(
            episode_records.list_episodes, await store.campaign(read_place(interaction))
        )
        season = interaction.namespace.season or listed[-1].season
        each = [(name_episode(one), str(one.number)) for one in reversed(listed) if one.season == season]
        found = [(label, number) for label, number in each if names.simplify(typed) in names.simplify(label)]
        return sorted(found, key=lambda one: one[1] != typed.strip())


AnyEpisode = Annotated[str, Episodes()]
SeasonNumber = Range[int, 1, limits.POINTS]
