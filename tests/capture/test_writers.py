"""Two people's samples are not mixed, and one person's may lie in any folders."""

import json

import pytest
from PIL import Image

import zihand
from tests.inks import PHOTOS, SHARED, drawn, example_image, printed, write_database

CHARS = zihand.characters_to_write(60)
HANDS = {"anna": example_image, "bob": lambda char: drawn(printed(char, 0.15))}


def write(root, pattern, writer, chars):
    for char in chars:
        (path := root / pattern.format(writer=writer, char=char)).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(HANDS[writer](char)).save(path)


@pytest.mark.parametrize("shift", [0, 30])
@pytest.mark.parametrize(
    "pattern", ["{writer}/{char}.png", "{writer}/scans/{char}.png", "{char}/{writer}.png", "{writer}/{char}/1.png"]
)
def test_two_writers_are_refused_whether_or_not_they_wrote_the_same(tmp_path, pattern, shift):
    write(tmp_path / "all", pattern, "anna", CHARS[:30])
    write(tmp_path / "all", pattern, "bob", CHARS[shift:][:30])
    with pytest.raises(zihand.InputError, match=r"anna.*bob.*two people.*--one-writer|bob.*anna.*two people"):
        zihand.collect(tmp_path / "all", tmp_path / "me.hand")
    assert not (tmp_path / "me.hand").exists()


def test_nor_are_they_mixed_in_a_font_or_in_two_steps_unless_the_user_says_so(run, tmp_path):
    for writer in HANDS:
        write(tmp_path, "{writer}/{char}.png", writer, CHARS[:30])
    anna, bob = (zihand.collect(tmp_path / writer, tmp_path / f"{writer}.hand").hand for writer in HANDS)
    before = anna.read_bytes()
    for call in (
        lambda: zihand.make_font([tmp_path / "anna", tmp_path / "bob"], tmp_path / "me.ttf"),
        lambda: zihand.write([anna, bob], "永", tmp_path / "me.pdf"),
        lambda: zihand.collect(tmp_path / "bob", anna),
        lambda: zihand.collect(bob, anna),
    ):
        with pytest.raises(zihand.InputError, match="two people"):
            call()
    assert anna.read_bytes() == before
    assert run("collect", tmp_path / "bob", "-o", anna, "--one-writer").returncode == 0
    assert len(zihand.list_samples(zihand.collect(tmp_path / "bob", anna).hand)) == 60


@pytest.mark.parametrize("pattern", ["day{day}/{{char}}.png", "{{char}}/{day}.png", "{{char}}/{{char}}.png"])
def test_one_writer_may_have_several_folders(tmp_path, pattern):
    for day in range(3):
        write(tmp_path / "all", pattern.format(day=day), "anna", CHARS[20 * day :][:20])
    assert sorted(zihand.collect(tmp_path / "all", tmp_path / "me.hand", accept=True).characters) == sorted(CHARS)
    assert zihand.collect(zihand.read_samples(tmp_path / "all"), tmp_path / "other.hand").added


def test_one_writer_may_write_it_all_again_on_a_sheet(tmp_path):
    write(tmp_path, "images/{char}.png", "anna", CHARS)
    assert len(zihand.collect([tmp_path / "images", PHOTOS / "page1.jpg"], tmp_path / "me.hand").characters) > 95


def test_writers_that_files_name_are_believed(tmp_path):
    rows = [{"label": c, "writer": w, "strokes": [s.tolist() for s in printed(c)]} for c, w in ("山a", "口b")]
    (tmp_path / "pen.json").write_text(json.dumps(rows))
    for inputs in (tmp_path / "pen.json", write_database(tmp_path / "pots", "山口", [1, 2])):
        with pytest.raises(zihand.InputError, match="name 2 writers"):
            zihand.collect(inputs, tmp_path / "me.hand")


@pytest.mark.skipif(not SHARED.exists(), reason="needs the real samples")
def test_real_writers(tmp_path):
    sessions = [one for one in zihand.read_samples(SHARED / "data/pen/tegaki.tar.gz") if "native1" in one.source]
    assert len(zihand.collect(sessions, tmp_path / "pen.hand", accept=True).characters) >= 50
    zihand.collect(SHARED / "data/ballpoint/pages/L00-00.jpg", me := tmp_path / "me.hand")
    assert zihand.collect(SHARED / "data/ballpoint/pages/L00-01.jpg", me).added
    with pytest.raises(zihand.InputError, match="two people"):
        zihand.collect(SHARED / "data/lanting", me)
