"""What one episode leaves in the channel."""

from tests.benchmarks import episode
from tests.benchmarks.figures import Figure

MOST_POSTS, MOST_LINES = 40, 125


async def measure():
    played = await episode.play()
    posts = len(played["posts"])
    lines = sum(bool(line.strip()) for post in played["posts"] for line in post["text"].splitlines())
    requests = f"{played['requests']}, of which {played['interactions']} answer a tap, form or command"
    return [
        Figure("Posts in the reference episode", str(posts), f"at most {MOST_POSTS}", posts <= MOST_POSTS),
        Figure("Lines in them", str(lines), f"at most {MOST_LINES}", lines <= MOST_LINES),
        Figure("Requests to Discord", requests, "measured", True),
    ]
