"""The studio's guards, and its editor. No socket is opened."""

import time
from unittest.mock import MagicMock

import numpy as np
import pytest
from fastapi.testclient import TestClient

import zihand
from tests.capture.test_pages import photo
from tests.inks import example_sample, printed
from zihand.api.editor import HandEditor
from zihand.formats import hand
from zihand.studio.app import create_app


@pytest.fixture
def client(tmp_path):
    def connect(secret=None):
        return TestClient(create_app(tmp_path / "me.hand", ["localhost:8642"], secret), "http://localhost:8642")

    return connect


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example:8642"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused(client, headers):
    studio = client()
    assert studio.get("/api/state", headers={"Origin": "http://localhost:8642"}).status_code == 200
    assert [
        studio.request(*one, headers=headers).status_code for one in (("GET", "/api/state"), ("POST", "/api/undo"))
    ] == [403] * 2


def test_a_page_is_tallied_and_shown_and_its_picture_is_not_left_beside_the_hand(client, tmp_path_factory, tmp_path):
    studio, page = client(), photo(tmp_path_factory.mktemp("page") / "diary.jpg", "中国银第鱼")
    studio.post("/api/photos", files={"file": ("diary.jpg", page.read_bytes())})
    while (job := studio.get("/api/state").json()["jobs"][0])["state"] in ("waiting", "running"):
        time.sleep(0.1)
    (told,) = job["result"]["pages"]
    assert told["words"]["en"] == "diary.jpg: read 5 characters, took 5, set 0 aside and missed 0"
    assert studio.get(told["picture"]).headers["content-type"] == "image/png"
    assert studio.get("/api/pages/1.png").status_code == 404
    assert not list(tmp_path.glob("*.png"))


def test_with_a_secret_nothing_is_served_without_it(client):
    studio = client("sesame")
    assert {studio.get(path).status_code for path in ("/", "/main.js", "/api/state", "/?key=", "/?key=芝麻")} == {403}
    assert studio.get("/?key=sesame").url.query == b""
    assert studio.get("/api/state").json()["samples"] == []


@pytest.mark.parametrize(
    ("path", "options", "status", "said"),
    [
        ("samples", {"json": {"label": "永", "strokes": []}}, 400, "blank"),
        ("samples", {"json": {"label": "永远", "strokes": [[[0, 0, 1]]]}}, 422, "label"),
        ("font", {"json": {"name": "长" * 40}}, 400, "31 characters"),
        ("glyphs", {"content": b" " * 3 * 2**20}, 413, "2 MB"),
        ("photos", {"content": iter([b"no length"])}, 413, "100 MB"),
    ],
)
def test_bad_requests_are_named(client, path, options, status, said):
    response = client().post(f"/api/{path}", **options)
    assert (response.status_code, said in response.json()["error"]["en"]) == (status, True)


def test_no_request_reaches_a_tracer_that_was_set_up_for_other_programs(client, monkeypatch):
    provider = MagicMock()
    monkeypatch.setattr("opentelemetry.trace.get_tracer_provider", lambda: provider)
    assert client().get("/api/state").status_code == 200
    assert provider.mock_calls == []


def test_undo_takes_back_only_its_own_change(tmp_path):
    editor = HandEditor(tmp_path / "me.hand")
    key = editor.add(example_sample("我")).digest
    editor.relabel(key, "找")
    zihand.collect(example_sample("的"), editor.path)
    editor.undo()
    assert sorted(entry.char for entry in hand.load(editor.path)) == ["我", "的"]
    with pytest.raises(zihand.InputError, match="no longer there"):
        editor.remove("gone")


def test_a_chosen_version_reaches_pages_until_it_is_written(tmp_path):
    editor = HandEditor(tmp_path / "me.hand")
    editor.add(example_sample("我"))
    wanted = editor.versions("永")[-1]
    with pytest.raises(zihand.InputError, match="choose again"):
        editor.choose("永", 0, "an old stamp")
    editor.choose("永", len(editor.versions("永")) - 1, editor.current()[0])
    editor.add(example_sample("的"))
    assert np.allclose(
        np.concatenate(HandEditor(editor.path).glyphs("永")["永"].strokes), np.concatenate(wanted.strokes)
    )
    assert [sample.label for sample in zihand.read_samples(editor.path)] == ["我", "的"]
    editor.add(zihand.Sample.from_strokes("永", printed("永")))
    assert not hand.read(editor.path).choices
