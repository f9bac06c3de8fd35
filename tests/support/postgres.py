"""`python -m tests.support.postgres [pytest arguments]`: the tests, on a throwaway PostgreSQL server."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
SUITES = ["tests/storage", "tests/conversations"]


def programs():
    """Debian keeps the server's programs off the PATH, in a folder for each version."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if not found:
        sys.exit("PostgreSQL's server is not installed. On Debian or Ubuntu: apt-get install postgresql")
    return found[-1].parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def throwaway_server():
    # PostgreSQL will not run as root, so root borrows the user that Debian's package made.
    owner = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}
    binaries, port, password = programs(), free_port(), secrets.token_hex()
    with tempfile.TemporaryDirectory(prefix="tagscene-postgres-") as folder:

        def call(program, *arguments):
            command = [binaries / program, "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True, **owner)

        Path(folder, "password").write_text(password)
        if owner:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, "postgres", "postgres")
        login = ["--username=tagscene", "--pwfile=password", "--auth=scram-sha-256"]
        call("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k '' -c fsync=off -c max_connections=500"
        call("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        try:
            yield f"postgresql://tagscene:{password}@127.0.0.1:{port}/postgres"
        finally:
            call("pg_ctl", "stop", "--mode=immediate")


def main(arguments):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with throwaway_server() as url:
        command = [sys.executable, "-m", "pytest", *(arguments or ["-n", "auto", *SUITES])]
        return subprocess.run(command, cwd=ROOT, env={**os.environ, "TEST_POSTGRES_URL": url}).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
