"""The studio in a real Chromium, as a user meets it. Set ZIHAND_SHOTS to a folder to keep pictures of every screen."""

import re
from itertools import product
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import ots
from axe_playwright_python.sync_playwright import Axe
from fontTools.ttLib import TTFont
from PIL import Image
from playwright.sync_api import expect

import zihand
from tests.inks import PHOTOS, drawn, example_image, printed
from tests.studio.conftest import LINE, SHOTS, WRITTEN
from zihand.formats import hand
from zihand.formats.images import png

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 664}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def go(page, screen):
    page.goto(f"#{screen}")
    expect(page.locator(f"main.{screen}")).to_be_visible()


def draw(page, char):
    box = page.locator("canvas").bounding_box()
    for stroke in printed(char, 0.15):
        first, *rest = (stroke * box["width"] + (box["x"], box["y"])).tolist()
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest[-1:] if char in "一二三十土工王" else rest:
            page.mouse.move(*point)
        page.mouse.up()


def write(page, char, as_char=None):
    page.locator("#prompt").fill(as_char or char)
    draw(page, char)
    page.locator("#save").click()


def give(page, name, data):
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "image/png", "buffer": data})


def outline(page, char):
    return page.locator(f"#preview [aria-label={char}] path").first


def downloaded(page, locator):
    with page.expect_download() as download:
        locator.click()
    return download.value.suggested_filename, Path(download.value.path())


def as_png(pixels):
    return png(Image.fromarray(pixels))


def test_every_screen_fits_in_both_languages_and_passes_axe(page, server, diary):
    def look(name):
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        for language, size in product(("zh", "en"), (DESKTOP, PHONE) if SHOTS else (PHONE,)):
            page.evaluate("language => import('./server.js').then((server) => server.set({language}))", language)
            page.set_viewport_size(size)
            assert page.evaluate("scrollTo(0, 0), document.documentElement.scrollWidth") <= size["width"], name
            if SHOTS:
                is_whole = not page.locator("dialog[open]").count() and name != "write"
                page.screenshot(path=Path(SHOTS, f"{name}-{language}-{size['width']}.png"), full_page=is_whole)
        found = page.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
        assert [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")] == []

    page.add_init_script(Axe().axe_script)
    go(page, "sheet")
    assert downloaded(page, button(page, "Get the sheet"))[1].read_bytes().startswith(b"%PDF")
    look("sheet")

    go(page, "photos")
    give(page, "diary.jpg", diary.read_bytes())
    expect(page.locator(".legend")).to_contain_text("5 taken")
    look("photos")
    button(page, f"Line 1: {LINE}").press("Enter")
    look("line")
    page.keyboard.press("End")
    page.keyboard.press("Backspace")
    page.keyboard.insert_text("角")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("Now in use: 角.")
    assert "角" in server.labels() and "鱼" not in server.labels()

    go(page, "write")
    write(page, "十", "永")
    expect(page.locator("#outcome")).to_contain_text("永 is not used")
    draw(page, "王")
    look("write")
    go(page, "check")
    look("check")

    go(page, "proof")
    page.locator("#make").press("Enter")
    expect(page.locator("#uncertain .glyph").first).to_be_visible()
    look("proof")
    least = page.locator("#uncertain b").first.inner_text()
    page.locator("#uncertain button").first.press("Enter")
    look("versions")
    page.locator("#choices button").last.press("Enter")
    expect(page.locator("#uncertain button").first).to_contain_text("settled")
    assert server.labels("chosen") == [least]
    remove = page.locator("#parts").get_by_role("button", name="Remove my").first
    source = remove.inner_text()[-1]
    remove.click()
    expect(page.locator("#parts")).to_contain_text(f"{source} was removed")
    assert source not in server.labels()

    go(page, "font")
    page.locator("#make").click()
    page.get_by_label("Type in your font").fill("见字如面，晓")
    expect(page.locator(".lacking")).to_be_visible()
    look("font")

    go(page, "letter")
    page.get_by_label("The text", exact=True).fill("见字如面。\n一切都好。")
    page.get_by_label("Lines").select_option("xinzhi")
    page.get_by_label("Paper", exact=False).first.select_option("a5")
    page.locator("#make").click()
    expect(page.locator("#download")).to_be_visible()
    for summary in page.locator("summary").all():
        summary.press("Enter")
    look("letter")

    go(page, "recognize")
    draw(page, "車")
    expect(page.locator("#candidates span").first).to_have_text("車")
    look("recognize")


def test_a_photo_has_its_own_text_and_can_be_undone_or_taken_back(page, server, diary):
    go(page, "check")
    page.get_by_label("The text to preview").clear()
    page.locator("#accepted .remove").first.click()
    expect(page.locator("#accepted li")).to_have_count(len(WRITTEN) - 1)
    before = server.labels()
    go(page, "photos")
    page.locator("summary").click()
    page.get_by_label("The text of the next photo").fill(LINE)
    give(page, "diary.jpg", diary.read_bytes())
    expect(page.locator(".mark.taken")).to_have_count(5)
    button(page, "Undo adding diary.jpg").click()
    expect(page.locator("#album")).to_contain_text("None of its characters")
    assert server.labels() == before

    give(
        page, "。.png", as_png(drawn([0.5 + 0.1 * np.array([(np.cos(a), np.sin(a)) for a in np.arange(0, 6.6, 0.3)])]))
    )
    expect(page.locator("#album").get_by_alt_text("。")).to_be_visible()
    assert [one["reading"]["transcript"] for one in page.request.get("api/photos").json()] == ["", LINE]

    page.locator("input[type=file]").set_input_files(min(PHOTOS.glob("*.jpg")))
    expect(page.locator(".marked .mark")).to_have_count(100)
    page.goto("about:blank")
    server.stop()
    server.start()
    go(page, "photos")
    button(page, "Take this photo back").click()
    expect(page.locator("#album > li").first).to_contain_text("None of its characters")
    assert server.labels() == sorted([*before, "。"])


def test_mistakes_are_explained_in_chinese(page):
    go(page, "sheet")
    button(page, "中文").click()
    for count, said in (("0", "“字数”请不要小于 1。"), ("2.5", "“字数”请填一个整数。")):
        page.get_by_label("字数").fill(count)
        button(page, "下载书写纸").click()
        expect(page.locator("#notice span")).to_have_text(said)
    go(page, "font")
    page.get_by_label("字体名称").fill("长" * 40)
    page.locator("#make").click()
    expect(page.locator("#notice")).to_contain_text("请缩短到 31 个字以内")
    go(page, "photos")
    for name, data in (("<img src=x>.jpg", b"no picture"), ("a.exe", b"MZ"), ("b.pdf", b"%PDF-1"), ("c.png", b"")):
        give(page, name, data)
        expect(page.locator("#album > li").first).to_contain_text(
            re.compile(f"{name[-5:].replace('>', '_')}.*请", re.S)
        )
    for text in page.locator("#album .error").all_inner_texts():
        assert not re.search(r"[a-z]+ [a-z]+|/", text.partition("：")[2])
    go(page, "letter")
    page.get_by_label("信的内容").fill("永")
    page.get_by_text("页边距、间距和背景").click()
    page.get_by_label("首行缩进").fill("99")
    expect(page.locator("aside .error")).to_contain_text("“首行缩进（字）”请填 0 到 20")


def test_on_a_phone_writing_goes_on_while_a_character_is_saved(page, server):
    page.set_viewport_size(PHONE)
    go(page, "write")
    before, held = outline(page, "晓").get_attribute("d"), []
    page.route("**/api/samples", lambda route: held.append(route), times=1)
    write(page, "十", "永")
    draw(page, "三")
    button(page, "Clear").click()
    page.locator("#prompt").fill("王")
    draw(page, "王")
    held[0].continue_()
    expect(page.locator("#outcome")).to_contain_text("永 is not used")
    for wanted in ("#save", "#preview", "canvas", "#outcome"):
        expect(page.locator(wanted)).to_be_in_viewport(ratio=0.99)
    page.reload()
    page.locator("#save").click()
    expect(outline(page, "晓")).not_to_have_attribute("d", before)
    assert [len(one.sample.ink) for one in hand.load(server.path) if one.char == "王"] == [4]

    offered = set()
    for _ in range(33):
        expect(page.locator("#prompt")).not_to_have_value("")
        offered.add(page.locator("#prompt").input_value())
        page.locator("#skip").dispatch_event("click")
    assert len(offered) == 33


def test_the_preview_follows_sliders_and_choices_and_says_why_not(page, server):
    go(page, "font")
    for slider in ("Light ↔ bold", "Cursive ↔ tidy"):
        before = outline(page, "啼").get_attribute("d")
        page.get_by_label(slider).press("End")
        expect(outline(page, "啼")).not_to_have_attribute("d", before)
    page.get_by_label("Light ↔ bold").fill("1")
    page.get_by_label("Cursive ↔ tidy").press("Home")

    button(page, "晓").click()
    expect(button(page, "In use")).to_have_attribute("aria-pressed", "true")
    wanted = page.locator("#choices path").last.get_attribute("d")
    page.locator("#choices button").last.click()
    expect(outline(page, "晓")).to_have_attribute("d", wanted)
    button(page, "晓").click()
    expect(button(page, "In use").locator("path")).to_have_attribute("d", wanted)
    expect(page.locator(f"#choices path[d='{wanted}']")).to_have_count(1)
    button(page, "Write it myself").click()
    expect(page.locator("#prompt")).to_have_value("晓")
    write(page, "王", "晓")
    expect(page.locator("#outcome")).to_contain_text("Your chosen version of 晓 stays, as it looks more like 王")
    button(page, "It is right").click()
    expect(outline(page, "晓")).not_to_have_attribute("d", wanted)
    assert server.labels("chosen") == []

    page.get_by_label("The text to preview").fill("永한")
    expect(page.locator("aside .lacking")).to_contain_text("한")


def test_a_font_and_a_letter_outlive_the_server_and_are_marked_when_outdated(page, server):
    go(page, "font")
    page.get_by_label("Its name").fill("我的字")
    page.locator("#make").dblclick()
    page.get_by_label("Type in your font").fill("见晓")
    expect(page.locator("#made .lacking")).to_contain_text("The font lacks 晓.")
    assert server.session.jobs.latest["font"].id == 1
    button(page, "Add and make it again").click()
    expect(page.locator("#made .lacking")).to_have_count(0)
    go(page, "letter")
    page.get_by_label("The text", exact=True).fill("见字\f如面")
    page.get_by_label("Save it as").select_option("svg")
    expect(page.locator("#pages img")).to_have_count(2)
    page.locator("#make").click()
    assert ZipFile(downloaded(page, page.locator("#download"))[1]).namelist() == ["letter.svg", "letter-2.svg"]

    go(page, "write")
    server.stop()
    write(page, "王")
    expect(page.locator("#lost")).to_contain_text("The studio is not running")
    page.get_by_label("You write").select_option("true")
    button(page, "中文").click()
    server.start()
    expect(page.locator("#outcome")).to_contain_text("“王”已保存")
    expect(page.locator("#lost")).to_have_count(0)

    server.stop()
    server.port = 0  # to a browser this is another site, of which it remembers nothing
    server.start()
    page.goto(f"{server.url}#letter")
    expect(page.get_by_label("信的内容")).to_have_value("见字\f如面")
    expect(page.locator(".stale")).to_contain_text("生成之后字样有改动")
    page.goto(f"{server.url}#font")
    expect(page.get_by_label("字体名称")).to_have_value("我的字")
    page.get_by_label("细 ↔ 粗").press("End")
    expect(page.locator(".stale")).to_contain_text("字样和设置都有改动")
    assert server.session.settings.traditional
    name, font = downloaded(page, page.locator("#download"))
    assert name == "我的字.ttf" and ord("晓") in TTFont(font).getBestCmap()
    assert ots.sanitize(str(font), capture_output=True).returncode == 0
    assert page.evaluate("[...document.fonts].map(face => face.status)") == ["loaded"]


def test_the_recognizers_readings_are_picked_and_copied(page, diary):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    go(page, "recognize")
    draw(page, "王")
    page.locator("#candidates button", has_text="王").click()
    for name, data, text in (("a.png", as_png(example_image("我")), "我"), ("b.jpg", diary.read_bytes(), LINE)):
        give(page, name, data)
        expect(page.locator("#candidates span").first).to_have_text(text)
        page.locator("#candidates button").first.click()
    button(page, "Copy the text").click()
    expect(page.locator("#notice")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"王我{LINE}"


def test_a_broad_fingertip_writes_a_stylus_gives_pressure_and_a_palm_gives_nothing(page, server):
    def touch(kind, *points):
        touches = [{"x": x, "y": y, "radiusX": 42, "radiusY": 42} for x, y in points]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    go(page, "write")
    page.locator("#prompt").fill("二")
    box, device = page.locator("canvas").bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + 40, box["y"] + 250
    page.evaluate("addEventListener('touchmove', (event) => (window.isCancelled = event.defaultPrevented))")
    touch("touchStart", (x + 40, y - 130))
    touch("touchMove", (x + 190, y - 130))
    touch("touchEnd")
    assert page.evaluate("isCancelled")
    touch("touchStart", (x + 200, y + 50))
    for step, kind in enumerate(["mousePressed", *["mouseMoved"] * 8, "mouseReleased"]):
        pen = {"pointerType": "pen", "button": "left", "buttons": 1, "force": 0.1 + step / 10}
        device.send("Input.dispatchMouseEvent", {"type": kind, "x": x + 28 * step, "y": y, **pen})
    touch("touchEnd")
    page.locator("#save").click()
    expect(page.locator("#outcome")).to_contain_text("二 is saved")
    ((finger, stylus),) = (one.pressures for one in zihand.read_samples(server.path) if one.label == "二")
    assert np.ptp(finger) == 0 and np.ptp(stylus) > 0.6
