"""A font's names, as Windows, macOS and Word need them."""

import hashlib
import re

from zihand.errors import OutputError
from zihand.messages import Message

LONGEST_FAMILY = 31  # UTF-16 units; Windows cuts a longer name and then cannot find it
COPYRIGHT = (
    "The handwriting is its writer's. The stroke layouts derive from fonts copyright 1999 Arphic Technology Co., Ltd., "
    "by way of Make Me a Hanzi; zihand redrew every glyph in the writer's hand on {date}."
)


def check_family(family: str) -> None:
    """Refuse a name that systems would not show whole."""
    if not family.strip() or not family.isprintable() or family != family.strip() or family.startswith("@"):
        raise OutputError(Message("family-unprintable", family=family))
    if len(family.encode("utf-16-le")) > 2 * LONGEST_FAMILY:
        raise OutputError(Message("family-too-long", family=family, most=LONGEST_FAMILY))


def name_records(family: str, digest: str, date: str, licence: str) -> dict[str, str | dict[str, str]]:
    """The `name` table, keyed as fontTools' FontBuilder wants. `digest` differs for each distinct set of glyphs."""
    postscript = re.sub(r"[^A-Za-z0-9]", "", family)
    if postscript != family.replace(" ", ""):  # what was dropped may be all that tells two fonts apart
        postscript = f"{postscript or 'Zihand'}{hashlib.sha256(family.encode()).hexdigest()[:8]}"
    # The same name in every language, so that a document finds the font on any system.
    everywhere = dict.fromkeys(("en", "zh", "zh-TW"), family)
    return {
        "copyright": COPYRIGHT.format(date=date),
        "familyName": everywhere,
        "styleName": dict.fromkeys(everywhere, "Regular"),
        "uniqueFontIdentifier": f"zihand:{postscript}:{digest}",
        "fullName": everywhere,
        "version": f"Version 1.000; {digest}",
        "psName": f"{postscript}-Regular",
        "licenseDescription": licence,
    }
