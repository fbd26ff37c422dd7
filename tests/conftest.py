import subprocess
import sys

import pytest
from inks import PHOTOS, example_sample

import zihand
from zihand.engines.parts import PartsEngine


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def run():
    def run_zihand(*arguments, **options):
        command = [sys.executable, "-m", "zihand", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)

    return run_zihand


@pytest.fixture(scope="session")
def example_font(run, tmp_path_factory):
    """The README's command: its result and the font's path."""
    path = tmp_path_factory.mktemp("example") / "me.ttf"
    result = run("font", PHOTOS, "-o", path, "--name", "我的字")
    assert result.returncode == 0, result.stderr
    return result, path


@pytest.fixture(scope="session")
def lessons():
    return [PartsEngine().study(example_sample(char)) for char in zihand.characters_to_write(60)]


@pytest.fixture
def taught(lessons):
    def engine_with(chosen=lessons, seed=0):
        engine = PartsEngine(seed)
        for lesson in chosen:
            engine.learn(lesson)
        return engine

    return engine_with
