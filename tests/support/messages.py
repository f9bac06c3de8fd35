"""What the bot said, as a member sees it. Messages are live: after an edit they read as edited."""

from dataclasses import dataclass

from tests.support.simulation import walk_components

BUTTON, TEXT_INPUT, TEXT_DISPLAY, LABEL, CHECKBOX = 2, 4, 10, 18, 23


@dataclass(frozen=True)
class Control:
    """A button or menu as it was when taken from its message. Keep one to use it after it has gone."""

    message: "Message"
    data: dict

    @property
    def options(self):
        """A menu's labels."""
        return [option["label"] for option in self.data["options"]]

    @property
    def text(self):
        """A menu's placeholder, then a line for each option with its description."""
        lines = (f"{each['label']} {each.get('description') or ''}".strip() for each in self.data["options"])
        return "\n".join([self.data.get("placeholder") or "", *lines])


class Shown:
    """What one message and a whole reply have in common."""

    @property
    def text(self):
        return "\n".join(part for message in self.messages for part in message.texts)

    @property
    def plain(self):
        """The text without bold marks, code marks and escapes."""
        return self.text.replace("**", "").replace("`", "").replace("\\", "")

    @property
    def private(self):
        """Whether there is something to see, and only its addressee sees it."""
        return bool(self.messages) and all(message.stored.is_ephemeral for message in self.messages)

    @property
    def public(self):
        return bool(self.messages) and not any(message.stored.is_ephemeral for message in self.messages)

    @property
    def pings(self):
        """The set of Members who were notified. A mention in an edit notifies nobody."""
        return {member for message in self.messages for member in message.notified}

    @property
    def attachments(self):
        """File name to bytes."""
        return {name: data for message in self.messages for name, data in message.files}

    @property
    def buttons(self):
        """The labels of the buttons that can be pressed."""
        return [each.data.get("label") for each in self._controls() if each.data["type"] == BUTTON]

    @property
    def menus(self):
        return [each for each in self._controls() if each.data["type"] != BUTTON]

    def button(self, label):
        """By its label, or by a part that only one label has."""
        buttons = [each for each in self._controls() if each.data["type"] == BUTTON]
        return one_of([(each.data.get("label") or "", each) for each in buttons], label, "button")

    def menu(self, placeholder=""):
        """The only menu, or the one with this in its placeholder."""
        named = [(each.data.get("placeholder") or "", each) for each in self.menus]
        return one_of(named, placeholder, "menu")

    def _controls(self):
        return [
            Control(message, dict(part))
            for message in self.messages
            for part in walk_components(message.stored.components)
            if "custom_id" in part and not part.get("disabled")
        ]

    def __contains__(self, phrase):
        """`"Total 14" in reply` looks in the text, with and without its markdown."""
        return phrase in self.text or phrase in self.plain

    def __repr__(self):
        return f"<{'private' if self.private else 'public'} {self.text!r} buttons={self.buttons}>"


class Message(Shown):
    def __init__(self, table, stored):
        self._table, self.stored, self.id = table, stored, stored.id
        self.message, self.messages = self, [self]

    @property
    def texts(self):
        """Its content and the text of its embeds, or the texts among its Components V2."""
        parts = walk_components(self.stored.components)
        cards = ((each.get("author", {}).get("name"), each["description"]) for each in self.stored.embeds)
        texts = list(filter(None, [self.stored.content, *(text for card in cards for text in card)]))
        return [part["content"] for part in parts if part["type"] == TEXT_DISPLAY] or texts or [""]

    @property
    def exists(self):
        return self.id in self._table.backend.messages.get(self.stored.channel_id, ())

    @property
    def pinned(self):
        return self.stored.pinned

    @property
    def reactions(self):
        """The emoji on it, in order."""
        return [reaction.emoji for reaction in self.stored.reactions]

    @property
    def notified(self):
        return [self._table.members[each] for each in self._table.strictness.pings.get(self.id, ())]

    @property
    def files(self):
        cdn = self._table.backend.cdn
        return [(each["filename"], cdn.get(each["url"])) for each in self.stored.attachments]

    def __eq__(self, other):
        return isinstance(other, Message) and self.id == other.id

    def __hash__(self):
        return hash(self.id)


class Reply(Shown):
    """All that the bot said to one step: its response, its follow-ups, and whatever else it posted.

    A response that updates the clicked message counts as that message, as does a ballot that a result was
    written on. `posts` are the new messages alone,
    and `requests` the requests to Discord that the step cost.
    """

    def __init__(self, table, result=None):
        self._table, self.result = table, result
        self.posts, self.decided, self.requests = [], [], []

    @property
    def messages(self):
        answers = [self.result.response, *self.result.followups] if self.result else []
        own = [Message(self._table, answer._message) for answer in answers if answer]
        said = [message for message in dict.fromkeys([*own, *self.posts, *self.decided]) if message.exists]
        if self.deferred and said and said[0].private and any(each.public for each in said):
            # A command that hides its options answers in private last, after what it posts apart.
            said = sorted(
                (each for each in said if "that separately" not in each),
                key=lambda each: each.private,
            )
        return said

    @property
    def message(self):
        """The first of them: for a draw, the ballot."""
        assert self.messages, "The bot said nothing."
        return self.messages[0]

    @property
    def reactions(self):
        return self.message.reactions

    @property
    def deferred(self):
        callbacks = [each.json for each in self.requests if each.path.endswith("/callback")]
        return any(callback["type"] in (5, 6) for callback in callbacks)

    @property
    def form(self):
        """The form that opened, as each field's label to its prefilled text, or None."""
        if not (self.result and self.result.modal):
            return None
        return {label: field.get("value") or "" for label, field in self.fields}

    @property
    def fields(self):
        assert self.result and self.result.modal, f"No form opened: {self!r}"
        parts = list(walk_components(self.result.modal["components"]))
        labelled = [(part["label"], part["component"]) for part in parts if part["type"] == LABEL]
        return labelled or [(part["label"], part) for part in parts if part["type"] == TEXT_INPUT]


class Latest(Shown):
    """Whichever of the bot's messages that begin so is the newest."""

    def __init__(self, table, beginning):
        self._table, self._beginning = table, beginning

    @property
    def message(self):
        return [each for each in self._table._messages() if each.text.startswith(self._beginning)][-1]

    @property
    def messages(self):
        return [self.message]


def one_of(named, wanted, what):
    """The item with exactly this name, or else the only one whose name holds it."""
    found = [item for name, item in named if name == wanted]
    found = found or [item for name, item in named if wanted.casefold() in name.casefold()]
    assert len(found) == 1, f"{len(found)} matches for the {what} {wanted!r} in {[name for name, _ in named]}"
    return found[0]
