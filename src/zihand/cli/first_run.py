"""The first run after installing compiles code. Say so, and let the idle cores help."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from numba.core import event

from zihand.messages import Message
from zihand.parallel import cores

MOST_HELPERS = 3  # more would only wait for the longest kernel
PRECOMPILE = [sys.executable, "-P", "-m", "zihand.engines.parts.precompile"]


class _FirstCompile(event.Listener):  # type: ignore[misc]
    def __init__(self, helpers: int, running: ExitStack, say: Callable[[Message], None]) -> None:
        self._helpers, self._running, self._say, self._started = helpers, running, say, False

    def on_start(self, started: event.Event) -> None:
        if self._started or not started.data["dispatcher"].py_func.__module__.startswith("zihand."):
            return
        self._started = True
        self._say(Message("compiling"))
        for share in range(self._helpers):  # processes, as Numba compiles one function at a time in each
            helper = subprocess.Popen([*PRECOMPILE, str(share), str(self._helpers)], stderr=subprocess.DEVNULL)
            self._running.enter_context(helper)
            self._running.callback(helper.kill)

    def on_end(self, ended: event.Event) -> None:
        """Numba requires it."""


@contextmanager
def compiling_shown(composes: bool, say: Callable[[Message], None]) -> Iterator[None]:
    """`composes`: whether the command may need the parts engine."""
    helpers = min(cores() - 1, MOST_HELPERS) if composes else 0
    with ExitStack() as running, event.install_listener("numba:compile", _FirstCompile(helpers, running, say)):
        yield
