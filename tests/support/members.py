"""What a member of the server can do. Each verb waits until the bot is idle, and returns a Reply."""

import copy

from tests.support.messages import CHECKBOX, TEXT_INPUT, Control, Message, one_of
from tests.support.simulation import ChannelHandle, ResponseMessage, use_component

YES, NO = "✅", "❌"


class Member:
    """`id` is the member's id as the engine stores it, a string."""

    def __init__(self, table, actor, channel):
        self._table, self.actor, self.channel = table, actor, channel
        self.name, self.id, self.mention = actor.name, str(actor.id), actor.mention

    def at(self, channel):
        """The same member, typing in another channel or thread, on any server."""
        there = copy.copy(self)
        there.channel, there.actor = channel, self._table.actor_on(channel.guild, self.actor.user)
        return there

    async def slash(self, command, /, **options):
        """`slash("wildpool draw", points=2)`. Pass a member as a Member, a file as `(name, content)`."""
        if self._table.strictness.is_archived(self.channel.id):
            self._table.strictness.set_archived(self.channel.id, False)
        return await self._table.step(self.actor.slash(self.channel, command, **self._sent(options)))

    async def post(self, text):
        """Chats in the channel, and returns the Message."""
        sent = await self.actor.send(self.channel, text)
        return Message(self._table, self._table.backend.get_message(self.channel.id, sent.id))

    async def use_app(self, name, where):
        """`use_app("Edit post", speech)` picks a command from a message's menu."""
        stored = where.message.stored
        channel = ChannelHandle(
            self._table.env, self.channel.guild, self._table.backend.get_channel(stored.channel_id)
        )
        return await self._table.step(
            self.actor.context_menu(channel, name, ResponseMessage(self._table.env, stored))
        )

    async def refused(self, command, saying="", /, **options):
        """A command that must be refused, in private and with nothing changed. See `Table.refused`."""
        return await self._table.refused(self.slash(command, **options), saying)

    async def autocomplete(self, command, option, typed="", /, **filled):
        """The choices offered, in order, as each one's label to the value that it sends."""
        choices = await self.actor.autocomplete(self.channel, command, option, typed, **self._sent(filled))
        self._table.check()
        return {choice["name"]: choice["value"] for choice in choices}

    async def undo(self, **options):
        """/undo, and Confirm if it asks first. The Reply holds the announcement."""
        reply = await self.slash("undo", **options)
        if "Confirm" in reply.buttons:
            reply = await self.click(reply, "Confirm")
            reply.result = None
        return reply

    async def click(self, where, label=""):
        """`click(reply, "Approve")`, or `click(button)` with one kept from `reply.button("Approve")`.

        It taps More… first if the button is behind it.
        """
        shown = [] if isinstance(where, Control) else where.buttons
        if "More…" in shown and not any(label.casefold() in each.casefold() for each in shown):
            await self._use(where.button("More…"))
        button = where if isinstance(where, Control) else where.button(label)
        return await self._use(button)

    async def select(self, where, *labels, menu=""):
        """`select(reply, "Genius")` picks by label, or a part of one. `menu` is part of its placeholder."""
        control = where if isinstance(where, Control) else where.menu(menu)
        options = [(option["label"], option["value"]) for option in control.data["options"]]
        least, most = control.data.get("min_values", 1), control.data.get("max_values", 1)
        assert least <= len(labels) <= most, f"This menu takes {least} to {most} choices."
        values = [one_of(options, label, "option") for label in labels]
        shown = self._table.strictness.picks.setdefault(control.message.id, {})
        menu_id = (self.id, control.data["custom_id"])
        # Picks that are made `together` come from two devices.
        is_new = shown.get(menu_id) != values or self._table.env.holding
        assert is_new, "The menu still shows that pick, so Discord would send nothing."
        shown[menu_id] = values
        return await self._use(control, values=values)

    async def move(self, label, *picks, hand=None):
        """`move("Give a point", "Mara")` makes a move by a hand's button or menu, and picks these answers.

        Without a `hand` it opens one. The Reply is that of the last tap.
        """
        hand = hand or await self.slash("play")
        reply = await (
            self.click(hand, label) if label in hand.buttons else self.select(hand, label, menu="More")
        )
        for pick in picks:
            reply = await self.select(reply.messages[-1], pick)
        return reply

    async def submit(self, opened, *texts, **by_label):
        """Fills the form that a reply opened: in order, or by part of a label. The rest stay as prefilled.

        Submitting one form again stands for a member who had it open on two devices.
        """
        fields = opened.fields
        values = {each["custom_id"]: each["value"] for _, each in fields if each.get("value")}
        for _, each in fields:
            if picked := [option["value"] for option in each.get("options", ()) if option.get("default")]:
                values[each["custom_id"]] = picked
        given = [(fields[at][1], text) for at, text in enumerate(texts)]
        given += [(one_of(fields, label, "field"), text) for label, text in by_label.items()]
        for field, text in given:
            values[field["custom_id"]] = (
                text if field["type"] in (TEXT_INPUT, CHECKBOX) else _chosen(field, text)
            )
        opened.result._interaction.modal_consumed = False
        actor = self._actor_in(opened.result._interaction.channel_id)
        return await self._table.step(actor.submit_modal(opened.result, values))

    async def type_dice(self, builder, *texts, **by_label):
        """Taps Type in a pool builder, and fills its form: the dice, then a Drive to challenge."""
        return await self.submit(await self.click(builder, "Type"), *texts, **by_label)

    async def tap_dice(self, builder, *labels):
        """Taps these buttons in a pool builder, and then Roll."""
        for label in labels:
            await self.click(builder, label)
        return await self.click(builder, "Roll")

    async def react(self, where, emoji=YES, *, burst=False):
        """`burst` makes it a super reaction. The Reply is what the bot then posted."""
        return await self._table.step(self._set_reaction(where.message, emoji, True, burst))

    async def unreact(self, where, emoji=YES):
        return await self._table.step(self._set_reaction(where.message, emoji, False, False))

    async def _set_reaction(self, message, emoji, reacted, burst):
        strictness, channel_id = self._table.strictness, message.stored.channel_id
        assert not message.stored.is_ephemeral, "Nobody can react to a private message."
        assert not strictness.is_archived(channel_id), "Nobody can react in an archived thread."
        key = (message.id, emoji, self.actor.id)
        (strictness.bursts.add if burst else strictness.bursts.discard)(key)
        self._table.backend.set_reaction(channel_id, message.id, emoji, self.actor.id, reacted)

    async def _use(self, control, **values):
        stored = control.message.stored
        assert stored.visible_to(self.actor.id), f"{self.name} cannot see someone else's private message."
        data = {"custom_id": control.data["custom_id"], "component_type": control.data["type"], **values}
        return await self._table.step(use_component(self._actor_in(stored.channel_id), stored, data))

    def _actor_in(self, channel_id):
        guild = self._table.servers[self._table.backend.get_channel(channel_id).guild_id]
        return self._table.actor_on(guild, self.actor.user)

    def _sent(self, options):
        return {name: self._option(value) for name, value in options.items()}

    def _option(self, value):
        if isinstance(value, Member):
            return value.at(self.channel).actor
        if isinstance(value, tuple) and isinstance(value[1], str):
            return value[0], value[1].encode()
        return value

    def __eq__(self, other):
        return isinstance(other, Member) and self.id == other.id

    def __hash__(self):
        return hash(self.id)

    def __repr__(self):
        return self.name


def _chosen(menu, label):
    if "options" not in menu:
        return [label]  # A file, as (name, content).
    options = [(option["label"], option["value"]) for option in menu["options"]]
    return [one_of(options, each, "option") for each in ([label] if isinstance(label, str) else label)]
