"""Copy lit-html, as it is published, into the studio's page, so that installing zihand needs no Node."""

import shutil
from pathlib import Path

from reference.packages import CACHE, unpacked

PACKAGE = "lit-html@3.3.3"
FILES = "LICENSE", "lit-html.js", "directive.js", "directive-helpers.js", "directives/live.js", "directives/repeat.js"
PLACE = Path(__file__).parents[1] / "src/zihand/studio/static/lit-html"

if __name__ == "__main__":
    (PLACE / "directives").mkdir(parents=True, exist_ok=True)
    for name in FILES:
        shutil.copyfile(unpacked("npm", PACKAGE, CACHE) / "package" / name, PLACE / name)
