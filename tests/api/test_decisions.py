"""One piece of ink has one label, the user's word stands, and what is written again takes the place of the earlier."""

import os
import shutil
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from mockup import paper
from mockup.camera import Shot, photograph
from PIL import Image

import zihand
from tests.capture.test_pages import photo
from tests.inks import EXAMPLE, drawn, example_image, example_sample, filled, overlap, printed
from zihand.api.editor import HandEditor
from zihand.capture import check
from zihand.capture.merging import Accepted, Intake, merge
from zihand.formats import entries, hand
from zihand.formats.entries import Basis, Entry, Hand

CHARS = zihand.characters_to_write(12)
CROSSED, WRONG = CHARS[4], CHARS[8]
TEXT = zihand.characters_to_write(30)


@pytest.fixture
def me(tmp_path):
    return tmp_path / "me.hand"


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    """It makes photos of one sheet, with a cell crossed out and one that holds 我."""
    folder = tmp_path_factory.mktemp("sheet")
    blank, origin = paper.printed_page(zihand.make_sheet(folder / "s.pdf", chars=CHARS).sheet)

    @cache
    def jpeg(rewritten, seed):
        images = {char: example_image(char) for char in CHARS} | {WRONG: example_image("我")}
        images[CROSSED] = paper.crossed_out(images[CROSSED], np.random.default_rng(0), "cross")
        images |= {char: drawn(printed(char, 0.2)) for char in rewritten}
        page = blank.copy()
        for index, image in enumerate(images.values()):
            paper.fill(page, origin, index, image)
        return photograph(page, np.random.default_rng(seed), Shot(2400))

    def save(path, rewritten="", seed=1):
        path.write_bytes(jpeg(rewritten, seed))
        return path

    return save


def saved(path, image, age=0):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(image).save(path)
    os.utime(path, (1.7e9 - age,) * 2)
    return path


def held(path, **pick):
    return [(one.label, one.state) for one in zihand.list_samples(path, **pick)]


def likeness(path, char, image, variant=0):
    return overlap(filled(HandEditor(path).engine().draw(char, variant).contours), image < 128)


SEVENS = (
    drawn([[(0.3, 0.2), (0.7, 0.2), (0.45, 0.8)]]),
    drawn([[(0.3, 0.3), (0.3, 0.2), (0.7, 0.2), (0.65, 0.8)], [(0.5, 0.5), (0.8, 0.5)]]),
)


@pytest.mark.parametrize(("char", "images"), [("我", (example_image("我"), drawn(printed("我")))), ("7", SEVENS)])
@pytest.mark.parametrize("step", [1, -1])
def test_the_later_image_is_drawn_and_the_earlier_is_kept(tmp_path, me, char, images, step):
    earlier, later = images[::step]
    paths = [saved(tmp_path / name / f"{char}.png", image) for name, image in (("b", earlier), ("a", later))]
    zihand.collect([example_sample("的"), paths[0]], me)
    assert f"{char} takes the place" in zihand.collect(paths[1], me).advice[0]
    zihand.collect(paths[0], me)  # which is not writing it again
    assert likeness(me, char, later) > 0.7 > likeness(me, char, earlier)
    assert likeness(me, char, later, 1) > likeness(me, char, earlier, 1)
    assert held(me, chars=char) == [(char, "replaced"), (char, "in use")]

    first = zihand.list_samples(me, chars=char)[0].id
    zihand.accept_samples(me, ids=first)
    assert likeness(me, char, earlier) > 0.7
    zihand.remove_samples(me, ids=first)
    assert likeness(me, char, later) > 0.7


@pytest.mark.parametrize(
    ("names", "ages", "states"),
    [
        (("z/我.png", "a/我.png"), (0, 0), ["replaced", "in use"]),  # as given
        (("z/我.png", "a/我.png"), (0, 3600), ["in use", "replaced"]),  # by date
        (("a/我.png", "a/我 (2).png"), (0, 0), ["in use", "in use"]),  # variants
        (("a/我.png", "a/我_2.png"), (3600, 0), ["replaced", "in use"]),
    ],
)
def test_of_files_given_at_once_the_later_is_drawn(tmp_path, me, names, ages, states):
    images = drawn(printed("我")), example_image("我")
    zihand.collect([saved(tmp_path / n, i, a) for n, i, a in zip(names, images, ages, strict=True)], me)
    by_ink = {one.sample.ink.tobytes(): state for one, state in hand.read(me).states().items()}
    assert [by_ink[image.tobytes()] for image in images] == states
    assert likeness(me, "我", images[states[1] == "in use"]) > 0.8


def test_a_font_and_a_page_have_only_the_later(tmp_path, me, monkeypatch):
    monkeypatch.setattr("zihand.api.fonts.characters", lambda _: "永和")
    old, new = saved(tmp_path / "b/我.png", drawn(printed("我"))), saved(tmp_path / "a/我.png", example_image("我"))
    zihand.collect(old, me)
    results = []
    for inputs in ([new, me], [new]):
        font = TTFont(zihand.make_font(inputs, tmp_path / "me.ttf").font)
        page = zihand.write(inputs, "我我", tmp_path / "me.svg").files[0].read_bytes()
        results.append((list(font["glyf"][font.getBestCmap()[ord("我")]].coordinates), page))
    assert results[0] == results[1]


def test_a_sheet_outranks_a_page_and_a_later_sheet_outranks_it(tmp_path, me, sheet):
    zihand.collect(sheet(tmp_path / "scan.jpg"), me)
    (tmp_path / "diary.txt").write_text(TEXT, "utf-8")
    zihand.collect(photo(tmp_path / "diary.jpg", TEXT), me)
    assert held(me, chars=CHARS[0], source="diary.jpg") == [(CHARS[0], "replaced")]
    assert held(me, chars=CROSSED, source="diary.jpg") == [(CROSSED, "in use")]
    zihand.collect(sheet(tmp_path / "scan.jpg", rewritten=CHARS[0]), me)  # a scanner uses one name again and again
    assert held(me, chars=CHARS[0], source="scan.jpg") == [(CHARS[0], "replaced"), (CHARS[0], "in use")]
    assert likeness(me, CHARS[0], drawn(printed(CHARS[0], 0.2))) > likeness(me, CHARS[0], example_image(CHARS[0]))


def test_a_doubtful_sample_displaces_nothing_and_an_image_displaces_a_chosen_version(tmp_path, me):
    editor = HandEditor(me)
    editor.add(example_sample("我"))
    editor.choose("我", 1, editor.current()[0])
    zihand.collect(zihand.Sample.from_image("我", example_image("的")), me)
    assert sorted(held(me)) == [("我", "chosen"), ("我", "in use"), ("我", "set aside")]
    zihand.collect(saved(tmp_path / "我.png", drawn(printed("我"))), me)
    assert sorted(held(me)) == [("我", "in use"), ("我", "replaced"), ("我", "set aside")]


def test_a_corrected_name_leaves_one_label(tmp_path, me):
    path = saved(tmp_path / "in/永.png", example_image("我"))
    assert zihand.collect(path, me, accept=True).characters == "永"
    path.rename(path.with_stem("我"))
    assert zihand.collect([path.parent, me], me).characters == "我"
    assert held(me) == [("我", "in use")]


def test_an_exported_picture_is_the_same_ink(tmp_path, me):
    narrow = zihand.Sample.from_image("我", example_image("我")[:, 8:])
    zihand.collect([narrow, *(zihand.Sample.from_strokes(char, printed(char)) for char in "己山")], me)
    zihand.export(me, tmp_path / "out")
    zihand.remove_samples(me, chars="山")
    ids = {one.id for one in zihand.list_samples(me)}
    (tmp_path / "out/己.png").rename(tmp_path / "out/已.png")
    assert sorted(zihand.collect(tmp_path / "out", me, accept=True).characters) == ["已", "我"]
    assert {one.id for one in zihand.list_samples(me)} == ids


def test_one_ink_under_two_names_at_once_keeps_the_one_that_it_looks_like(tmp_path, me):
    report = zihand.collect([saved(tmp_path / f"{char}.png", example_image("我")) for char in "我永"], me)
    assert held(me) == [("我", "in use")]
    assert "its 永 is the same ink as 我" in report.advice[0]


def test_a_photo_of_one_character_is_the_same_ink_once_it_is_named(tmp_path, me):
    page = Image.new("L", (1500, 1100), 255)
    page.paste(Image.fromarray(example_image("我")).resize((500, 500)), (400, 300))
    page.save(tmp_path / "IMG_1.png")
    zihand.collect(tmp_path / "IMG_1.png", me)
    for char, state in (("永", "set aside"), ("我", "in use")):
        zihand.collect(shutil.copy(tmp_path / "IMG_1.png", tmp_path / f"{char}.png"), me)
        zihand.collect(tmp_path / "IMG_1.png", me)
        assert held(me) == [(char, state)]


def test_a_corrected_transcript_leaves_one_label_and_no_guess_overrules_it(tmp_path, me):
    page, text = photo(tmp_path / "page.jpg", TEXT), tmp_path / "text.txt"
    text.write_text(TEXT.replace(TEXT[9], "永"), "utf-8")
    zihand.collect(page, me, transcript=text)
    zihand.collect(page, me)
    assert held(me, chars="永" + TEXT[9]) == [("永", "set aside")]
    text.write_text(TEXT, "utf-8")
    assert sorted(zihand.collect(page, me, transcript=text).characters) == sorted(TEXT)
    assert len(held(me)) == len(TEXT)


@pytest.mark.parametrize("is_decided", [False, True])
def test_ink_that_is_cut_otherwise_is_still_the_same_ink(tmp_path, is_decided):
    whole = hand.load(zihand.collect(photo(tmp_path / "page.jpg", TEXT), tmp_path / "me.hand").hand)
    whole = [replace(one, sample=replace(one.sample, document=True), basis=Basis.STATED, doubt=None) for one in whole]
    halves = [
        replace(whole[0], sample=replace(whole[0].sample, label=char, ink=half.copy()), basis=Basis.GUESSED, png=None)
        for char, half in zip("女子", np.array_split(whole[0].sample.ink, 2, axis=1), strict=True)
    ]
    halves[0] = replace(halves[0], basis=Basis.DECIDED) if is_decided else halves[0]
    merge(mine := Hand({one.digest: one for one in halves + whole[2:]}), Intake({}, whole), Accepted(), print)
    assert mine.inks.keys() == {one.digest for one in (halves if is_decided else whole[:1]) + whole[1:]}


def test_what_was_removed_from_a_page_stays_out_however_it_is_cut(tmp_path, me):
    page = photo(tmp_path / "page.jpg", TEXT)
    first, *others = hand.load(zihand.collect(page, me).hand)
    recut = replace(first, sample=replace(first.sample, ink=first.sample.ink[12:, 12:].copy()), png=None)
    me.write_bytes(hand.encode([recut, *others[1:]]))
    zihand.remove_samples(me, ids=recut.id)
    assert zihand.collect(page, me).added == others[0].char
    assert zihand.collect(page, me, restore=True).added == first.char


@pytest.mark.parametrize("accept", ["", WRONG + CROSSED, True])
def test_the_same_photo_again_changes_no_decision(tmp_path, me, sheet, accept):
    zihand.collect(scan := sheet(tmp_path / "scan.jpg"), me)
    backup = shutil.copy(me, tmp_path / "backup.hand")
    zihand.relabel_sample(me, "我", chars=WRONG)
    zihand.remove_samples(me, chars=CHARS[0])
    before = me.read_bytes()
    report = zihand.collect([shutil.copy(scan, tmp_path / "renamed.jpg"), scan, backup], me, accept=accept)
    assert me.read_bytes() == before
    assert any(f"{CHARS[0]} stays out" in line for line in report.advice)
    for number, inputs in enumerate([[scan, me], [backup, me]]):
        assert zihand.list_samples(zihand.collect(inputs, tmp_path / f"{number}.hand").hand) == zihand.list_samples(me)
    assert zihand.collect(scan, me, restore=True).added == CHARS[0]


@pytest.mark.parametrize("name", ["scan.jpg", "copy.jpg"])
@pytest.mark.parametrize("is_sheet", [True, False])
def test_a_photo_that_was_saved_again_changes_no_decision(tmp_path, me, sheet, is_sheet, name):
    (text := tmp_path / "text.txt").write_text(TEXT, "utf-8")
    scan = sheet(tmp_path / "scan.jpg") if is_sheet else photo(tmp_path / "scan.jpg", TEXT)
    zihand.collect(scan, me, transcript=text)
    zihand.relabel_sample(me, "我", chars=WRONG)
    zihand.remove_samples(me, chars=CHARS[0])
    before = held(me)
    Image.open(scan).save(tmp_path / name, quality=90)
    for _ in range(2):
        assert zihand.collect(tmp_path / name, me, transcript=text).added == ""
        assert held(me) == before
    assert zihand.collect(tmp_path / name, me, transcript=text, restore=True).added == CHARS[0]


def test_a_trimmed_copy_deletes_nothing_from_the_original(tmp_path, me):
    zihand.collect(map(example_sample, "我的"), me)
    zihand.remove_samples(shutil.copy(me, tmp_path / "copy.hand"), chars="我")
    assert zihand.collect(tmp_path, me).characters == "我的"


@pytest.mark.parametrize("accept", [True, CROSSED + WRONG, [CROSSED, WRONG]])
def test_a_cross_out_comes_back_only_when_that_sample_is_picked(tmp_path, me, sheet, accept):
    for inputs in (sheet(tmp_path / "scan.jpg"), me):
        assert set(CHARS) - set(zihand.collect(inputs, me, accept=accept).characters) == {CROSSED}
    (crossed,) = zihand.list_samples(me, doubtful=True)
    assert crossed.doubt == entries.CROSSED_OUT == check.CROSSED_OUT
    for pick in ({}, {"chars": CROSSED}, {"source": "scan.jpg"}):
        with pytest.raises(zihand.InputError, match=f"crossed out.*{crossed.id}"):
            zihand.accept_samples(me, **pick)
    zihand.accept_samples(me, ids=crossed.id)
    assert zihand.collect(tmp_path / "scan.jpg", me).doubtful == ()


@pytest.mark.parametrize(("accept", "used"), [(["时"], "时"), ({"U+65F6"}, "时"), (iter("时"), "时"), ([], "")])
def test_a_list_accepts_just_its_characters(me, accept, used):
    wrong = [zihand.Sample.from_image(char, example_image(ink)) for char, ink in ("时我", "永的")]
    assert zihand.collect(wrong, me, accept=accept).characters == used


@pytest.mark.parametrize("accept", [1, [26102], b"x"])
def test_what_is_not_characters_accepts_nothing(me, accept):
    with pytest.raises(zihand.InputError, match="accept takes characters"):
        zihand.collect(EXAMPLE / "我.png", me, accept=accept)


def test_a_stated_sample_of_running_text_is_drawn_before_a_guessed_one(me):
    images = drawn(printed("我")), example_image("我")
    for bases in ([Basis.GUESSED, Basis.STATED], [Basis.STATED, Basis.GUESSED]):
        pairs = zip(images, bases, strict=True)
        me.write_bytes(hand.encode([Entry(zihand.Sample.from_image("我", ink), basis=basis) for ink, basis in pairs]))
        assert likeness(me, "我", images[bases.index(Basis.STATED)]) > 0.8
