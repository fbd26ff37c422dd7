import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from reference.decomposition import Split, read_splits
from reference.parts import with_parts

import zihand
from tests.inks import EXAMPLE, SHARED
from zihand.characters.charsets import Charset, characters, is_traditional
from zihand.characters.reference import Character, reference


def test_character_sets_are_whole():
    sizes = {charset.value: len(set(characters(charset))) for charset in Charset}
    assert sizes == {"standard": 8230, "gb2312": 6763, "gb2312-1": 3755, "big5": 5401, "all": 10813, "gbk": 21178}
    assert {*"啰瞭喆玥𬺓"} <= {*characters(Charset.STANDARD)}
    assert all(char in reference() for char in characters(Charset.GB2312))


@pytest.mark.parametrize(
    ("char", "split"),
    [
        ("好", [(0, 1, 2), (3, 4, 5)]),
        ("字", [(0, 1, 2), (3, 4, 5)]),
        ("国", [(0, 1, 7), (2, 3, 4, 5, 6)]),
        ("这", [(0, 1, 2, 3), (4, 5, 6)]),
        ("一", [(0,)]),
    ],
)
def test_top_level_split(char, split):
    assert reference()[char].split() == split


def test_parts_nest_and_strokes_run_down_the_page():
    for character in reference().values():
        for index, part in enumerate(character.parts[1:], 1):
            assert part.parent < index
            assert set(part.strokes) < set(character.parts[part.parent].strokes)
    upright = reference()["十"].medians[1]
    assert upright[0, 1] < 0.2 < 0.8 < upright[-1, 1]


def test_parts_are_derived_from_a_decomposition_list(tmp_path):
    listing = tmp_path / "list.txt"
    listing.write_text("国:s(囗,玉)\n林:ra(木)\n森:r3tr(木)\n口:mc(囗)\n", "utf-8")
    splits = read_splits(listing)
    assert splits["林"] == Split("a", "木", "木")
    bare = [Character(char, reference()[char].medians, ()) for char in "国森囗玉木"]
    country, forest, *_ = with_parts(bare, dict.fromkeys("国森囗玉木", ()), splits)
    assert country.split() == [(0, 1, 7), (2, 3, 4, 5, 6)]
    assert [part.strokes for part in forest.parts if part.name == "木"] == [(0, 1, 2, 3), (4, 5, 6, 7), (8, 9, 10, 11)]


@pytest.mark.skipif(not SHARED.exists(), reason="needs Make Me a Hanzi's dictionary")
def test_splits_agree_with_an_independent_dictionary():
    script = Path(__file__).parents[2] / "benchmarks/parts_agreement.py"
    output = subprocess.check_output([sys.executable, script, SHARED / "data/makemeahanzi/dictionary.txt"], text=True)
    assert float(output.partition("%")[0]) >= 95


@pytest.mark.parametrize(
    ("text", "expected"), [("永和九年歲在癸丑會于", True), ("这个国家很乾净", False), ("山水", False)]
)
def test_telling_traditional_text(text, expected):
    assert is_traditional(text) == expected


def test_the_list_is_common_distinct_and_stable_as_it_grows():
    chars = zihand.characters_to_write(300)
    assert len(set(chars)) == 300
    assert set(chars) <= set(characters(Charset.GB2312_1))
    assert zihand.characters_to_write(50) == chars[:50]
    assert set("的一是不了我") <= set(chars[:200])
    assert {path.stem for path in EXAMPLE.glob("*.png")} == set(chars[:200])


def test_the_list_covers_more_parts_than_the_commonest_characters_do():
    def covered(chars):
        known = {part.name for char in chars for part in reference()[char].parts}
        wanted = [reference()[char] for char in characters(Charset.GB2312)]
        return np.mean([part.name in known for character in wanted for part in character.parts[1:]])

    commonest = sorted(characters(Charset.GB2312_1), key=reference().frequency, reverse=True)
    assert covered(zihand.characters_to_write(50)) > covered(commonest[:50]) + 0.1


def test_suggestions_supply_what_is_missing():
    chars = zihand.characters_to_write(60)
    assert zihand.characters_to_write(10, written=chars[:50] + "a玥") == chars[50:]
    assert set(zihand.characters_to_write(100, traditional=True)) <= set(characters(Charset.BIG5))
