"""One kill -9 amid writes, a vote, and a thread's speeches and Showdown, and an audit of what is left."""

import asyncio
import json

WRITES = 12
POOL = 40


async def kill_during_writes(group, bot, chance):
    """Needs an open Wild Pool of 40. Returns what is wrong, and how many writes were cut off."""
    plot, entries = bot.plot_points(), _last_entry(bot)
    await group.do(group.gm, "wild give", points=1, lead="Mara")
    thread = group.in_thread
    await thread.do(group.players[1], "contest", opponent="June, Okoro", dice="d8")
    speeches = [thread.command(player, "say", text="Not today.") for player in group.players[1:]]
    answers = [thread.command(player, "contest", opponent="Ivo", dice="d8") for player in group.players[2:]]
    ballot = await group.draw(1)
    group.agree(ballot, group.players[1:3])
    gifts = [group.gift() for _ in range(WRITES)]

    # Writes queue up three ahead of the replies. The last vote falls before the kill, or after it.
    vote_at, kill_at = chance.randrange(WRITES // 2), chance.randrange(WRITES - 3)
    for gift in gifts[:3]:
        gift.send()
    helping = [group.command(player, "aid", target="Mara", dice="love") for player in group.players[1:]]
    for at in range(kill_at + 1):
        if at == vote_at:
            group.agree(ballot, group.players[3:])
        if at < len(helping):
            helping[at].send()
        if at < len(mixed := [speeches[0], answers[0], speeches[1], answers[1], speeches[2]]):
            mixed[at].send()
        await gifts[at].answer()
        gifts[at + 3].send()
    await asyncio.sleep(chance.uniform(0, 0.004))
    await bot.kill()

    group.agree(ballot, group.players[3:])
    await bot.start()
    await group.result(ballot)
    faults = [
        *_gift_faults(bot, gifts, plot, entries),
        *_vote_faults(bot),
        *_aid_faults(bot, helping, entries),
        *_thread_faults(bot, thread, speeches, answers),
    ]
    await thread.end_showdown()
    await group.do(group.gm, "scene")
    await group.do(group.players[0], "action", trait="Stargazer")
    if len(posts := group.posts_after(ballot)) != 1:
        faults.append(f"The vote should have led to one post: {[post.content for post in posts]}.")
    return faults, sum(not gift.announced for gift in gifts[: kill_at + 4])


def _gift_faults(bot, gifts, plot, entries):
    stored = {row[0] for row in bot.query("SELECT interaction_id FROM ledger WHERE number > ?", entries)}
    if lost := [gift.id for gift in gifts if gift.announced and gift.id not in stored]:
        yield f"Announced, but not in the ledger: {lost}."
    recorded, given = sum(gift.id in stored for gift in gifts), bot.plot_points() - plot
    if recorded != given:
        yield f"The ledger has {recorded} gifts of a point, and the sheet has gained {given}."
    if (verdict := bot.query("PRAGMA integrity_check")) != [("ok",)]:
        yield f"The database is damaged: {verdict}."


def _aid_faults(bot, helping, entries):
    """Aid writes a roll, the helped Lead's sheet and the ledger."""
    stored = {row[0] for row in bot.query("SELECT interaction_id FROM ledger WHERE number > ?", entries)}
    [(held,)] = bot.query("SELECT sum(json_array_length(doc, '$.aid')) FROM leads")
    if held != sum(aid.id in stored for aid in helping) or any(
        a.announced and a.id not in stored for a in helping
    ):
        yield f"The sheets hold {held} aid, which is not what the ledger and the channel say."


def _thread_faults(bot, thread, speeches, answers):
    """A speech writes the story. An answer in a Showdown writes a roll, the Showdown and the ledger."""
    told = {
        row[0] for row in bot.query("SELECT interaction_id FROM passages WHERE thread_id = ?", thread.channel)
    }
    stored = {row[0] for row in bot.query("SELECT interaction_id FROM ledger")}
    if lost := [each.id for each in (*speeches, *answers) if each.announced and each.id not in told | stored]:
        yield f"Posted in the thread, but not stored: {lost}."
    [(doc,)] = bot.query("SELECT doc FROM campaigns")
    rolled = 1 + sum(each.id in stored for each in answers)
    held = sum(each["total"] is not None for each in json.loads(doc)["crowds"][-1]["entrants"])
    if held != rolled:
        yield f"The ledger has {rolled} rolls in the Showdown, which holds {held}."


def _vote_faults(bot):
    [found] = bot.query(
        "SELECT pool_wild, (SELECT sum(json_extract(doc, '$.bonus')) FROM leads),"
        " (SELECT count(*) FROM requests) FROM campaigns"
    )
    if found != (POOL, 1, 0):
        yield f"After the draw, the pool, held bonus and open requests are {found}, not {(POOL, 1, 0)}."


def _last_entry(bot):
    return bot.query("SELECT max(number) FROM ledger")[0][0]
