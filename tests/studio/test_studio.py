"""The studio's guards, its requests and its editor, without a browser."""

import gc
import mimetypes
import re
import subprocess
import sys
import threading
import time
from io import BytesIO
from unittest.mock import MagicMock
from urllib.request import urlopen

import numpy as np
import pypdfium2
import pytest
from fastapi import UploadFile
from fastapi.testclient import TestClient
from PIL import Image

import zihand
from tests.inks import example_sample, printed
from tests.studio.conftest import LINE, WRITTEN
from zihand.api.editor import HandEditor
from zihand.api.line_correction import correct_line
from zihand.api.marked_pages import Mark, _lines
from zihand.formats import hand, images
from zihand.formats.entries import Entry, Hand
from zihand.messages import Message
from zihand.studio.app import ROUTERS, create_app
from zihand.studio.jobs import Jobs
from zihand.studio.uploads import name_of

ROUTES = [
    (method, "/api" + re.sub(r"\{\w+\}", "1", route.path))
    for router in ROUTERS
    for route in router.routes
    for method in route.methods
]


@pytest.fixture
def client(me):
    def connect(secret=None):
        return TestClient(create_app(me, ["localhost:8642"], secret), "http://localhost:8642")

    return connect


def finished(studio, subject):
    while (state := studio.get("/api/state").json())["jobs"][subject]["state"] in ("waiting", "running"):
        time.sleep(0.1)
    return state


def test_the_command_serves_the_page_and_leaves_nothing_behind(tmp_path):
    command = [sys.executable, "-m", "zihand", "studio", tmp_path / "me.hand", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert b"main.js" in urlopen(re.search(r"http://\S+", server.stdout.readline())[0]).read()
        finally:
            server.kill()
    assert not list(tmp_path.iterdir())


def test_every_route_refuses_other_sites_and_those_without_the_secret(client):
    def answers(headers=None):
        return {studio.request(*one, headers=headers).status_code for one in [*ROUTES, ("GET", "/main.js")]}

    studio = client("sesame")
    assert len(ROUTES) > 25
    assert answers() | {studio.get(path).status_code for path in ("/", "/?key=", "/?key=芝麻")} == {403}
    assert studio.get("/?key=sesame").url.query == b""
    assert studio.get("/api/state", headers={"Origin": "http://localhost:8642"}).status_code == 200
    for headers in (
        {"Host": "other.example:8642"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert answers(headers) == {403}


def test_scripts_have_their_type_whatever_the_system_says(client):
    mimetypes.add_type("text/plain", ".js")
    assert client().get("/main.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize(
    ("path", "options", "status", "said"),
    [
        ("samples", {"json": {"label": "永", "strokes": []}}, 400, "blank"),
        ("samples", {"json": {"label": "永远", "strokes": [[[0, 0, 1]]]}}, 422, "“Label” is too long"),
        ("glyphs", {"json": {"text": "永", "weight": 9}}, 422, "at most 2"),
        ("glyphs", {"content": b" " * 3 * 2**20}, 413, "2 MB"),
        ("photos/7/take-back", {}, 400, "no longer there"),
        ("uploads/photos", {"content": iter([b"no length"])}, 413, "100 MB"),
        ("uploads/recognize", {"files": {"file": ("a.png", b"no")}}, 400, "a.png: it is not an image. Choose"),
        ("uploads/letter/document", {"files": {"file": ("a.exe", b"MZ")}}, 400, "a.exe is not a text"),
        ("uploads/letter/background", {"files": {"file": ("a.png", b"no")}}, 400, "a.png: it is not an image"),
    ],
)
def test_bad_requests_are_named(client, path, options, status, said):
    response = client().post(f"/api/{path}", **options)
    assert response.status_code == status
    assert said in response.json()["error"]["en"] and "/" not in response.json()["error"]["zh"]


def test_no_request_reaches_a_tracer_that_was_set_up_for_other_programs(client, monkeypatch):
    provider = MagicMock()
    monkeypatch.setattr("opentelemetry.trace.get_tracer_provider", lambda: provider)
    assert client().get("/api/state").status_code == 200
    assert provider.mock_calls == []


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("。.png", "。.png"),
        ("?.png", "U+003F.png"),
        ("..png", "U+002E.png"),
        ("%22 (2).png", "U+0022.png"),
        ("..\\../a:b.jpg", "a_b.jpg"),
        ("con.png", "_con.png"),
        ("../", "_"),
    ],
)
def test_an_upload_keeps_the_label_in_its_name_and_stays_in_its_folder(sent, kept):
    assert name_of(UploadFile(BytesIO(), filename=sent)) == kept


def test_a_damaged_setting_costs_only_itself(client, me):
    client().patch("/api/settings", json={"name": "我的字", "weight": 1.5})
    stored = me.with_name(".me.hand.studio") / "settings.json"
    stored.write_text(stored.read_text().replace("1.5", '"heavy"'))
    settings = client().get("/api/state").json()["settings"]
    assert (settings["name"], settings["weight"]) == ("我的字", 1)


def test_asking_again_for_a_job_that_is_under_way_starts_no_other():
    jobs, go, runs = Jobs(), threading.Event(), []
    first, second = (jobs.start("font", lambda _: runs.append(go.wait())) for _ in range(2))
    waiting = jobs.start("letter", runs.append)
    jobs.cancel("letter")
    go.set()
    while first.is_busy:
        time.sleep(0.01)
    jobs.close()
    assert (first is second, runs, waiting.state) == (True, [True], "cancelled")


def test_a_letter_is_made_from_its_attached_files_and_is_fresh_again_after_an_undo(client):
    studio = client()
    studio.patch("/api/settings", json={"output": "gcode", "paper": "custom", "custom_paper": "100 x 80"})
    studio.post("/api/uploads/letter/document", files={"file": ("card.md", "# 请\n{{名}}한".encode())})
    studio.post("/api/uploads/letter/fields", files={"file": ("list.csv", "名\n林\n王\n李\n".encode())})
    preview = studio.post("/api/letter/preview").json()
    assert (len(preview["pictures"]), preview["is_cut"], preview["missing"]) == (2, True, "한")
    studio.post("/api/letter")
    state = finished(studio, "letter")
    assert (state["made"]["letter"]["pages"], state["made"]["letter"]["name"]) == (3, "letter.zip")
    changes = []
    for request in (("DELETE", f"samples/{state['samples'][0]['key']}"), ("POST", "undo"), ("DELETE", "letter/fields")):
        studio.request(request[0], f"/api/{request[1]}")
        changes.append(studio.get("/api/state").json()["made"]["letter"]["changed"])
    assert changes == [["samples"], [], ["settings"]]


def test_taking_back_a_second_photo_of_a_page_restores_the_first(client, diary, me):
    studio, inks = client(), []
    Image.open(diary).save(copy := BytesIO(), "JPEG", quality=93)
    for number, data in enumerate((diary.read_bytes(), copy.getvalue()), 1):
        studio.post("/api/uploads/photos", files={"file": ("diary.jpg", data)})
        finished(studio, f"photo-{number}")
        inks.append(set(hand.read(me).inks))
    assert inks[0] != inks[1] and len(inks[1]) == len(WRITTEN + LINE)
    studio.post("/api/photos/2/take-back")
    assert set(hand.read(me).inks) == inks[0]
    for number in (1, 2):
        studio.delete(f"/api/photos/{number}")
    assert set(hand.read(me).inks) == inks[0] and not list(me.parent.rglob("*.jpg"))


@pytest.mark.parametrize(
    ("text", "used", "result"),
    [
        ("我的，国是", "国我的", ("的", "", "")),  # 的 was only unsure, but 是 is badly cut
        ("找的，国时", "国找的", ("找的", "", "时")),
        ("的我，国是", "国我的", ("的我", "", "")),
        ("我的，□是", "我的", ("的", "国", "")),
        ("我的，口玉是", "我的", ("的", "国", "口玉")),
        ("我的 朋友，国是", "国我的", ("的", "", "朋友")),
    ],
)
def test_a_lines_correction_reaches_only_clean_cuts(text, used, result):
    doubts = {"的": Message("unsure"), "是": Message("edges-unclear")}
    entries = [Entry(example_sample(char), doubts.get(char)) for char in "我的国是"]
    held, line = Hand({one.digest: one for one in entries}), [(one.digest, "") for one in entries]
    assert correct_line(held, [*line[:2], ("", "，"), *line[2:]], text)[1:] == result
    assert "".join(sorted(one.char for one in held.entries if one.is_sound)) == used


def test_marks_fall_into_rows_and_into_columns():
    rows = [(50 * x, 60 * y + 3 * x) for y, count in enumerate((4, 1, 3)) for x in range(count)]
    for places in (rows, [(500 - y, x) for x, y in rows]):
        assert list(map(len, _lines([Mark("", "", *place, 40, 40) for place in places]))) == [4, 1, 3]


def test_pdfium_is_only_ever_called_under_its_lock(monkeypatch):
    def watched(name, call):
        return lambda *given: (calls.append((name, images._pdfium._is_owned())), call(*given))[1]

    Image.new("L", (40, 40)).save(file := BytesIO(), "PDF", save_all=True, append_images=[Image.new("L", (9, 9))])
    gc.collect()
    calls = []
    for name in ("FPDF_GetPageCount", "FPDF_ClosePage", "FPDF_CloseDocument", "FPDFBitmap_Destroy"):
        monkeypatch.setattr(pypdfium2.raw, name, watched(name, getattr(pypdfium2.raw, name)))
    assert len(list(images.read_pages(file.getvalue()))) == 2 and not images.is_report(file.getvalue())
    next(images.read_pages(file.getvalue()))
    gc.collect()
    assert calls.count(("FPDF_CloseDocument", True)) == 3 and all(is_locked for _, is_locked in calls)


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
