"""/help, by task."""

import re

from bot.features.games import is_played
from bot.features.ids import HelpTopic
from bot.ui.post import Option, Post
from bot.ui.questions import make_menu
from bot.ui.text import bullets, lines
from engine.campaign.settings import Game

_COMMAND = re.compile(r"`/([a-z]+(?: [a-z]+)?)")
_GAME_OF = dict.fromkeys(("pathways", "triggers", "growth", "tagscene"), Game.SMALLVILLE)
_GAME_OF["signature"] = Game.SIGNATURE
_Step = str | tuple[Game, str]
"""A line of help, with its game if no command in it gives that away."""
PAGES: dict[str, tuple[str, *tuple[_Step, ...]]] = {
    "start": (
        "Set up a campaign",
        "`/campaign start` makes you the GM. If you start in a public channel, your server's first campaign "
        "can be played in every channel. `/campaign link` adds a channel to a campaign.",
        "`/campaign gm` adds a co-GM, and `/campaign settings` shows the house rules.",
        "Players pick a ready-made Lead in `/play`, or make their own with `/lead create` or `/lead import`.",
        "To make the Leads together as a group, use `/pathways start`.",
        (Game.SIGNATURE, "To build a Lead from a Signature Trait, other Traits and Luck, tap **New Lead**."),
        "The GM's own characters are Features. To make one, use `/play` and choose **New Feature**.",
        "`/table` sums up every character. `/table pin:True` pins a copy that I keep up to date.",
        "For a second campaign, use `/campaign start` in another channel.",
        "You can play in a channel's threads and forum posts too. Each has its own scene, set with `/scene`.",
    ),
    "pathways": (
        "Make Leads together, and draw the map",
        "A GM uses `/pathways start`. The players tap **Join**, and then the GM taps **Begin**.",
        "Tap **My turn** to see your next choice. If you change your mind, use `/pathways back`.",
        "To go on without a player who is missing, use `/pathways skip`. Anyone can join late.",
        "For your own stages, edit the file from `/pathways chart` and attach it to `/pathways start`.",
        "`/map show` draws the map. Give a name in its `focus` option for a closer look at that part.",
        "Change the map with `/map add`, `/map arrow` and `/map erase`.",
        "`/map promote` turns an Extra into a Feature.",
    ),
    "sheets": (
        "Make or change a sheet",
        "To bring in a sheet, use `/lead import`. Attach a text file, or paste into the form that opens.",
        "To update a sheet, import it again. Anything that the new version leaves out is kept.",
        "`/sheet` shows your sheet. Tap **Edit** under it to change it. `/lead export` saves it as a file.",
        "If you play several Leads, choose the one that you are playing now with `/lead use`.",
        "`/lead edit` renames a Lead, gives them to another player, or retires them.",
    ),
    "rolling": (
        "Roll dice",
        (Game.SMALLVILLE, "Use `/roll` and tap the dice that you want. `/play` has buttons for other moves."),
        (Game.SMALLVILLE, "Or type `/roll dice:d10 d8 d6`. I add up the two highest, and 1s never count."),
        "In `/roll` or `/contest`, you can type Trait names and I will find their dice: `love, genius, d6`.",
        "A GM calls for a Test with `/test`, naming one character, several, or `everyone`.",
        "Start a Contest with `/contest`. The two sides then take turns to tap **Answer** or **Give in**.",
        "Name several opponents in `/contest` for a Showdown, in which everyone rolls just once.",
        "`/aid` adds your highest die to someone's next total. `/interfere` tries to halt a Contest.",
        "Buttons under a roll let you spend a Plot Point to add another die to your total, inflict Stress, "
        "or `/use` a trigger. If you roll a 1, the GM gets a button to buy it for Trouble.",
        "`/action` counts the Successes that a Trait gives you. If you rolled real dice, type your number "
        "of Successes in place of the Trait.",
        "For any other game, `/dice` rolls the usual notation, such as `1d20+5`, `4d6kh3` or `3d6!`.",
    ),
    "triggers": (
        "Use triggers and Plot Points",
        "To use a trigger, tap **Use…** under a roll, or type `/use`. I apply its cost and its benefit.",
        "Add triggers with **Edit** on your sheet. The first time you use one, I check that I read it right.",
        "`/detail` spends a Plot Point on a d6 Useful Detail, which lasts until the GM's next `/scene`.",
        "Spend Plot Points with `/plot spend`, or pay them to another character with `/plot pay`.",
        "A GM gives out Plot Points with `/plot give`, and adds dice to Trouble with `/trouble add`.",
        "`/shutdown` takes an Ability or Gear out of play until the next episode.",
    ),
    "growth": (
        "Fill the Growth Pool",
        "To challenge a Drive, name it in the `challenge` option of `/roll`. You roll its die three times, "
        "the Growth Pool gains that die, and the Drive steps back. With real dice, use `/drive challenge`.",
        "When someone relieves your Stress, use `/stress relieve`. The Stress die joins your Growth Pool.",
        "`/effect` spends a Growth die on a Special Effect, in any scene.",
    ),
    "tagscene": (
        "Play a Tag Scene",
        "The GM calls for Tag Scenes with `/episode end`. `/tagscene` then walks you through yours.",
        "First rewrite each challenged Drive (`/drive rewrite`), or keep its statement (`/drive leave`).",
        "Then `/stepup` rolls your Growth Pool against Watchtower. To see your chances first, use `/odds`.",
        "If the attempt fails, you can still advance by stepping back another Trait with `/stepback`.",
        "`/episode recap` sums up the episode, and `/episode start` begins the next one.",
    ),
    "story": (
        "Speak in character, and keep the story",
        "`/say` posts your words as your Lead. Leave its text empty to write a longer post in a form.",
        "A GM's `/say` narrates. To speak as someone else, name them: `/say lead:Sheriff`.",
        "`/say to:Mara` speaks to Mara, and tells Mara's player that it is their turn.",
        "**Catch up**, in `/play`, shows you what has happened since you last played.",
        "To speak as you roll, add `say:` to `/roll` or `/contest`.",
        "To give your Lead a portrait, attach a picture to `/lead edit`.",
        "Hold or right-click a message and choose Apps. **Edit post** changes what a character said, and "
        "**Add to story** saves an ordinary message with the rest of the episode.",
        "`/season export` writes each episode out as a script.",
        "Give `/episode end` a summary, and it becomes the next episode's “Previously”.",
    ),
    "season": (
        "Look back on the season",
        "I keep every sheet as it stood when each episode ended. You can title an episode in `/episode end`.",
        "`/season show` charts a Lead's Traits across the episodes.",
        (Game.SMALLVILLE, "The chart comes with each rewritten statement, before and after."),
        "`/season export` posts the whole season as one page, to keep or print.",
        "`/episode recap` sums up any episode. `/episode start new_season:True` begins the next season.",
        "`/season prep` shows a GM whose statements clash, and who has yet to challenge or advance.",
        "A GM can keep private notes on the campaign, an episode or a character: tap **Notes** in `/play`.",
    ),
    "signature": (
        "Take actions, wounds and Complications",
        "To act, tap **Action** in `/play` and pick a Trait. If you have an opponent, they tap **Defend**.",
        "The winner may tap **Wound** to give the loser a wound as a Trait. To heal it, edit the sheet.",
        "`/wild spend` and `/heart spend` turn your points into a bonus on your next `/action`.",
        "Once a GM uses `/wildpool open`, ask for points with `/wildpool draw`. The others then vote.",
        "If a player is absent, `/campaign away` lets votes go ahead without them.",
        "`/complication` turns a Trait into a Complication, if a GM approves.",
        "`/luck` works out how many Successes your Luck adds or takes away.",
        "For a game of heroes against villains, a GM can turn on **Heart Points** in `/play`.",
    ),
    "mistakes": (
        "Fix a mistake, or find something",
        "`/undo` takes back the latest change. For an older one, name the Lead or a `/history` number.",
        "`/redo` brings back a change that was undone.",
        "`/history` lists every change and roll, even undone ones. `/dicestats` shows if the dice are fair.",
        "`/pending` shows what is waiting on someone, and reposts anything that was deleted.",
        "`/stress set`, `/growth add` and `/growth remove` correct a sheet directly.",
    ),
    "secrets": (
        "Keep a secret",
        "To hide a Feature from players, add `hidden:True` to `/lead create` or `/lead edit`. Use "
        "`hidden:False` to reveal them. If they roll in public, everyone sees their name and those dice.",
        "`/roll secret:True` shows the dice only to you, and `/roll blind:True` hides them even from you. "
        "A GM can tap **Peek** to look, or **Reveal** to show everyone.",
        "A scene in a private channel or thread stays out of other people's history and recaps, until a GM "
        "taps **Share with the table**. Changes to a Lead's sheet are still public.",
        "A campaign started in a private channel is only for those who can see that channel. "
        "`/campaign cover` can open it to the whole server. `/campaign check` says if a channel is private.",
    ),
    "privacy": (
        "Keep or delete your data",
        "I store sheets, rolls, the story and members' ids. I read only messages that you add to the story.",
        "`/campaign export` gives a GM the campaign as a file. `/campaign import` loads it on any server.",
        "`/forgetme` removes your Discord id, and `/campaign delete` deletes a campaign. Both are final.",
        "I delete a server's campaigns 30 days after I am removed from it. I never delete an idle one.",
    ),
}


def render_help(topic: str | None, game: Game) -> Post:
    """Shows a topic, or else lists them, leaving out whatever belongs to a game that is not played."""
    topics = [each for each in PAGES if game is Game.BOTH or _GAME_OF.get(each, game) is game]
    options = [Option(PAGES[each][0], each) for each in topics]
    rows = (make_menu("What do you want to do?", HelpTopic(0), options),)
    if topic in topics:
        task, *steps = PAGES[topic]
        each = (step if isinstance(step, tuple) else (game, step) for step in steps)
        ours = (words for of, words in each if game in (of, Game.BOTH))
        played = (words for words in ours if all(is_played(name, game) for name in _COMMAND.findall(words)))
        return Post(lines(f"### {task}", *bullets(played)), rows=rows, private=True)
    games = "Smallville and Signature" if game is Game.BOTH else game.capitalize()
    intro = f"I keep the books for {games}. Use `/play` to see your moves, or `/campaign start` to begin."
    if topic:
        intro = f"We are playing {games} here, which does not use that."
    tasks = (f"{PAGES[each][0]} ({each})" for each in topics)
    return Post(lines(intro, "Pick a topic below:", *bullets(tasks)), rows=rows, private=True)
