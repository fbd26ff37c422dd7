"""Fit how far GBK or Big5 must lead for a short text to be read as it: `LEADS` and `FLOOR` in formats/text.py.

The texts are the phrases of 2 to 10 characters in a Linux system's Chinese messages. Half fit, and half are reported.

    python scripts/fit_encodings.py [/usr/share/locale]
"""

import gettext
import random
import re
import sys
from collections import Counter
from itertools import product
from pathlib import Path

from zihand.formats.text import Scores, scores_of, surest

LOCALES = {"gb18030": ("zh_CN", "gbk"), "big5hkscs": ("zh_TW", "cp950")}
SHARES = {"gb18030": 0.8, "big5hkscs": 0.2}  # of users
COSTS = {"right": 0, "valid UTF-8": 0, "refused": 1, "wrong": 10}
EACH = 600  # phrases of a length


def phrases(folder: Path, codec: str) -> list[bytes]:
    found = set()
    for path in folder.glob("LC_MESSAGES/*.mo"):
        with path.open("rb") as file:
            messages = vars(gettext.GNUTranslations(file))["_catalog"].values()
        found |= set(re.findall("[一-龥，。！？、：]+", " ".join(messages)))
    known = sorted(one for one in found if b"?" not in one.encode(codec, "replace"))
    pools = ([one.encode(codec) for one in known if len(one) == length] for length in (2, 3, 4, 6, 10))
    return [one for pool in pools for one in random.Random(0).sample(pool, min(EACH, len(pool)))]


def outcomes(cases: list[Scores], truth: str, leads: dict[str, float], floor: float) -> Counter[str]:
    kinds = {truth: "right", None: "refused", "utf-8": "valid UTF-8"}
    return Counter(kinds.get(surest(scores, leads, floor), "wrong") for scores in cases)


def main(root: Path) -> None:
    cases = {name: list(map(scores_of, phrases(root / locale, codec))) for name, (locale, codec) in LOCALES.items()}

    def cost(setting: tuple[dict[str, float], float]) -> float:
        counts = {name: outcomes(cases[name][::2], name, *setting) for name in cases}
        return sum(SHARES[name] * COSTS[kind] * count for name in cases for kind, count in counts[name].items())

    leads = [dict(zip(LOCALES, pair, strict=True)) for pair in product((1, 1.5, 2, 3, 5, 8), repeat=2)]
    best = min(product(leads, (0.001, 0.002, 0.004)), key=cost)
    print("LEADS, FLOOR =", *best)
    for name in cases:
        print(name, dict(outcomes(cases[name][1::2], name, *best)))


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "/usr/share/locale"))
