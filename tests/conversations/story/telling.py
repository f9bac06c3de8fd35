"""Short ways to read the story back, and to make pictures."""

import io
from dataclasses import replace
from html.parser import HTMLParser

from PIL import Image

from bot.drawing.drawer import NotDrawn
from bot.drawing.portrait import make_portrait
from bot.storage import story
from engine.actions.story.scripts import Script, build_scripts


async def read_script(table, channel=None):
    """The script of the episode under way, secrets and all."""
    campaign = await table.campaign(channel)
    told = await table.store.read(story.read, campaign.id, [campaign.episode.id], spoken=True)
    return build_scripts(replace(campaign, story=told)).get(campaign.episode.id, Script())


async def told(table, channel=None):
    return [each.text for each in (await read_script(table, channel)).passages]


def skip_charts(table):
    """Spares a test the charts and the map, which are slow. Portraits are still made, in this process."""

    async def draw(function, *arguments):
        if function is not make_portrait:
            raise NotDrawn("took too long to draw")
        return function(*arguments)

    table.bot.services.drawer.draw = draw


async def read_page(member, **options):
    [page] = (await member.slash("season export", **options)).attachments.values()
    return page.decode()


def list_texts(page):
    """Each run of text on a page, in order."""
    texts, parser = [], HTMLParser()
    parser.handle_data = texts.append
    parser.feed(page.split("</style>")[1])
    return [text.strip() for text in texts if text.strip()]


def make_picture(colour="red", size=(40, 60), kind="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(data := io.BytesIO(), kind, **options)
    return f"photo.{kind.lower()}", data.getvalue()
