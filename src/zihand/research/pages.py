"""Reports' pages, from templates that share one look."""

from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader

from zihand.formats.signature import signed


def rendered(template: str, names: Mapping[str, Any]) -> bytes:
    page = Environment(loader=PackageLoader("zihand.research", "."), autoescape=True).get_template(template)
    return signed(page.render(names).encode(errors="replace"))
