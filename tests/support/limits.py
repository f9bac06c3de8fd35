"""Discord's limits on commands and autocomplete, which simcord does not check."""

import re

MESSAGE_COMMAND = 3
NAME = re.compile(r"[-_\w]{1,32}")


def choice_problems(choices):
    if len(choices) > 25:
        yield f"{len(choices)} choices, where 25 are allowed"
    for choice in choices:
        if not 1 <= len(choice["name"]) <= 100:
            yield f"a choice's name needs 1 to 100 characters: {choice['name']!r}"
        if len(str(choice["value"])) > 100:
            yield f"a choice's value is over 100 characters: {choice['value']!r}"


def command_problems(commands):
    if len(commands) > 100:
        yield f"{len(commands)} commands, where 100 are allowed"
    for command in commands:
        if (size := characters(command)) > 8000:
            yield f"/{command['name']} has {size} characters, where 8,000 are allowed"
        if command.get("type") != MESSAGE_COMMAND:
            yield from _part_problems(command, "/" + command["name"])
        elif not 1 <= len(command["name"]) <= 32 or command.get("description"):
            yield f"{command['name']}: a message command has a name of 1 to 32 characters, and no description"
    if sum(command.get("type") == MESSAGE_COMMAND for command in commands) > 5:
        yield "over 5 message commands"


def characters(part):
    own = sum(len(str(part.get(field, ""))) for field in ("name", "description", "value"))
    return own + sum(characters(each) for each in (*part.get("options", ()), *part.get("choices", ())))


def _part_problems(part, where):
    if not NAME.fullmatch(part["name"]) or part["name"] != part["name"].lower():
        yield f"{where}: not a legal name"
    if not 1 <= len(part.get("description", "")) <= 100:
        yield f"{where}: a description needs 1 to 100 characters"
    yield from (f"{where}: {problem}" for problem in choice_problems(part.get("choices", ())))
    options = part.get("options", ())
    if len(options) > 25:
        yield f"{where}: {len(options)} options, where 25 are allowed"
    required = [bool(option.get("required")) for option in options]
    if required != sorted(required, reverse=True):
        yield f"{where}: a required option follows an optional one"
    for option in options:
        yield from _part_problems(option, f"{where} {option['name']}")
