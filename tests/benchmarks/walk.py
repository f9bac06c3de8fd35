"""Runs commands, and after each one taps every control not yet tried, and whatever that leads to."""

import asyncio
import re
from functools import partial

from discord import app_commands
from simcord.components import walk_components

from bot.features import registry
from bot.features.play.views.drafts import is_pick
from bot.interactions import routing
from bot.storage.channel_links import DiscordPlace
from bot.storage.store import Store
from tests.benchmarks.stalls import measure_stall
from tests.support.standin_group import SHEET

CONTROLS = {kind.verb: kind for kind in routing.HANDLERS}
COMMANDS = {
    each.qualified_name: each
    for root in registry.list_commands()
    for each in (root.walk_commands() if isinstance(root, app_commands.Group) else [root])
}
_TYPED = {"sheet": SHEET.replace("Mara Voss", "Pasted"), "dice": "love, 3d8", "traits": "Duty d10"}
_ONLY_TELL = (
    "ShowBreakdown",
    "PeekAtRoll",
    "/campaign check",
    "/pending",
    "/odds",
    "/lead use",
    "ShowMapText",
    "/season prep",
)
"""These can answer with private words alone. From any other, that is a refusal."""


class Walk:
    """`stalls` has the longest of each step, and `reached` the steps that were not refused."""

    def __init__(self, bot, group, snapshots):
        self.bot, self.group, self.snapshots = bot, group, snapshots
        self.stalls, self.reached, self.refusals = {}, set(), {}

    @property
    def _messages(self):
        return self.group.standin.backend.messages[self.group.channel]

    async def load_campaign(self):
        return await Store(self.snapshots.database).whole(DiscordPlace(self.group.guild, 0))

    async def run(self, member, command, /, **options):
        """Asks for each option's suggestions, runs the command, and explores. Its change stands."""
        for option in COMMANDS[command].parameters:
            if option.autocomplete and (name := f"/{command}, suggesting {option.name}") not in self.stalls:
                typing = options | {option.name: "n", "typing": option.name}
                await self._send(name, partial(self.group.command, member, command, **typing))
        name = " ".join([f"/{command}", *(f"{option}:" for option in options)])
        return await self.step(name, member, partial(self.group.command, member, command, **options))

    async def tap(self, member, control, message):
        """Taps a control that this campaign's messages do not offer, and undoes what it does."""
        async with self.snapshots.rewinding():
            tap = partial(self.group.tap, member, message, str(control))
            await self.step(type(control).__name__, member, tap, message)

    async def step(self, name, member, make, source=None, typed=None):
        """Sends an interaction, fills any form that it opens, and explores the controls that appear."""
        shown, mark = self._list_controls(), await self.snapshots.read_mark()
        done = await self._send(name, make)
        if form := done.record.modal:
            fields = (each["component"] for each in form["components"])
            filled = {each["custom_id"]: _fill(each, name) for each in fields} | (typed or {})
            submit = partial(self.group.submit, member, source, form["custom_id"], filled)
            self.reached.add(name)
            kind = CONTROLS[form["custom_id"].partition(":")[0]]
            return await self.step(f"{kind.__name__}, the form of {name}", member, submit, source)
        fresh = [each for key, each in self._list_controls().items() if key not in shown]
        is_refusal = (
            done.record.followup_ids or done.record.message_id != done.record.source_message_id
        ) and all(_is_private_words(each) for each in done.messages if each is not source)
        if is_refusal and mark == await self.snapshots.read_mark() and not name.startswith(_ONLY_TELL):
            self.refusals[name] = done.text
        else:
            self.reached.add(name)
        for message, control in fresh:
            await self._explore(member, message, control)
        return done

    async def _explore(self, member, message, control):
        group, custom_id = self.group, control["custom_id"]
        members = [member] if message.is_ephemeral else [*group.players[:2], group.gm]
        for name, picked in _list_taps(control):
            for each in members:
                if name not in self.reached:
                    async with self.snapshots.rewinding():
                        kept = dict(vars(message))
                        await self.step(
                            name, each, partial(group.tap, each, message, custom_id, picked), message
                        )
                        vars(message).update(kept)
                        self._messages[message.id] = message

    async def _send(self, name, make):
        stall = await measure_stall(self.bot, done := make())
        if wait := re.search(r"Try again in (\d+) seconds", done.text):
            await asyncio.sleep(int(wait[1]))
            return await self._send(name, make)
        self.stalls[name] = max(stall, self.stalls.get(name, 0))
        self.group.standin.forget_traffic()
        return done

    def _list_controls(self):
        return {
            (message.id, message.content, control["custom_id"]): (message, control)
            for message in self._messages.values()
            for control in walk_components(message.components)
            if "custom_id" in control and not control.get("disabled")
        }

    def list_unreached(self):
        every = [*(f"/{name}" for name in COMMANDS), *(kind.__name__ for kind in CONTROLS.values())]
        return [name for name in every if not any(re.match(rf"{name}\b", each) for each in self.reached)]


def _is_private_words(message):
    return message.is_ephemeral and not (message.components or message.attachments or message.embeds)


def _list_taps(component):
    """Names each different thing that a control can do. Most menus do one thing, whatever is picked."""
    control = CONTROLS[component["custom_id"].partition(":")[0]].unpack(component["custom_id"])
    fields = vars(control)
    parts = [type(control).__name__, *(fields.get(each) for each in ("move", "view", "setting"))]
    if control.verb in ("edit", "means"):
        parts.append(fields.get("part") or fields["step"])
    if action := fields.get("action"):
        # Roll is the one button that does something else for each purpose.
        rolls = f"{action[0]} {fields['mode']}" if len(action) > 2 else action
        parts.append("pick" if is_pick(action) else rolls)
    if control.verb in ("guide", "pathanswer"):
        parts += [control.campaign == 1 and fields.get("turn"), "Back" * (component.get("label") == "Back")]
        parts.append(control.verb == "guide" and component.get("label", "").partition(" ")[0])
    name = " ".join(map(str, filter(None, [*parts, len(control.answers)])))
    if "options" not in component:
        return [(name, None)]
    values = [option["value"] for option in component["options"]]
    if fields.get("move") == "more":
        return [(f"{name} {value}", value) for value in values]
    return [(f"{name} menu", values[0]), *((f"{name} page", each) for each in values if each == "more:1")]


def _fill(field, step):
    words = f"Words {sum(step.encode())}" if field["type"] == 4 and field.get("required", True) else ""
    return _TYPED.get(field["custom_id"]) or field.get("value") or words
