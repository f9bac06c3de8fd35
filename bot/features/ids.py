"""Every button, menu and form. Posted messages carry these verbs and fields, so change none without need."""

from typing import Literal

from bot.ui.controls import Control, ItemId, make_letter_token
from bot.ui.post import Button
from engine.core.rooms import Privacy
from engine.signature.points import Currency
from engine.smallville.triggers import Usable

# The controls of setting up, importing and deleting a campaign.


class PlayByTheBook(Control, verb="book"):
    """Turns on the book's rules for Plot Points."""


class ConfirmSettings(Control, verb="settings"):
    upload: int


class ImportCampaign(Control, verb="import"):
    upload: int


class DeleteCampaign(Control, verb="delete"):
    """Confirms `/campaign delete`."""


class ForgetMember(Control, verb="forget"):
    everywhere: bool
    erase_leads: bool


# The controls of asides, and of Catch up.


class PickAside(Control, verb="asides"):
    """Asks which aside to share with the table, and then whether to."""


class ShareAside(Control, verb="share"):
    room: int
    privacy: Privacy
    scene: int


class CatchUp(Control, verb="catchup"):
    """Shows whoever taps it the next page of what they have missed."""


# The controls of a Contest, and of a Test.


class TurnControl(Control):
    """A button on one turn of a Contest. It goes stale once that turn is over."""

    contest: int
    turn: ItemId


class AnswerContest(TurnControl, verb="answer"):
    """Opens the pool builder, to answer a Contest's latest roll."""


class GiveIn(TurnControl, verb="givein"):
    """Gives in. A Lead with no Plot Point is asked for a Drive to step back, whose id is then the answer."""


class WinContest(TurnControl, verb="win"):
    """Claims a won Contest. Its answer is the kind of Stress to inflict, unless the loser is Trouble."""


class TakeStress(TurnControl, verb="takeit"):
    """Passes up the chance to Decrease the Stress."""


class GoOn(TurnControl, verb="goon"):
    """Pays the interferer, to resume a halted Contest."""


class LetItEnd(TurnControl, verb="letend"):
    """Ends a halted Contest."""


class CallOff(TurnControl, verb="calloff"):
    """Lets a GM end a Contest or Test with no Stress."""


# The controls of a group Test, and of a Showdown.


class CrowdControl(Control):
    crowd: ItemId


class RollInCrowd(CrowdControl, verb="crowdroll"):
    """Opens the pool builder for a group Test or Showdown.

    Its answer is the Lead's id, asked for if the tapper could roll for several.
    """


class GiveInToCrowd(CrowdControl, verb="crowdgivein"):
    """Gives in to a Showdown. Its answer is the Lead's id, asked for if the tapper could act for several."""


class StressInCrowd(CrowdControl, verb="crowdstress"):
    """Lets a Showdown's winner inflict Stress. Its answers are the loser's id and the kind of Stress."""


class SpareTheRest(CrowdControl, verb="crowdspare"):
    """Lets a Showdown's winner end it without inflicting any more Stress."""


class CallOffCrowd(CrowdControl, verb="crowdoff"):
    """Lets a GM end a group Test or Showdown early."""


# The controls of a Tag Scene, and of a step-back offer.


class PayForAdvance(Control, verb="stepback"):
    lead: int
    offer: ItemId


class DeclineOffer(Control, verb="decline"):
    lead: int
    offer: ItemId


class TagSceneStep(Control, verb="guide"):
    """Makes a move in a guided Tag Scene, or shows the next question if it has no answer.

    Its answer is a token from `make_move_token`, or "frame". A `lead` of 0 means the tapper's own.
    """

    scene: int
    lead: int


# The controls of the hand, which is the private panel that /play opens.


class HandMove(Control, verb="hand"):
    """Makes the move called `move` from the /play panel.

    `lead` is the acting Lead's id, 0 for the tapper's own, or "who" on the menu that asks which Lead acts.
    """

    lead: int | Literal["who"]
    move: str


class BuildAction(Control, verb="action"):
    """A menu or button of the Signature action panel, carrying the whole action so far.

    `setting` names the field that a menu changes, and is empty on the button that takes the action.
    `against` is the opposing Successes, or -1 for none. It is not read if there is an `opponent`.
    `technology` is 0 if even, 1 if ours doubles, and 2 if theirs does.
    `chance` is Luck's Difficulty, or -1 if Luck plays no part.
    """

    lead: int
    trait: int
    opponent: int
    against: int
    modifier: int = 0
    technology: int = 0
    chance: int = -1
    setting: str = ""


def make_play_rows(campaign: int) -> tuple[tuple[Button, ...]]:
    return ((Button("Play", HandMove(campaign, 0, "open"), "primary"),),)


# The controls of the history, and of undo.


class HistoryPage(Control, verb="history"):
    lead: int
    start: int
    older: bool


class HistoryFile(Control, verb="historyfile"):
    lead: int


class ConfirmUndo(Control, verb="undo"):
    entry: int


class ConfirmRedo(Control, verb="redo"):
    entry: int


# The controls of the map.


class PromoteExtra(Control, verb="promote"):
    shape: str


class ShowMapText(Control, verb="maptext"):
    """Shows the map as text. `focus` is the token of the shape that the picture was centred on, if any."""

    focus: str | None = None


class ShowMapPart(Control, verb="mappart"):
    """Asks for a Lead, and draws the map around them."""


# The controls of the GMs' notes. `topic` is a `NoteTopic.key`.


class OpenNotes(Control, verb="notes"):
    """Shows a topic's notes. On the menu of topics, its answer is the one picked."""

    topic: str
    page: int = 0


class WriteNote(Control, verb="writenote"):
    """Opens the form of a new note. On the menu of notes, its answer is the id of the one to change."""

    topic: str


class DeleteNote(Control, verb="deletenote"):
    topic: str
    note: int


class WriteWedge(Control, verb="wedge"):
    """Its answers are two statements, each as `lead.trait`, by their ids."""


# The controls of Pathways.


class JoinPathways(Control, verb="pathjoin"):
    """Joins Pathways: asks for a name, and makes a Lead with it."""


class BeginPathways(Control, verb="pathbegin"):
    """Opens the first stage of Pathways."""


class MyTurn(Control, verb="pathturn"):
    """Shows the tapper their Lead's current Pathways question."""


class PathwaysAnswer(Control, verb="pathanswer"):
    """Answers a Lead's Pathways question.

    `turn` identifies the question, so that an old button is refused.
    """

    lead: int
    turn: str


class EnterPathways(Control, verb="pathenter"):
    """The Pathways button offered to newcomers.

    It starts Pathways if that has not been done. Otherwise it shows the tapper's question, or lets them join.
    """


# The controls of a roll, and of the pool builder.


class AddDie(Control, verb="plot"):
    """Spends a Plot Point to count one more die.

    `kept` is how many dice counted when the button was drawn, so that a second tap adds no second die.
    """

    roll: ItemId
    kept: int


class SpendTrouble(Control, verb="spendtrouble"):
    roll: ItemId
    kept: int


class BuyOne(Control, verb="buy"):
    roll: ItemId
    position: int


class EaseTrouble(Control, verb="ease"):
    roll: ItemId
    position: int
    sides: int


class InflictStress(Control, verb="stress"):
    """Inflicts a roll's Stress. Its answers are the target's id and the kind of Stress.

    `unused` held a message's id in version 1.
    """

    roll: ItemId
    unused: int = 0


class RevealRoll(Control, verb="reveal"):
    roll: ItemId


class PeekAtRoll(Control, verb="peek"):
    roll: ItemId


class BuildPool(Control, verb="build"):
    """A button or menu of the pool builder, carrying the whole pool so far. `PoolDraft.read` unpacks it."""

    mode: str
    lead: int
    target: str = ""
    pool: str = ""
    action: str = ""


class ShowBreakdown(Control, verb="working"):
    item: ItemId


class ShowMore(Control, verb="more"):
    """Shows the buttons that did not fit in a roll's one row."""

    item: ItemId


# The controls of episodes.


class ConfirmStart(Control, verb="startagain"):
    """Confirms starting another episode with the current one's title.

    `after` is the current episode's id. The other fields are the options of `/episode start`.
    """

    after: int
    force: bool
    clear_stress: bool
    new_season: bool


class PostRecap(Control, verb="postrecap"):
    """Posts to the channel the recap that a GM is reading in private."""


# The controls of making and editing a Lead or a Feature.


class PasteSheet(Control, verb="paste"):
    player: str | None = None
    feature: bool | None = None
    hidden: bool | None = None


class AnswerSheetQuestion(Control, verb="sheetanswer"):
    upload: int
    page: int
    key: int


class TurnSheetQuestions(Control, verb="sheetpage"):
    """Turns a review to this `page` of its questions, and this `part` of its text."""

    upload: int
    page: int
    part: int | None = None


class ConfirmSheet(Control, verb="sheetconfirm"):
    upload: int
    replacing: int


class TakeReadyMade(Control, verb="readymade"):
    """Takes the ready-made Lead called `name` or, if that is None, lists those who are left.

    `swapping` is the id of the Lead whose place it takes, if any.
    """

    name: str | None = None
    swapping: int | None = None


class EditSheet(Control, verb="edit"):
    """Shows or changes one `part` of the Trait with the id `trait`, or of the Lead itself if that is 0."""

    lead: int
    trait: int
    part: str


def make_edit_button(campaign: int, lead: int) -> Button:
    return Button("Edit", EditSheet(campaign, lead, 0, "open"))


class NewFeature(Control, verb="newfeature"):
    """Opens the form for a Minor Feature."""


class NewLead(Control, verb="newlead"):
    """Opens the form for a Signature Lead."""


# The controls of a ballot, of a held bonus, and of an action against another character.


class ApproveRequest(Control, verb="approve"):
    request: int


class RejectRequest(Control, verb="reject"):
    request: int


class WithdrawRequest(Control, verb="withdraw"):
    request: int


class MarkBonusUsed(Control, verb="used"):
    lead: int
    bonus: ItemId


class RetryComplication(Control, verb="complicate"):
    """Submits the form in which a refused `/complication` is corrected and tried again."""

    kind: Currency | None = None


class Defend(Control, verb="defend"):
    clash: ItemId


class AddBonus(Control, verb="addbonus"):
    clash: ItemId


class Wound(Control, verb="wound"):
    clash: ItemId


class CallOffAction(Control, verb="endaction"):
    clash: ItemId


# The controls of speeches. A posted speech is named by its first message's id.


class Say(Control, verb="say"):
    """Opens the form for a speech, and takes what was written.

    `lead` is 0 for narration, or for an Extra, whom the form's own menu names.
    """

    lead: int = 0


class Introduce(Control, verb="introduce"):
    """Posts a hidden Feature's first speech here. `speech` is the id of the interaction that brought it."""

    speech: int


class EditSpeech(Control, verb="editspeech"):
    message: int


class DeleteSpeech(Control, verb="deletespeech"):
    message: int


class CutSpeech(Control, verb="cutspeech"):
    """The menu and Confirm button of `/episode cut`. Its answer is `episode.speech`, by their ids."""

    confirmed: bool = False


# The controls of `/help`, and of the notice that tells the GMs a reminder went unanswered.


class HelpTopic(Control, verb="help"):
    """The menu that picks a topic of `/help`."""


class GoOnWithout(Control, verb="without"):
    """Lets a GM move a vote, Test, Showdown or Contest past a Lead whose player is not answering."""

    item: int
    lead: int


class CallOffAnywhere(Control, verb="endwait"):
    """Lets a GM end a Contest, Test or request in any scene. Its answer is the id of the one picked."""


# The controls of **Use…**.


class UseTrigger(Control, verb="use"):
    """Uses a trigger or Special Effect on the roll or Contest turn with id `under`.

    A `lead` of 0 means the tapper's own. The first answer is the trigger's token, and the rest answer it.
    """

    lead: int
    under: ItemId


class SetMeaning(Control, verb="means"):
    """Shows, changes or confirms the meaning in `code` for the trigger or Special Effect with this `token`.

    If `then_use` is set, confirming it goes on to use it on `under`.
    On Edit's menu, whose `step` is "pick", the answer is the token, and `code` is the Trait's id.
    """

    lead: int
    under: ItemId
    then_use: bool
    token: str = ""
    code: str = ""
    step: str = ""


def make_token(usable: Usable) -> str:
    return make_letter_token(usable.key, 8)
