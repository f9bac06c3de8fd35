"""/help, by task."""

import re

from bot.features.games import is_played
from bot.features.ids import HelpTopic
from bot.ui.post import Option, Post
from bot.ui.questions import make_menu
from bot.ui.text import bullets, lines
from engine.campaign.settings import Game

_COMMAND = re.compile(r"`/([a-z]+(?: [a-z]+)?)")
_GAME_OF = {
    **dict.fromkeys(("pathways", "triggers", "growth", "tagscene"), Game.SMALLVILLE),
    "signature": Game.SIGNATURE,
}
_Step = str | tuple[Game, str]
"""A line of help, with its game if no command in it gives that away."""
PAGES: dict[str, tuple[str, *tuple[_Step, ...]]] = {
    "start": (
        "Set up a campaign",
        "`/campaign start` makes you GM. A first campaign in a public channel covers the whole server.",
        "`/campaign gm` adds a co-GM, and `/campaign settings` shows the house rules.",
        "`/play` offers a newcomer a ready-made Lead. `/lead create` and `/lead import` make others.",
        "`/pathways start` makes the Leads together.",
        (Game.SIGNATURE, "**New Lead** makes one from a Signature Trait, other Traits and Luck."),
        "A GM's own characters are Features. **New Feature**, in `/play`, makes one from a line of Traits.",
        "`/table` shows everyone at a glance; with `pin` it stays current.",
        "For a second campaign, use `/campaign start` in its channel. `/campaign link` adds channels.",
        "Threads and forum posts belong to their channel's campaign. Each has a `/scene` of its own.",
    ),
    "pathways": (
        "Make Leads together, and draw the map",
        "A GM uses `/pathways start`. Players tap Join, and the GM taps Begin.",
        "My turn, or `/pathways step`, shows your question. `/pathways back` takes back an answer.",
        "`/pathways skip` stops waiting for someone. Anyone can join late.",
        "`/pathways chart` gives the chart as a file, to change and attach to `/pathways start`.",
        "`/map show` draws who matters to whom; `focus` draws one part, larger.",
        "`/map add`, `/map arrow` and `/map erase` change it. `/map promote` makes an Extra a Feature.",
    ),
    "sheets": (
        "Make or change a sheet",
        "`/lead import` takes a text file, or with no file a pasted sheet. `/lead export` writes one.",
        "`/sheet` shows it, and its **Edit** changes any part. So do `/trait edit` and `/note edit`.",
        "Import it again to update it. Anything that the new sheet leaves out is kept.",
        "With several Leads, `/lead use` picks the one that your commands mean.",
        "`/lead edit` renames a Lead, hands it to another player, or retires it.",
    ),
    "rolling": (
        "Roll dice",
        (Game.SMALLVILLE, "`/roll` with no dice lets you pick them by tapping. `/play` has all other moves."),
        (Game.SMALLVILLE, "Or type it: `/roll dice:d10 d8 d6`. The two highest count; 1s never do."),
        "Traits roll by name, in `/roll` and in `/contest`: `dice:love, theo, genius, d6`.",
        "A GM calls for a roll with `/test`. In a `/contest`, each side taps Answer or Give in, when ready.",
        "`/test` takes several names, or `everyone`. Several in `/contest` make a Showdown: one roll each.",
        "`/aid` adds your highest die to someone's next total. `/interfere` tries to halt a Contest.",
        "A roll's buttons buy the next die, inflict Stress, and let the GM buy a 1. See also `/use`.",
        "An **Action**, in `/play`, needs no dice. `/action` also takes Successes you rolled.",
        "`/dice` rolls for any other game: `1d20+5`, `4d6kh3`, `3d6!`, `5d10>=7`.",
    ),
    "triggers": (
        "Use triggers and Plot Points",
        "Tap **Use…** under a roll or in `/play`, or type `/use`. It pays the costs and gives the gains.",
        "Write triggers with **Edit**, on your sheet. The first time, you confirm what each costs and does.",
        "`/detail` buys a d6 to roll all scene. A GM ends the scene with `/scene`.",
        "`/plot pay` pays another character. `/plot spend`, `/plot give` and `/trouble add` cover the rest.",
        "`/shutdown` takes an Ability or Gear out of play until the next episode.",
    ),
    "growth": (
        "Fill the Growth Pool",
        "Challenge a Drive with the `challenge` option of `/roll`: it rolls three dice, puts one in your "
        "Growth Pool and steps the Drive back. With real dice, use `/drive challenge`.",
        "When another character relieves your Stress, `/stress relieve` puts its die in the pool.",
        "`/effect` spends a Growth die on a Special Effect, in any scene.",
    ),
    "tagscene": (
        "Play a Tag Scene",
        "The GM calls for them with `/episode end`. `/tagscene` then leads you through yours by tapping.",
        "First rewrite each challenged Drive (`/drive rewrite`), or keep its statement (`/drive leave`).",
        "Then `/stepup` rolls your Growth Pool against Watchtower. `/odds` shows every chance first.",
        "If the attempt fails, you can still advance by stepping back another Trait: `/stepback`.",
        "`/episode recap` tells what changed, and `/episode start` begins the next.",
    ),
    "story": (
        "Speak in character, and keep the story",
        "`/say` speaks as your Lead; with no text it opens a form. A GM narrates, or speaks as the "
        "character chosen with `/lead use`. Its `lead` can be an Extra.",
        "`/say to:` names whose post is next. They are pinged, and it waits in their hand.",
        "**Catch up**, in `/play`, shows you what has happened since you last played.",
        "The `say` option of `/roll` and `/contest` puts your words with the result.",
        "`/lead edit portrait:` gives your Lead a face.",
        "Hold a message and choose Apps: **Edit post** changes a speech, and **Add to story** keeps a post.",
        "`/season export` has each episode as a script. `/episode end summary:` opens the next one.",
    ),
    "season": (
        "Look back on the season",
        "I keep every sheet as it stood when each episode ended. `/episode end title:` names an episode.",
        "`/season show` charts a Lead's Traits across the episodes.",
        (Game.SMALLVILLE, "It also shows each statement as it was and became."),
        "`/season export` posts the whole season as one page, to keep or print.",
        "`/episode recap` tells any episode. `/episode start new_season:True` begins the next season.",
        "`/season prep` privately shows a GM whose views clash, and who is owed a challenge or an advance.",
        "**Notes**, in a GM's `/play`, keeps private notes on the campaign, an episode or a character.",
    ),
    "signature": (
        "Act, wound and complicate",
        "**Action**, in `/play`, sets your Trait against a number, or a character who then taps **Defend**.",
        "The winner may tap **Wound**, and name a Trait for the loser. **Edit** heals it.",
        "`/wild spend` and `/heart spend` buy a held bonus, which your next `/action` uses.",
        "After `/wildpool open`, ask with `/wildpool draw`. Players react, or use `/wildpool vote`.",
        "`/campaign away` stops votes waiting for someone.",
        "`/complication` turns a Trait into a Complication, if a GM approves.",
        "`/luck` works out a Luck Trait. **Heart Points**, in a GM's `/play`, sets heroes against villains.",
    ),
    "mistakes": (
        "Fix a mistake, or find something",
        "`/undo` takes back the latest change; with `lead` or `entry`, an older one. Rolls stay on record.",
        "`/redo` takes back an undo.",
        "`/history` lists what happened, with the dice. `/dicestats` shows whether they are cursed.",
        "`/pending` links to everything that is waiting, and reposts any that was deleted.",
        "`/stress set`, `/growth add` and `/growth remove` correct a sheet directly.",
    ),
    "secrets": (
        "Keep a secret",
        "`hidden:True` on `/lead create`, `/lead import` or `/lead edit` makes a Feature that only GMs see. "
        "Roll with it in public, and the table learns its name and dice. `hidden:False` reveals it.",
        "`/roll secret:True` shows the dice to you, and `blind:True` to nobody. GMs can tap Peek or Reveal.",
        "Play in a private channel or thread is an aside: it stays out of others' history and recaps, "
        "until a GM taps Share with the table. Sheets themselves are public.",
        "A game started in a private channel is for those who can see it. `/campaign cover` and "
        "`/campaign link` narrow or widen a game. `/campaign check` says how a channel counts.",
    ),
    "privacy": (
        "Keep or delete your data",
        "I store sheets, history, the story and members' ids. I read no message unless you add it.",
        "`/campaign export` gives a GM the campaign as a file. `/campaign import` reads it on any server.",
        "`/forgetme` removes your id. `/campaign delete` deletes a campaign. Both are final.",
        "A server's campaigns are deleted 30 days after I am removed from it, and never for being idle.",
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
    intro = (
        f"I keep the books for {games}. Use `/play` to get buttons for all that you can do, "
        "or `/campaign start` if there is no game here yet."
    )
    if topic:
        intro = f"That topic is not part of {games}, which is played here."
    tasks = (f"{PAGES[each][0]} ({each})" for each in topics)
    return Post(lines(intro, "Pick a topic below:", *bullets(tasks)), rows=rows, private=True)
