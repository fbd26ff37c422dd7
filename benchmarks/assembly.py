"""How near assembled hanzi come to real ones, with every 17th hanzi of GB2312 held out.

python benchmarks/assembly.py
"""

from unittest.mock import patch

import numpy as np

from zihand.characters import places
from zihand.characters.assembly import assemble
from zihand.characters.charsets import Charset, characters
from zihand.characters.reference import reference


def main() -> None:
    held = set(characters(Charset.GB2312)[7::17])
    others = {char: character for char, character in reference().items() if char not in held}
    with patch.object(places, "reference", lambda: others):
        places.places()
    pairs = [(made, reference()[char]) for char in sorted(held) if (made := assemble(char))]
    alike = [(made.anchors, real.anchors) for made, real in pairs if len(made.medians) == len(real.medians)]
    errors = [np.linalg.norm(made - real, axis=2).mean() for made, real in alike]
    print(f"{len(held)} held out, {len(pairs)} assembled, {len(alike)} with the right number of strokes")
    print(
        "Mean distance from the real strokes, in ems: median {:.3f}, 90% under {:.3f}".format(
            *np.percentile(errors, (50, 90))
        )
    )


if __name__ == "__main__":
    main()
