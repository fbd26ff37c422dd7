"""The `calt` feature that takes a character's variants in turn, so that one that is repeated is not stamped."""

from collections.abc import Mapping, Sequence


def rotation(variants: Mapping[str, Sequence[str]], others: Sequence[str]) -> str:
    """Feature code. Each glyph with `variants`, itself first, takes the one after its predecessor's.

    So neighbours always differ. After any of the `others` the second is taken, which shifts the count along a line.
    """
    if not variants:
        return ""
    rounds = list(zip(*variants.values(), strict=True))
    classes = "".join(f"@v{number} = [{' '.join(names)}];" for number, names in enumerate(rounds))
    rules = "".join(f"sub @v{number - 1} @v0' by @v{number};" for number in range(1, len(rounds)))
    return f"{classes} feature calt {{ {rules} sub [{' '.join(others)}] @v0' by @v1; }} calt;"
