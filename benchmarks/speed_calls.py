"""One API call for `speed.py`, given as JSON. It prints the seconds of the call alone, with its module loaded."""

import json
import sys
import time
from collections import deque

import zihand

OWN = {"write": "write", "compare": "compare", "recognize_all": "Recognizer"}


def write(hand: str, text: str, output: str) -> None:
    zihand.write(hand, zihand.read_text(text), output)


def compare(*paths: str) -> None:
    zihand.compare({path: path for path in paths}, "out")


def recognize_all(path: str, model: str | None = None) -> None:
    deque(zihand.Recognizer(model).recognize_all(zihand.read_samples(path)), 0)


if __name__ == "__main__":
    name, arguments, options = json.loads(sys.argv[1])
    function, start = getattr(zihand, OWN.get(name, name)), time.perf_counter()
    (globals()[name] if name in OWN else function)(*arguments, **options)
    print(time.perf_counter() - start)
