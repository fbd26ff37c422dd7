"""Every command that writes: killed, on a full disk, in a read-only folder, and beside a second of itself."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import zihand
from tests.inks import EXAMPLE, example_sample, write_database
from zihand.formats.signature import signed

COMMANDS = {
    "sheet --chars 永和 -o a.pdf": ["a.pdf"],
    "collect images -o me.hand": ["me.hand"],
    "export me.hand out": [],
    "font me.hand -o a.ttf": ["a.ttf", "a-preview.png", "a-proof.html"],
    "write me.hand --text 永\f和 -o a.png": ["a.png", "a-2.png"],
    "train recognizer traces -o a.model": ["a.model"],
    "compare a=traces -o .": ["index.html", "report.json"],
    "train cyclegan images --recipe small --steps 2 --resume -o run": [],
    "train googlenet traces --width 0.125 --epochs 1 -o a.onnx": ["a.onnx"],
}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder, chars = tmp_path_factory.mktemp("inputs"), zihand.characters_to_write(8)
    zihand.collect(map(example_sample, chars[:4]), folder / "me.hand")
    write_database(folder / "traces", chars, range(5))
    (folder / "images").mkdir()
    for char in chars[4:]:
        shutil.copy(EXAMPLE / f"{char}.png", folder / "images")
    return folder


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.mark.skipif(sys.platform != "linux", reason="forks a process that has loaded the numeric libraries")
@pytest.mark.parametrize("command", COMMANDS)
def test_no_mishap_harms_an_earlier_file_or_leaves_half_a_new_one(inputs, tmp_path, command):
    for name in COMMANDS[command]:
        if not (path := shutil.copytree(inputs, tmp_path / "before", dirs_exist_ok=True) / name).exists():
            path.write_bytes(signed(b"earlier"))
    before = contents(shutil.copytree(inputs, tmp_path / "before", dirs_exist_ok=True))
    settings = os.environ | {"OMP_NUM_THREADS": "1", "SOURCE_DATE_EPOCH": "1800000000"}
    script = [sys.executable, Path(__file__).parents[1] / "mishaps.py", *command.split(" ")]
    subprocess.run(script, cwd=tmp_path, env=settings, check=True, timeout=240)
    after = contents(tmp_path / "after")
    assert after != before

    def ending(name):
        return int((tmp_path / f"{name}.status").read_text()), (tmp_path / f"{name}.errors").read_text("utf-8")

    killed = [path for path in tmp_path.glob("killed *") if path.is_dir()]
    assert len(killed) >= 2
    for folder in killed:
        left = contents(folder)
        assert ending(folder.name)[0] == -9
        assert before.keys() <= left.keys()
        assert all(data in (before.get(name), after.get(name)) for name, data in left.items())
    for name in ("full", "read-only"):
        status, errors = ending(name)
        assert status == 1 and errors.startswith("error: cannot write") and errors.count("\n") == 1, errors
        assert contents(tmp_path / name) == before and not list((tmp_path / name).rglob("*.tmp"))
    assert contents(tmp_path / "first") == after
    assert all(status == 0 or "another program" in errors for status, errors in map(ending, ("first", "second")))


@pytest.mark.parametrize("train", [zihand.train_recognizer, zihand.train_googlenet])
def test_a_model_is_not_written_over_samples(inputs, train):
    for path in (inputs / "me.hand", inputs / "traces/0-c.pot"):
        with pytest.raises(zihand.OutputError, match="name of a file of samples"):
            train(inputs / "traces", path)


def test_a_name_that_the_system_refuses_is_an_output_error(tmp_path):
    with pytest.raises(zihand.OutputError, match="cannot write"):
        zihand.make_sheet(tmp_path / f"{'长' * 300}.pdf")
