"""What a run leaves in the home folder or tells a server, and how it fares where it cannot write."""

import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import zihand
from tests.inks import EXAMPLE, example_sample, write_database

INSTALL = Path(zihand.__file__).parent
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="knows where Linux keeps a user's files")


def new_user(home, **more):
    """With none of the settings by which a developer's machine may have turned telemetry off."""
    return {"HOME": str(home), "PATH": os.environ["PATH"], "PYTHONPATH": str(INSTALL.parent)} | more


def left_in(home):
    return {str(Path(*path.relative_to(home).parts[:2])) for path in home.rglob("*")} - {".cache"}


@pytest.fixture
def install(tmp_path):
    return shutil.copytree(INSTALL, tmp_path / "install/zihand", ignore=shutil.ignore_patterns("__pycache__"))


def python(code, install, home, **more):
    settings = new_user(home, PYTHONPATH=str(install.parent), **more)
    result = subprocess.run([sys.executable, "-c", code], env=settings, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize(
    "command",
    [
        "sheet --chars 永 -o a.pdf",
        "recognize 我.png",
        "collect 我.png -o new.hand",
        "font me.hand -o a.ttf",
        "write me.hand --text 永 -o a.pdf",
        "compare a=traces -o report",
        "train googlenet traces --width 0.125 --epochs 1 -o a.onnx",
        "train cyclegan samples --steps 2 -o run",
    ],
)
def test_a_run_leaves_nothing_in_a_new_home_but_zihands_cache(run, tmp_path, command):
    (home := tmp_path / "home").mkdir()
    shutil.copy(EXAMPLE / "我.png", tmp_path)
    zihand.collect(example_sample("我"), tmp_path / "me.hand")
    write_database(tmp_path / "traces", "永和", range(5))
    (tmp_path / "samples").mkdir()
    for path in sorted(EXAMPLE.glob("*.png"))[:30]:
        shutil.copy(path, tmp_path / "samples")
    result = run(
        *command.split(), hanzi="永和" if command.startswith("font") else None, cwd=tmp_path, env=new_user(home)
    )
    assert result.returncode == 0, result.stderr
    assert "nanobind" not in result.stderr
    assert left_in(home) <= {".cache/zihand"}


def test_nor_does_the_studio(tmp_path):
    (home := tmp_path / "home").mkdir()
    code = f"""
import pathlib
from fastapi.testclient import TestClient
from zihand.studio.app import create_app
with TestClient(create_app(pathlib.Path({str(tmp_path / "me.hand")!r}), ["testserver"])) as studio:
    ink = dict(strokes=[[[100, 500, 1], [900, 500, 1]], [[500, 100, 1], [500, 900, 1]]], label="十")
    print([studio.post(path, json=ink).status_code for path in ("/api/samples", "/api/recognize")])
"""
    assert python(code, INSTALL, home) == "[200, 200]\n"
    assert left_in(home) <= {".cache/zihand"}


def test_the_model_hub_is_told_neither_who_asks_nor_with_what(tmp_path):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.headers)
            self.send_error(404)

    code = """
import zihand
from zihand.engines.neural_style import Vgg
try:
    Vgg.from_hub("vgg19")
except zihand.InputError as error:
    print(error)
"""
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        said = python(code, INSTALL, tmp_path, HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}", HF_TOKEN="made-up")
        hub.shutdown()
    assert "could not be had" in said
    assert {(headers["Authorization"], "torch" in headers["User-Agent"]) for headers in asked} == {(None, False)}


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


def test_compiled_code_follows_a_change_in_a_file_that_it_takes_from(install, tmp_path):
    (install / "unit.py").write_text("SIZE = 1")
    (install / "loop.py").write_text(
        "from zihand.numeric import compiled\nfrom zihand.unit import SIZE\n@compiled\ndef size(): return SIZE"
    )
    code = """
from zihand.cli.first_run import compiling_shown
from zihand.loop import size
with compiling_shown(False, lambda message: print(message.code)):
    print(size())
"""
    assert [python(code, install, tmp_path) for _ in range(2)] == ["compiling\n1\n", "1\n"]
    (install / "unit.py").write_text("SIZE = 22")
    assert python(code, install, tmp_path) == "compiling\n22\n"


@pytest.mark.parametrize("data", ["characters/data/reference.npz", "recognition/data/offline.npz"])
def test_exemplars_are_forgotten_when_the_shipped_data_changes(install, tmp_path, data):
    code = """
import numpy, pathlib
from zihand.engines.parts.cache import Glyph, Exemplar, load_exemplars, save_exemplars
print(list(load_exemplars(pathlib.Path("me.hand"))))
save_exemplars(pathlib.Path("me.hand"), {"key": Exemplar(Glyph(".", (), ()), None, 0.0)})
"""
    assert [python(code, install, tmp_path) for _ in range(2)] == ["[]\n", "['key']\n"]
    assert (tmp_path / ".cache/zihand").stat().st_mode & 0o777 == 0o700
    with (install / data).open("ab") as file:
        file.write(b"\0")
    assert python(code, install, tmp_path) == "[]\n"
