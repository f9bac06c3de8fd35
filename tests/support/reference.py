"""Writes the pages that come from the code: `make docs`. A test fails when they are out of date."""

import json
from pathlib import Path

from discord import AppCommandType
from discord.app_commands import ContextMenu

from bot.client import create_bot
from bot.features import registry
from bot.storage.campaign_file import CampaignFile

DOCS = Path(__file__).parent.parent.parent / "docs"
SUBCOMMAND = 1
TYPES = {3: "text", 4: "whole number", 5: "True or False", 6: "member", 11: "file"}
INTRO = """# Commands

`make docs` writes this page from the code. `[x]` is optional.

- A command about a Lead takes `lead`. Without it, it means your only Lead, or the one chosen with
  `/lead use`. Players act on their own Leads, and GMs on any.
- Names match whatever their case, spacing or apostrophes, and most are suggested as you type.
- A change is announced in the channel. A refusal is shown to you alone, and changes nothing.
"""


def specs():
    """The slash commands as they are registered with Discord. The database is never opened."""
    tree = create_bot("sqlite:///unopened.db").tree
    return [command.to_dict(tree) for command in tree.get_commands(type=AppCommandType.chat_input)]


def leaves(spec):
    """Each command that can be typed, as its full name and its spec."""
    subcommands = [option for option in spec.get("options", ()) if option["type"] == SUBCOMMAND]
    return [(f"{spec['name']} {each['name']}", each) for each in subcommands] or [(spec["name"], spec)]


def takes(option):
    if choices := option.get("choices"):
        return ", ".join(f"`{choice['name']}`" for choice in choices)
    if "min_value" in option:
        return f"{option['min_value']} to {option['max_value']}"
    return "text, suggested" if option.get("autocomplete") else TYPES[option["type"]]


def section(name, spec):
    options = spec.get("options", ())
    usage = " ".join([name, *(o["name"] if o["required"] else f"[{o['name']}]" for o in options)])
    table = ["", "| Option | Takes | Meaning |", "|---|---|---|"] * bool(options)
    table += [f"| `{o['name']}` | {takes(o)} | {o['description']} |" for o in options]
    return "\n".join([f"## `/{usage}`", "", spec["description"], *table, ""])


def command_page():
    return "\n".join(
        [INTRO, *(section(*leaf) for spec in specs() for leaf in leaves(spec)), message_commands()]
    )


def message_commands():
    each = (one for one in registry.list_commands() if isinstance(one, ContextMenu))
    rows = (f"| **{one.name}** | {one.callback.__doc__} |" for one in each)
    intro = "Hold or right-click a message, and choose **Apps**."
    return "\n".join(["## On a message", "", intro, "", "| Command | Meaning |", "|---|---|", *rows, ""])


def campaign_schema():
    schema = CampaignFile.model_json_schema()
    shapes = schema["$defs"]
    # A file holds no rolls and no ids of the database, and must state every other field.
    del shapes["Roll"]
    for field in ("id", "next_id", "rolls", "channels"):
        del shapes["Campaign"]["properties"][field]
    for shape in shapes.values():
        if "properties" in shape:
            shape.update(required=list(shape["properties"]), additionalProperties=False)
            for field in shape["properties"].values():
                field.pop("default", None)
                field.pop("title", None)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def pages():
    schema = json.dumps(campaign_schema(), indent=1, ensure_ascii=False) + "\n"
    return {DOCS / "commands.md": command_page(), DOCS / "campaign-file.schema.json": schema}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
