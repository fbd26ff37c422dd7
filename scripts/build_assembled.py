"""Rebuild src/zihand/characters/data/assembled.npz and guessed.txt, for the default charset.

python scripts/build_assembled.py
"""

from build_reference import OUTPUT, pack

from zihand.characters.assembly import afresh
from zihand.characters.charsets import Charset, characters
from zihand.characters.reference import reference


def main() -> None:
    chars = [char for char in characters(Charset.STANDARD) if char not in reference()]
    made = list(filter(None, map(afresh, chars)))
    guessed = "".join(one.character.char for one in made if one.is_guess)
    pack([one.character for one in made], {}, OUTPUT.with_name("assembled.npz"))
    OUTPUT.with_name("guessed.txt").write_text(guessed, "utf-8")
    print(f"{len(made):,} of {len(chars):,} assembled; partly guessed: {guessed}")


if __name__ == "__main__":
    main()
