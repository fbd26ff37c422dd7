"""Every message has a code, and is worded in English and Chinese from one catalogue."""

import ast
import copy
import json
import os
import re
from io import BytesIO
from pathlib import Path
from string import Formatter
from zipfile import ZipFile

import pytest

import zihand
from tests.inks import RELEASED
from zihand.formats import hand
from zihand.messages import SETTINGS, Message, catalogue, users_language

PACKAGE = Path(zihand.__file__).parent
UNWORDED = "quoted", "page.language", "nothing-usable-because.studio"
TREES = [ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")]
NODES = [node for tree in TREES for node in ast.walk(tree)]


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def test_every_message_has_its_chinese_with_the_same_values():
    for code, (english, plural, chinese) in catalogue().items():
        assert re.search("[一-鿿，。：→]", chinese) or code in UNWORDED, code
        assert fields(chinese) == fields(english) | fields(plural), code
        assert code.removesuffix(".studio") in catalogue()


def test_every_code_in_the_source_is_worded_and_given_its_values():
    calls = [node for node in NODES if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Message"]
    assert len(calls) > 250
    for call in calls:
        first, given = call.args[0], {keyword.arg for keyword in call.keywords}
        for code in [first.body, first.orelse] if isinstance(first, ast.IfExp) else [first]:
            if isinstance(code, ast.Constant):
                assert None in given or fields(catalogue()[code.value].chinese) <= given, code.value


def test_the_catalogue_has_nothing_unused_and_all_that_the_page_names():
    named = {node.value for node in NODES if isinstance(node, ast.Constant)}
    page = "".join(path.read_text("utf-8") for path in (PACKAGE / "studio/static").rglob("*.js"))
    named |= {f"page.{word}" for word in re.findall(r'"([a-z.]+)"', page)}
    built = "basis-", "state-", "proof-"  # from a sample's fields, and in a template
    built += tuple(f"page.{start}" for start in re.findall(r"\bt\(`([a-z.]+)\$", page))
    assert not {
        code for code in catalogue() if code.removesuffix(".studio") not in named and not code.startswith(built)
    }
    assert {f"page.{key}" for key in re.findall(r'\bt\("([^"]+)"', page)} <= set(catalogue())


def test_a_message_is_its_english_and_can_be_worded_otherwise():
    message = Message("about", source="{a}.png", cause=Message("stays-removed", chars="永"))
    assert message.startswith("{a}.png: 永 stays out") and message.endswith("--restore")
    assert message.worded("zh").startswith("{a}.png：“永”是你删除过的")
    assert "--restore" not in message.worded("en", "studio")
    assert copy.deepcopy(zihand.InputError(message)).message.values["cause"].code == "stays-removed"
    assert [Message("count-pages", count=count) for count in (1, 1200)] == ["1 page", "1,200 pages"]


@pytest.mark.parametrize(
    ("settings", "system", "language"),
    [
        ({"LANG": "zh_TW.UTF-8"}, None, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, None, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "zh_CN:en"}, None, "zh"),
        ({}, "Chinese (Simplified)_China", "zh"),
        ({}, None, "en"),
    ],
)
def test_the_language_is_the_users(monkeypatch, settings, system, language):
    for name in SETTINGS:
        monkeypatch.setenv(name, settings.get(name, ""))
    monkeypatch.setattr("locale.getlocale", lambda: (system, None))
    assert users_language() == language


def test_the_command_line_speaks_chinese(run, tmp_path):
    (tmp_path / "a.png").write_text("no picture")
    result = run("collect", "a.png", "-o", "me.hand", cwd=tmp_path, env=os.environ | {"LANGUAGE": "zh_CN"})
    assert result.stderr == "错误：没有可用的字样：a.png：不是图片\n"


def test_a_hand_stores_its_doubts_as_codes():
    old = hand.load(RELEASED / "version-1-every-kind.hand")
    data = hand.encode(old)
    stored = [record["doubt"] for record in json.loads(ZipFile(BytesIO(data)).read("hand.json"))["samples"]]
    assert [*filter(None, stored)] == [{"code": "also-labelled", "char": "铁"}, {"code": "looks-like", "rival": "雪"}]
    assert [entry.doubt for entry in hand.decode(data).entries] == [entry.doubt for entry in old]
