"""Installed away from the checkout, Tagscene still works. The dependencies are this environment's own."""

import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
from contextlib import closing
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
SOURCE = ("bot", "engine", "migrations", "pyproject.toml", "LICENSE", "README.md", "constraints.txt")
OFFLINE = ("--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--ignore-installed")
SETTINGS = ("DISCORD_TOKEN", "DATABASE_URL", "SHARD_COUNT", "SHARD_IDS", "PYTHONPATH")
FIRST_EVENING = """
import asyncio
from bot.practice.simulation import open_server

async def play():
    async with open_server("Harrow") as server:
        gm = server.join("GM")
        await gm.slash(server.channel, "campaign start", name="Harrow")
        await gm.slash(server.channel, "pathways start")
        await gm.slash(server.channel, "pathways join", name="Ada")
        await gm.slash(server.channel, "map show")
        print(server.messages[-1].attachments[0]["filename"])

asyncio.run(play())
"""
"""Needs the default chart and the drawing worker."""
READY_MADE = """
import sys
sys.modules["simcord"] = None
import bot.client
from bot.features.sheets.cast import read_ready_made
print(len(read_ready_made()))
"""
"""Reads the ready-made Leads as the Docker image does, without the extra `practice`."""


def run(*command, cwd, **extra):
    kept = {name: value for name, value in os.environ.items() if name not in SETTINGS and "GIT_" not in name}
    done = subprocess.run(command, cwd=cwd, env=kept | extra, capture_output=True, timeout=180)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A copy of the project, with a host's secrets lying in it."""
    copy = tmp_path / "source"
    copy.mkdir()
    for name in SOURCE:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, copy)
    (copy / ".env").write_text("DISCORD_TOKEN=secret\n")
    (copy / "tagscene.db").write_text("campaigns")
    return copy


def installed(requirement, folder):
    """Returns the folder of scripts of a new environment that holds the requirement."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    # A path line lends the packages but not their .pth files, so the checkout stays out of reach.
    Path(paths["purelib"], "lent.pth").write_text(sysconfig.get_path("purelib"))
    python = Path(paths["scripts"], "python")
    run(python, "-m", "pip", "install", *OFFLINE, requirement, cwd=folder)
    found = run(python, "-c", "import bot; print(bot.__file__)", cwd=folder).decode()
    assert Path(found).is_relative_to(folder)
    return Path(paths["scripts"])


def migrate_and_demo(scripts, folder, encoding):
    folder.mkdir()
    run(scripts / "tagscene", "migrate", cwd=folder)
    with closing(sqlite3.connect(folder / "tagscene.db")) as database:
        assert database.execute("SELECT count(*) FROM campaigns").fetchone() == (0,)
    episode = run(scripts / "tagscene", "demo", cwd=folder, PYTHONIOENCODING=encoding).decode(encoding)
    with closing(sqlite3.connect(folder / "tagscene.db")) as database:
        assert database.execute("SELECT count(*) FROM campaigns").fetchone() == (0,)
    return episode


def test_the_wheel_migrates_and_plays_the_demo(source, tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=source)
    (wheel,) = (source / "dist").glob("*.whl")
    scripts = installed(wheel, tmp_path / "env")
    episode = migrate_and_demo(scripts, tmp_path / "home", "utf-8")
    assert run(scripts / "python", "-c", READY_MADE, cwd=tmp_path / "home").split() == [b"4"]
    assert run(scripts / "python", "-c", FIRST_EVENING, cwd=tmp_path / "home").split() == [b"map.png"]
    Path(scripts.parent, "hide").mkdir()
    Path(scripts.parent, "hide", "pygraphviz.py").write_text("raise ModuleNotFoundError")
    as_text = FIRST_EVENING.replace('attachments[0]["filename"]', "attachments, server.messages[-1].content")
    shown = run(
        scripts / "python", "-Xutf8", "-c", as_text, cwd=tmp_path / "home", PYTHONPATH=scripts.parent / "hide"
    )
    assert shown.startswith(b"[]") and b"Ada" in shown
    for answer in (
        "Total 16",
        "Love drops to d8",
        "Wolf Bite 3 into a Complication",
        "becomes a Complication, Werewolf",
        "7 Successes",
        "Lightning rises to d8",
    ):
        assert answer in episode


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_an_install_from_git_plays_the_demo_in_a_windows_code_page(source, tmp_path):
    author = ("-c", "user.name=Tests", "-c", "user.email=tests@example.invalid", "-c", "commit.gpgsign=false")
    run("git", "init", cwd=source)
    run("git", "add", *SOURCE, cwd=source)
    run("git", *author, "commit", "--message", "Release", cwd=source)
    scripts = installed(f"git+{source.as_uri()}", tmp_path / "env")
    assert "Love d10 x3: 9, 4, 1 | Milo d8" in migrate_and_demo(scripts, tmp_path / "home", "cp1252")


def test_the_sdist_holds_no_secrets(source):
    run(sys.executable, "-m", "hatchling", "build", "--target", "sdist", cwd=source)
    (sdist,) = (source / "dist").glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = {Path(name).name for name in archive.getnames()}
    assert "cli.py" in names
    assert not names & {".env", "tagscene.db"}


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("darwin", "arm64", True),
        ("win32", "AMD64", True),
        ("win32", "ARM64", False),
        ("win32", "x86", False),
        ("linux", "i686", False),
        ("linux", "armv7l", False),
        ("freebsd14", "amd64", False),
    ],
)
def test_pygraphviz_is_required_only_where_it_has_a_wheel(system, machine, has_wheel):
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    (marker,) = (each.marker for each in map(Requirement, needed) if each.name == "pygraphviz")
    assert marker.evaluate({"sys_platform": system, "platform_machine": machine}) == has_wheel


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
def test_each_python_has_one_pin_of_each_library_that_is_slow_to_compile(python):
    listed = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in listed if not line.startswith("#")]
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate({"python_version": python})]
    # These are the last versions for Python 3.11, and have no wheels for 3.15.
    for name, old in (("numpy", "2.4.6"), ("contourpy", "1.3.3")):
        (pin,) = (each for each in pins if each.name == name)
        assert (old in pin.specifier) == (python == "3.11")
