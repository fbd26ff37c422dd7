"""Published packages as a source of data. They are downloaded and unpacked, never installed or imported."""

import shutil
import subprocess
import sys
from pathlib import Path

CACHE = Path(__file__).parents[2] / "build/packages"


def unpacked(registry: str, package: str, cache: Path) -> Path:
    """The folder that holds a package from "npm" or "pypi", fetched unless the cache has it."""
    folder = cache / package.replace("/", "-")
    if not (folder / "files").exists():
        folder.mkdir(parents=True, exist_ok=True)
        npm = [shutil.which("npm") or "npm", "pack", "--silent"]
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        subprocess.run([*(npm if registry == "npm" else pip), package], cwd=folder, check=True)
        (archive,) = folder.iterdir()
        if archive.suffix == ".whl":
            shutil.unpack_archive(archive, folder / "files", "zip")
        else:
            shutil.unpack_archive(archive, folder / "files", filter="data")
    return folder / "files"
