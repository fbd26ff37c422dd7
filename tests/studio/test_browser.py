"""The studio in a real Chromium, as a user meets it. Set ZIHAND_SHOTS to a folder to keep pictures of every step."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import ots
import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import expect, sync_playwright

import zihand
from tests.inks import PHOTOS, SHARED, printed
from zihand.characters.charsets import Charset, characters
from zihand.formats import hand

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
expect.set_options(timeout=120_000)  # a first run compiles


@contextmanager
def studio(page, path):
    """The page must have no error while the server runs. Once that is killed, it rightly has."""
    command = [sys.executable, "-m", "zihand", "studio", path, "--port", "0", "--no-browser"]
    environment = os.environ | {"TMPDIR": str(path.parent)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment) as server:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
            page.evaluate("0")  # a round trip, which brings in any error still on its way
            assert errors == []
        finally:
            server.kill()


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page, troubles = browser.new_context(viewport={"width": 1280, "height": 800}, locale="en").new_page(), []
        page.on("request", lambda request: "://127.0.0.1:" in request.url or troubles.append(request.url))
        yield page
        browser.close()
    assert troubles == []


def look(page, name):
    for width in (390, 820, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("ZIHAND_SHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=width < 1000 and name != "check")


def draw(page, canvas, char, lean=0.15):
    box = page.locator(canvas).bounding_box()
    for stroke in printed(char, lean):
        first, *rest = (stroke * box["width"] + (box["x"], box["y"])).tolist()
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point)
        page.mouse.up()


def test_from_photos_to_a_downloaded_font(page, tmp_path):
    with studio(page, tmp_path / "me.hand") as url:
        page.goto(url)
        with page.expect_download() as sheet:
            page.get_by_role("button", name="Get the sheet").click()
        assert Path(sheet.value.path()).read_bytes().startswith(b"%PDF")
        look(page, "sheet")

        page.get_by_role("link", name="I have written it").click()
        bad = {"name": "<img src=x>.jpg", "mimeType": "image/jpeg", "buffer": b"no picture"}
        page.locator("#files").set_input_files(bad)
        expect(page.locator("#photo-jobs .failed")).to_contain_text("<img src=x>.jpg")
        page.locator("#files").set_input_files(sorted(PHOTOS.glob("*.jpg")))
        expect(page.locator("#photo-jobs .done")).to_have_count(3)
        expect(page.locator("#preview button")).to_have_count(20)
        look(page, "photos")

        page.locator("#photos").get_by_role("link", name="Check the samples").click()
        doubtful = page.locator("#doubtful li").filter(has_text="more like 時")
        expect(doubtful).to_have_count(1)
        look(page, "check")
        doubtful.get_by_label("Label").fill("時")
        page.keyboard.press("Enter")
        expect(doubtful).to_have_count(0)
        page.locator("#accepted .remove").first.click()
        expect(page.get_by_alt_text("品")).to_have_count(0)
        page.locator("#undo").click()
        expect(page.get_by_alt_text("品")).to_have_count(1)

        page.locator("#check").get_by_role("link", name="Make the font").click()
        page.get_by_label("Its name").fill("我的字")
        page.locator("#make").click()
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("#font-jobs")).to_contain_text("Cancelled")
        page.locator("#make").click()
        expect(page.locator("#font-jobs progress")).to_be_visible()
        page.reload()
        expect(page.locator("#typing")).to_be_visible(timeout=600_000)  # a whole font, on a machine that may be busy
        assert page.evaluate("[...document.fonts].map(face => face.status)") == ["loaded"]
        page.get_by_role("button", name="Write it as a PDF").click()
        expect(page.locator("#letter-jobs")).to_contain_text("Pages: 1")
        look(page, "font")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the font").click()
        assert download.value.suggested_filename == "我的字.ttf"
        download.value.save_as(font := tmp_path / "me.ttf")
    assert ots.sanitize(str(font), capture_output=True).returncode == 0
    assert set(map(ord, characters(Charset.GB2312) + "時")) <= set(TTFont(font).getBestCmap())
    if SHARED.exists():
        subprocess.run([sys.executable, SHARED / "judge/check_font.py", font], check=True)


def test_from_drawn_strokes_to_a_changed_preview_that_outlives_the_server(page, tmp_path):
    def outline(char):
        return page.locator(f"#preview [aria-label={char}] path").first

    with studio(page, tmp_path / "me.hand") as url:
        page.goto(url + "#write")
        second = page.context.new_page()
        second.goto(url + "#check")
        page.bring_to_front()
        written, before = "", "none"
        for _ in range(4):
            expect(page.locator("#prompt")).not_to_have_value(re.compile(f"^[{written} ]?$"))
            written += page.locator("#prompt").input_value()
            draw(page, "#pad", written[-1])
            draw(page, "#pad", "一")
            page.locator("#unstroke").click()
            page.locator("#save").click()
            expect(outline("晓")).not_to_have_attribute("d", before)
            before = outline("晓").get_attribute("d")
        assert written[:2] == zihand.characters_to_write(2)
        expect(second.locator("#accepted li")).to_have_count(4)

        page.locator("#preview [aria-label=晓]").click()
        expect(page.locator("#choices button").nth(3)).to_be_visible()
        look(page, "versions")
        page.locator("#choices button").last.click()
        expect(outline("晓")).not_to_have_attribute("d", before)
        chosen, other = (outline(char).get_attribute("d") for char in "晓春")
        page.locator("#prompt").fill("日")
        draw(page, "#pad", "日")
        page.get_by_role("button", name="中文").click()
        look(page, "write")
        page.get_by_role("button", name="保存").click()
        expect(outline("春")).not_to_have_attribute("d", other)
        assert outline("晓").get_attribute("d") == chosen

        page.locator("#prompt").fill("日")
        draw(page, "#pad", "日", lean=-0.1)
        page.locator("#save").click()
        expect(second.locator("#accepted .replaced")).to_have_count(1)
        look(second, "replaced")
        earlier = second.locator("#accepted .replaced img").get_attribute("src")
        second.locator("#accepted .replaced .keep").click()
        expect(second.locator("#accepted .replaced img")).not_to_have_attribute("src", earlier)

        page.goto(url + "#recognize")
        draw(page, "#reader", "永")
        expect(page.locator("#candidates span")).to_have_count(10)
        expect(page.locator("#candidates span").first).to_have_text("永")
        look(page, "recognize")
    entries = hand.load(tmp_path / "me.hand")
    assert sorted(one.char for one in entries) == sorted(written + "日日")
    assert [one.char for one in hand.read(tmp_path / "me.hand").chosen] == ["晓"]
    assert all(len(one.sample.ink) == len(printed(one.char)) for one in entries)


def test_a_stylus_gives_pressure_and_a_palm_gives_nothing(page, tmp_path):
    with studio(page, tmp_path / "me.hand") as url:
        page.goto(url + "#write")
        page.locator("#prompt").fill("一")
        box, device = page.locator("#pad").bounding_box(), page.context.new_cdp_session(page)
        x, y = box["x"] + 40, box["y"] + 150
        device.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x + 200, "y": y + 150}]})
        for step, kind in enumerate(["mousePressed", *["mouseMoved"] * 8, "mouseReleased"]):
            pen = {"pointerType": "pen", "button": "left", "buttons": 1, "force": 0.1 + step / 10}
            device.send("Input.dispatchMouseEvent", {"type": kind, "x": x + 25 * step, "y": y, **pen})
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.locator("#save").click()
        expect(page.locator("#count")).to_have_text("1 written")
    ((pressures,),) = (entry.sample.pressures for entry in hand.load(tmp_path / "me.hand"))
    assert np.ptp(pressures) > 0.6
