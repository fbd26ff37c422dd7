"""`zihand samples` and its API, and the files that are written beside a .hand."""

import shutil
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from fastapi.testclient import TestClient
from PIL import Image

import zihand
from tests.formats.test_upgrade import EVERY_KIND
from tests.inks import EXAMPLE, example_image, example_sample
from zihand.output.doubtful import TILE
from zihand.studio.app import create_app


@pytest.fixture
def me(tmp_path):
    path = shutil.copy(EVERY_KIND, tmp_path / "me.hand")
    return zihand.collect(path, path).hand


def labels(samples):
    return "".join(one.label for one in samples)


@pytest.mark.parametrize(
    ("pick", "found"),
    [
        ({"chars": ["的", "山口"]}, "的的口山"),
        ({"source": "C:\\photos\\PEN.json"}, "口山"),
        ({"source": "page1.jpg"}, "品林员莫"),
        ({"source": "page1.jpg, row 1, cell 2"}, "林"),
        ({"source": "page"}, ""),
        ({"source": "diary.jpg", "chars": "我林"}, "我"),
        ({"doubtful": True}, "银雨"),
        ({"chars": []}, ""),
    ],
)
def test_picking(me, pick, found):
    assert labels(zihand.list_samples(me, **pick)) == found


def test_the_command_lists_relabels_accepts_removes_and_draws(run, me):
    def rows(*arguments):
        result = run("samples", me, *arguments)
        assert result.returncode == 0, result.stderr
        return [line.split("\t") for line in result.stdout.splitlines()]

    assert len(rows()) == 28
    ((key, *rest),) = rows("雨")
    assert rest == ["雨", "set aside", "stated", "雨.png", "it looks more like 雪"]
    assert rows("--id", key, "--relabel", "雪") == [[key, "雪", "in use", "decided", "雨.png"]]
    assert rows("银", "--accept")[0][1:4] == ["银", "in use", "accepted"]
    assert len(rows("--source", "diary.jpg", "--remove")) == 11
    assert len(rows("--picture", me.with_name("all.png"))) == 17
    assert me.with_name("all.png").exists()


def test_the_picture_shows_the_samples_own_ink(tmp_path):
    zihand.collect(example_sample("我"), tmp_path / "me.hand")
    zihand.show_samples(tmp_path / "me.hand", tmp_path / "a.png")
    tile = cv2.resize(example_image("我"), (TILE, TILE), interpolation=cv2.INTER_AREA)
    assert cv2.matchTemplate(np.asarray(Image.open(tmp_path / "a.png")), tile, cv2.TM_CCOEFF_NORMED).max() > 0.9


def test_removed_ink_is_gone_from_the_file_and_from_the_picture_beside_it(me):
    picture, count = me.with_name("me-doubtful.png"), len(ZipFile(me).namelist())
    height = Image.open(picture).height
    assert labels(zihand.remove_samples(me, doubtful=True)) == "银雨"
    assert len(ZipFile(me).namelist()) == count - 2
    assert Image.open(picture).height < height / 2


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--remove"], "say which samples"),
        (["--source", "", "--remove"], "say which samples"),
        (["龍", "--remove"], "no such sample"),
        (["--id", "f00", "--remove"], "no sample has the id f00"),
        (["的", "--relabel", "白"], "picks 2 samples"),
        (["我", "--relabel", "我们"], "one character"),
        (["--source", "chosen", "--relabel", "我"], "only be removed"),
        (["我", "--remove", "--accept"], "only one of"),
        (["-o", "me.hand"], ".png"),
    ],
)
def test_a_slip_is_one_line_and_changes_nothing(run, me, arguments, said):
    before = me.read_bytes()
    result = run("samples", me, *arguments, cwd=me.parent)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, said in line, me.read_bytes()) == (1, True, before)


def test_a_mistyped_condition_or_name_removes_nothing(me):
    with pytest.raises(TypeError, match="char"):
        zihand.remove_samples(me, char="我")
    with pytest.raises(zihand.InputError, match="cannot be read"):
        zihand.remove_samples(me.parent / "new/me.hand", chars="我")
    assert len(zihand.list_samples(me)) == 28 and not (me.parent / "new").exists()


def test_the_studios_decisions_are_the_commands(tmp_path, me):
    other = shutil.copy(me, tmp_path / "other.hand")
    studio = TestClient(create_app(me, ["localhost:8642"]), "http://localhost:8642")
    keys = {(one["label"], one["state"]): one["key"] for one in studio.get("/api/state").json()["samples"]}
    before = me.read_bytes()
    studio.put(f"/api/samples/{keys['雨', 'set aside']}", json={"label": "雪"})
    studio.put(f"/api/samples/{keys['永', 'replaced']}", json={"label": "永"})
    studio.delete(f"/api/samples/{keys['林', 'in use']}")
    zihand.relabel_sample(other, "雪", chars="雨")
    zihand.accept_samples(other, ids=zihand.list_samples(other, chars="永")[0].id)
    zihand.remove_samples(other, chars="林")
    assert before != me.read_bytes() == other.read_bytes()
    for _ in range(3):
        studio.post("/api/undo")
    assert me.read_bytes() == before


def test_a_file_of_the_users_is_not_replaced_by_the_doubtful_picture(tmp_path, me):
    picture = shutil.copy(EXAMPLE / "我.png", me.with_name("me-doubtful.png"))
    before = me.read_bytes()
    with pytest.raises(zihand.OutputError, match=r"me-doubtful\.png"):
        zihand.collect(example_sample("雪"), me)
    assert me.read_bytes() == before
    zihand.collect(example_sample("黄"), me, picture=False)
    zihand.remove_samples(me, doubtful=True)
    assert np.array_equal(Image.open(picture), example_image("我"))


def test_our_own_picture_may_be_among_the_inputs(me):
    assert labels(zihand.collect([*me.parent.glob("*.png"), me], me).doubtful) == "银雨"


def test_no_picture_replaces_the_hand_by_a_link(tmp_path, me):
    before = me.read_bytes()
    (tmp_path / "link.png").symlink_to(me)
    with pytest.raises(zihand.OutputError, match="one of the inputs"):
        zihand.show_samples(me, tmp_path / "link.png")
    (tmp_path / "林.png").symlink_to(tmp_path / "nowhere")
    assert tmp_path / "林_2.png" in zihand.export(me, tmp_path)
    assert me.read_bytes() == before and (tmp_path / "林.png").is_symlink()
