import re
import subprocess
import sys

import pytest

import zihand
from tests.inks import PHOTOS, example_sample
from zihand.engines.parts import PartsEngine
from zihand.engines.parts.analysis import analyse

COMPILING = re.compile("^(Compiling code|正在为这台电脑编译).*\n", re.MULTILINE)
FEW_HANZI = "import zihand.api.fonts as f, zihand.cli as c; f.characters = lambda _: {!r}; c.app()"


@pytest.fixture(scope="session", autouse=True)
def private_cache_and_english(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("LANGUAGE", "en")
        yield


@pytest.fixture(scope="session")
def run():
    def run_zihand(*arguments, hanzi=None, **options):
        """`hanzi` stand in for a font's character set, which takes long to draw."""
        start = ["-c", FEW_HANZI.format(hanzi)] if hanzi else ["-m", "zihand"]
        command = [sys.executable, *start, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
        result.stderr = COMPILING.sub("", result.stderr)  # which test is the first to need a kernel is chance
        return result

    return run_zihand


@pytest.fixture(scope="session")
def example_font(run, tmp_path_factory):
    """The README's command: its result and the font's path."""
    path = tmp_path_factory.mktemp("example") / "me.ttf"
    result = run("font", PHOTOS, "-o", path, "--name", "我的字")
    assert result.returncode == 0, result.stderr
    return result, path


@pytest.fixture(scope="session")
def exemplars():
    return [analyse(example_sample(char)) for char in zihand.characters_to_write(60)]


@pytest.fixture
def taught(exemplars):
    def engine_with(chosen=exemplars, **options):
        engine = PartsEngine(**options)
        for exemplar in chosen:
            engine.learn(exemplar)
        return engine

    return engine_with
