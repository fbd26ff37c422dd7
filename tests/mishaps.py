"""Run a command in copies of the folder `before`: once undisturbed, and then with each mishap.

python mishaps.py WORD...

Each later run is forked from the first, so that it loads nothing. It leaves NAME/, NAME.status and NAME.errors.
"""

import os
import random
import resource
import shutil
import signal
import sys
import traceback
from itertools import count
from pathlib import Path

import zihand.api.fonts
from zihand.cli import app

KILLS, NOBODY = 4, 65534
HOME, steps = Path.cwd(), count()
zihand.api.fonts.characters = lambda _: "永和"
last_step = None


def watch(event, arguments):
    """Count the steps that change a file here, and die before the last."""
    writes = event in ("os.rename", "os.remove", "os.chmod") or (event == "open" and arguments[2] & 3)
    if writes and HOME in (HOME / str(arguments[0])).parents and next(steps) == last_step:
        os.kill(os.getpid(), signal.SIGKILL)


def command():
    try:
        app(sys.argv[1:])
    except SystemExit as end:
        return end.code


def forked(name, mishap, folder=None):
    folder = folder or shutil.copytree(HOME / "before", HOME / name)
    if child := os.fork():
        return lambda: (HOME / f"{name}.status").write_text(str(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])))
    with (HOME / f"{name}.errors").open("w") as errors:
        os.dup2(errors.fileno(), 2)
    os.chdir(folder)
    try:
        mishap()
        os._exit(command())
    except Exception:
        traceback.print_exc()
        os._exit(99)


def kill_at(step):
    global last_step
    last_step = next(steps) + 1 + step


def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))


def forbid_writing():
    for path in (Path(), *Path().rglob("*")):
        path.chmod(0o555)
    if not os.getuid():
        os.setuid(NOBODY)


os.chdir(shutil.copytree("before", "after"))
sys.addaudithook(watch)
assert command() == 0
for step in random.Random(0).sample(range(total := next(steps)), min(KILLS, total)):
    forked(f"killed {step}", lambda step=step: kill_at(step))()
forked("full", fill_disk)()
forked("read-only", forbid_writing)()
for wait in [forked("first", lambda: None), forked("second", lambda: None, HOME / "first")]:
    wait()
