"""How often our top-level split of a character is the one that Make Me a Hanzi's dictionary.txt records.

python benchmarks/parts_agreement.py dictionary.txt
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from zihand.characters.reference import reference


def agreement(dictionary: Path) -> Counter[str]:
    """Characters by outcome. "finer" is a split in three or more there, of which ours joins some parts."""
    outcomes: Counter[str] = Counter()
    for line in dictionary.read_text("utf-8").splitlines():
        entry = json.loads(line)
        if not all(entry["matches"]):
            outcomes["not recorded"] += 1
            continue
        tops = [match[0] for match in entry["matches"]]
        theirs = sorted(tuple(s for s, top in enumerate(tops) if top == part) for part in set(tops))
        ours = reference()[entry["character"]].split()
        nested = len(ours) > 1 and all(any(set(group) <= set(own) for own in ours) for group in theirs)
        outcomes["same" if ours == theirs else "finer" if nested else "different"] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dictionary", type=Path)
    outcomes = agreement(parser.parse_args().dictionary)
    compared = outcomes.total() - outcomes["not recorded"]
    print(f"{outcomes['same'] / compared:.1%} of {compared:,} splits are the same: {dict(outcomes)}")


if __name__ == "__main__":
    main()
