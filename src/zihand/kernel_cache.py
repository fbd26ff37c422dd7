"""Where Numba keeps zihand's compiled code, and when that code is out of date."""

import hashlib
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

import numba
from numba.core.caching import InTreeCacheLocator
from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent


class Locator(InTreeCacheLocator):  # type: ignore[misc]
    """Beside the source, or else in zihand's own cache."""

    def get_cache_path(self) -> str:
        if folder := numba.config.CACHE_DIR or _spare_cache():
            return str(Path(folder, self.get_suitable_cache_subpath(self._py_file)))
        return str(super().get_cache_path())

    def get_disambiguator(self) -> str:
        """Numba watches only a function's own file, though it builds in the functions and constants of others."""
        return f"{super().get_disambiguator()}-{_digest(Path(self._py_file))}"


@cache
def _digest(module: Path) -> str:
    """Of a module, and of all of zihand's that it takes names from."""
    source = module.read_bytes()
    names = re.findall(r"^from zihand\.([\w.]+) import", source.decode(), re.MULTILINE)
    others = filter(Path.is_file, (PACKAGE / f"{name.replace('.', '/')}.py" for name in names))
    return hashlib.sha256(source + "".join(map(_digest, others)).encode()).hexdigest()[:8]


@cache
def _spare_cache() -> str:
    """Empty if the install can be written to. Only trying tells that on Windows."""
    try:
        (folder := PACKAGE / "__pycache__").mkdir(exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError:
        return str(user_cache_path("zihand") / "numba")
    return ""
