"""Edit: the private panel for changing a sheet by tapping, and its forms."""

from dataclasses import dataclass, replace
from functools import partial

from bot.announcing.formats import describe_trigger
from bot.features.ids import EditSheet, SetMeaning, TakeReadyMade, make_token
from bot.features.sheets.cast import read_ready_made
from bot.features.sheets.views.sheets import format_trait
from bot.ui.controls import make_letter_token
from bot.ui.post import Button, Form, FormField, Option, Post, Row
from bot.ui.questions import make_menu, split_rows
from bot.ui.text import PAGE, bold, cut, lines, plain, size
from engine.actions.pathways.questions import UNLOCKS, Part
from engine.actions.sheets import ready_made, traits
from engine.actions.sheets.traits import CLEAR
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.refusal import Refusal
from engine.core.traits import HOLDS_EFFECTS, RESOURCES, Kind, Mark, Trait
from engine.smallville.advancement import Advance
from engine.smallville.triggers import HOLD_TRIGGERS, LIMIT_LABEL, has_limit, is_limit
from engine.text.trigger_text import EFFECT_LABEL, list_triggers, strip_die, usables_of

_ROWS, _LABEL, _LONGEST_FIELD = 5, 30, 4000
_TRIGGER_PARTS = {die: part for part, die in UNLOCKS.items()}


@dataclass(frozen=True, slots=True)
class LineToEdit:
    """A line under a Trait, at index `at` among them, or one that could be added, if `at` is None.

    The player sees and types only its `words`. `prefix` goes before them, as "d8: " or "Limit: " does.
    """

    what: str
    prefix: str
    example: Part | None
    words: str = ""
    at: int | None = None

    @property
    def token(self) -> str:
        return make_letter_token(self.prefix + self.words, 6)

    @property
    def label(self) -> str:
        return f"Add a {self.what}" if self.at is None else cut(self.prefix + self.words, _LABEL)

    def with_words(self, typed: str) -> str:
        """Makes the whole line. A die or a label that the player typed is not given twice."""
        has_prefix = {
            Part.EFFECT: EFFECT_LABEL.match(typed),
            Part.LIMIT: is_limit(typed) and ":" in typed,
        }.get(self.example or Part.STATEMENT, strip_die(typed) != typed)
        return typed if has_prefix else self.prefix + typed


def list_lines_to_edit(trait: Trait) -> list[LineToEdit]:
    dice, found = dict(list_triggers(trait)), []
    for at, line in enumerate(traits.list_lines(trait)):
        if die := dice.get(line):
            example = _TRIGGER_PARTS.get(die, Part.D8_TRIGGER)
            found.append(LineToEdit(f"{die} trigger", f"{die}: ", example, strip_die(line), at))
        elif EFFECT_LABEL.match(line) and trait.kind in HOLDS_EFFECTS:
            found.append(replace(_NEW_EFFECT, words=EFFECT_LABEL.sub("", line), at=at))
        elif is_limit(line) and (words := LIMIT_LABEL.sub("", line)):
            found.append(replace(_NEW_LIMIT, words=words, at=at))
        else:
            found.append(LineToEdit("note", "", None, line, at))
    if trait.kind in HOLD_TRIGGERS:
        found += (_make_new_trigger(part) for part, die in UNLOCKS.items() if die not in dice.values())
    if trait.kind in HOLDS_EFFECTS:
        found.append(_NEW_EFFECT)
    if trait.kind in (*HOLDS_EFFECTS, Kind.HERITAGE) and not has_limit(trait):
        found.append(_NEW_LIMIT)
    return list({each.token: each for each in (*found, LineToEdit("note", "", None))}.values())


_NEW_EFFECT = LineToEdit(Part.EFFECT, "Effect: ", Part.EFFECT)
_NEW_LIMIT = LineToEdit(Part.LIMIT, "Limit: ", Part.LIMIT)


def _make_new_trigger(part: Part) -> LineToEdit:
    return LineToEdit(part, f"{UNLOCKS[part]}: ", part)


def render_editor(campaign: Campaign, lead: Lead, page: int = 0) -> Post:
    control = partial(EditSheet, campaign.id, lead.id, 0)
    options = [
        Option(f"{trait.name} {trait.rated}", str(trait.id), trait.text or trait.kind.label)
        for trait in lead.traits
        if campaign.settings.plays(trait.kind)
    ]
    menu = make_menu("Change a Trait", control("pick"), options, page)
    # Signature has one kind of Trait, so there is nothing to ask before the form.
    adding = control("add") if campaign.settings.smallville else control("new", answers=(Kind.SIGNATURE,))
    buttons = [Button("Add a Trait", adding, "primary")]
    buttons += [Button(part.capitalize(), control(part)) for part in ("name", "about", "portrait")]
    if lead.depth:
        buttons.append(Button("Depth", control("depth")))
    elif ready_made.can_swap(campaign, lead, read_ready_made().values()):
        buttons.append(Button("Swap for another", TakeReadyMade(campaign.id, None, lead.id)))
    about = cut(plain(" ".join(lead.notes)), limits.TEXT)
    told = f"Choose what to change. {'Only GMs' if lead.hidden else 'Everyone'} will see it."
    text = lines(f"### Edit {plain(lead.name)}", about and f"*{about}*", told)
    return Post(text, (*([menu] if options else []), tuple(buttons)), private=True)


def render_kinds(campaign: Campaign, lead: Lead) -> Post:
    """Asks what kind of Trait to add. Only a Minor Feature can lack a Value."""
    control = partial(EditSheet, campaign.id, lead.id, 0)
    kinds = [kind for kind in filter(campaign.settings.plays, Kind) if kind is not Kind.VALUE or lead.depth]
    labels = {kind: "Trait with a number" if kind is Kind.SIGNATURE else kind.label for kind in kinds}
    buttons = [Button(label, control("new", answers=(kind,))) for kind, label in labels.items()]
    rows = split_rows([*buttons, Button("Back", control("top"))])
    return Post(f"What kind of Trait does {bold(lead.name)} gain?", rows, private=True)


def render_trait(campaign: Campaign, lead: Lead, trait: Trait, page: int = 0) -> Post:
    """Shows one Trait, with a control for each of its parts."""

    def control(part: str, *answers: str) -> EditSheet:
        return EditSheet(campaign.id, lead.id, trait.id, part, answers=answers)

    menus: list[Row] = []
    if usables := list(usables_of(trait, campaign.settings.stresses, lead.meanings)):
        options = {make_token(u): Option(u.name, make_token(u), describe_trigger(u)) for u in usables}
        setting = SetMeaning(campaign.id, lead.id, 0, False, "", str(trait.id), "pick")
        menus.append(make_menu("Set a trigger's cost and effect", setting, list(options.values()), page))
    if trait.kind is Kind.ABILITY and (heritages := lead.of_kind(Kind.HERITAGE)):
        sources = [Option(f"From {each.name}", str(each.id)) for each in heritages]
        sources.append(Option("From no Heritage", CLEAR))
        menus.append(make_menu("Attach it to a Heritage", control("heritage"), sources, page))
    if trait.kind is Kind.SIGNATURE or (trait.mark is not Mark.NONE and campaign.settings.signature):
        legal = list(Mark) if trait.kind is Kind.SIGNATURE else [Mark.NONE, Mark.COMPLICATION]
        named = {Mark.NONE: "No mark", Mark.SIGNATURE: "The Signature Trait"}
        marks = [Option(named.get(one, one.title()), one.name) for one in legal if one is not trait.mark]
        menus.append(make_menu("Mark it: Signature, Luck or Complication", control("mark"), marks))
    each_line = list_lines_to_edit(trait)
    # Buttons where they fit, since a menu cannot open the same form twice running.
    parts = split_rows([Button(each.label, control("line", each.token)) for each in each_line])
    if len(parts) + len(menus) >= _ROWS:
        offered = [Option(each.label, each.token, each.words or None) for each in each_line]
        parts = (make_menu("Write or rewrite a line", control("line"), offered, page),)
    labels = [each.label.lower() for each in make_trait_form(trait.kind, trait).fields]
    whole = Button(", ".join(labels).capitalize(), control("trait", str(trait.rating)), "primary")
    can_remove = trait.kind is not Kind.VALUE or lead.depth
    removing = [Button("Remove", control("remove"), "danger")] if can_remove else []
    first = (whole, *removing, Button("Back", EditSheet(campaign.id, lead.id, 0, "top")))
    text = lines(f"### Edit {plain(lead.name)}'s {trait.kind.label}", format_trait(campaign, lead, trait))
    return Post(cut(text, PAGE), (first, *parts, *menus), private=True)


def ask_to_remove(campaign: Campaign, lead: Lead, trait: Trait) -> Post:
    buttons = (
        Button("Confirm", EditSheet(campaign.id, lead.id, trait.id, "removed"), "danger"),
        Button("Back", EditSheet(campaign.id, lead.id, trait.id, "show")),
    )
    text = lines(f"Take this off {bold(lead.name)}'s sheet?", format_trait(campaign, lead, trait))
    return Post(cut(text, PAGE), (buttons,), private=True)


def offer_to_write(campaign: Campaign, lead_id: int, advance: Advance) -> tuple[Post, ...]:
    """Makes the private offer to write the trigger that an advance has unlocked, if it is not yet written."""
    trait, part = campaign.lead(lead_id).find(advance.name), _TRIGGER_PARTS.get(advance.to)
    if not (trait and part and trait.rating == advance.to):
        return ()
    if (line := _make_new_trigger(part)) not in list_lines_to_edit(trait):
        return ()
    control = EditSheet(campaign.id, lead_id, trait.id, "line", answers=(line.token,))
    text = f"{bold(trait.name)} has unlocked its {part}, which is not yet written."
    return (Post(text, ((Button("Write it", control, "primary"),),), private=True),)


def make_trait_form(kind: Kind, trait: Trait | None = None) -> Form:
    """Makes the form for a new Trait of this kind, or the filled one for a Trait that is on the sheet."""
    shown = trait or Trait(kind, "", 1 if kind is Kind.SIGNATURE else 4)
    part = Part.STATEMENT if shown.is_drive else Part.SPECIALTIES if kind in RESOURCES else None
    label = "Statement" if shown.is_drive else "Specialties" if part else "Description"
    fields = (
        FormField("name", "Name", limits.NAME, shown.name),
        FormField("rating", "Rating" if kind is Kind.SIGNATURE else "Die", 10, shown.rated),
        make_text_field("text", label, part, shown.text),
    )
    # Everyone has the same Values, so they keep their names.
    return Form(shown.name or f"New {kind.label}", fields[1:] if trait and kind is Kind.VALUE else fields)


def make_line_form(trait: Trait, line: LineToEdit) -> Form:
    what = "Note" if line.what == "note" else line.what
    field = make_text_field("text", what, line.example, line.words)
    if line.at is None:
        return Form(trait.name, (replace(field, required=True),))
    longest = max(field.longest, size(line.words))
    return Form(trait.name, (replace(field, label=f"{what} (empty it to remove it)", longest=longest),))


def make_lead_form(lead: Lead, part: str) -> Form:
    about = "\n".join(lead.notes)
    if part == "about" and size(about) > _LONGEST_FIELD:
        raise Refusal(f"{lead.name}'s About is too long for a form. Use /lead export, then /lead import.")
    hint = "Who they are, in a few lines. The season page shows it."
    removing = FormField("remove", "Take the portrait away", 0, required=False, checkbox=True)
    fields = {
        "name": [FormField("name", "Name", limits.NAME, lead.name)],
        "depth": [FormField("depth", "Depth", 10, f"2{lead.depth}")],
        "about": [FormField("about", "About", _LONGEST_FIELD, about, hint, required=False, paragraph=True)],
        "portrait": [
            FormField("picture", "A picture, up to 10 MiB", 0, required=False, upload=True),
            *([removing] if lead.portrait else []),
        ],
    }
    return Form(lead.name, tuple(fields[part]))


def make_text_field(name: str, label: str, part: Part | None, text: str = "") -> FormField:
    """Makes the field for a statement, a trigger or other words of a Trait, with an example of that part."""
    example = f"For example: {EXAMPLES[part]}" if part else ""
    return FormField(name, label, limits.TEXT, text, example, required=False, paragraph=True)


EXAMPLES = {
    Part.STATEMENT: "I never walk away from a promise.",
    Part.SPECIALTIES: "Repairs, Gossip",
    Part.EFFECT: "Light up a whole room",
    Part.LIMIT: "Fails in the cold",
    Part.D4_TRIGGER: "Earn a Plot Point when you Choose to speak out of turn.",
    Part.D8_TRIGGER: "Add a d6 to Trouble to Reroll a die in a crowd.",
    Part.D12_TRIGGER: "Spend a Plot Point to Reveal that you planned for this.",
}
