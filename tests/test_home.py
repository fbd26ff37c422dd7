"""What a run leaves in the home folder, and how it fares where it cannot write."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from inks import EXAMPLE, example_sample, write_database

import zihand

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="knows where Linux keeps a user's files")


def new_user(home, **more):
    """With none of the settings by which a developer's machine may have turned telemetry off."""
    return {"HOME": str(home), "PATH": os.environ["PATH"], "PYTHONPATH": str(Path(zihand.__file__).parents[1])} | more


def left_in(home):
    return {str(Path(*path.relative_to(home).parts[:2])) for path in home.rglob("*")} - {".cache"}


@pytest.fixture
def install(tmp_path):
    return shutil.copytree(
        Path(zihand.__file__).parent, tmp_path / "install/zihand", ignore=shutil.ignore_patterns("__pycache__")
    )


def python(code, install, home):
    settings = new_user(home, PYTHONPATH=str(install.parent))
    result = subprocess.run([sys.executable, "-c", code], env=settings, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize(
    "command",
    [
        "sheet --chars 永 -o a.pdf",
        "recognize 我.png",
        "collect 我.png -o new.hand",
        "write me.hand --text 永 -o a.pdf",
        "compare a=traces -o report",
        "train googlenet traces --width 0.125 --epochs 1 -o a.onnx",
    ],
)
def test_a_run_leaves_nothing_in_a_new_home_but_zihands_cache(run, tmp_path, command):
    (home := tmp_path / "home").mkdir()
    shutil.copy(EXAMPLE / "我.png", tmp_path)
    zihand.collect(example_sample("我"), tmp_path / "me.hand")
    write_database(tmp_path / "traces", "永和", range(5))
    result = run(*command.split(), cwd=tmp_path, env=new_user(home))
    assert result.returncode == 0, result.stderr
    assert left_in(home) <= {".cache/zihand"}


@pytest.mark.parametrize("has_home", [True, False])
def test_an_install_that_cannot_be_written_to_works(install, tmp_path, has_home):
    # Files stand where the folders would go, since the root user may write in any folder.
    for package in list(install.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    home = tmp_path / "home"
    home.mkdir() if has_home else home.touch()
    code = "import numpy; from zihand.ink.curves import length; print(length(numpy.array([[0, 0], [3, 4.0]])))"
    assert python(code, install, home) == "5.0\n"
    assert left_in(home) == ({".cache/zihand"} if has_home else set())


@pytest.mark.parametrize("data", ["script/data/reference.npz", "recognition/data/offline.npz"])
def test_lessons_are_forgotten_when_the_shipped_data_changes(install, tmp_path, data):
    code = """
import numpy, pathlib
from zihand.engines.parts.cache import Glyph, Lesson, load_lessons, save_lessons
print(list(load_lessons(pathlib.Path("me.hand"))))
save_lessons(pathlib.Path("me.hand"), {"key": Lesson(Glyph(".", (), ()), None, 0.0)})
"""
    assert [python(code, install, tmp_path) for _ in range(2)] == ["[]\n", "['key']\n"]
    assert (tmp_path / ".cache/zihand").stat().st_mode & 0o777 == 0o700
    with (install / data).open("ab") as file:
        file.write(b"\0")
    assert python(code, install, tmp_path) == "[]\n"
