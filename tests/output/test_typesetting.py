"""Where things go on the page. The glyphs are the plain reference shapes, which take no time to learn."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import zihand
from zihand import PageLayout, parse_markdown
from zihand.characters.shapes import plain_strokes
from zihand.characters.symbols import symbols
from zihand.documents.model import plain_document
from zihand.formats.spacing import Spacing, Spread
from zihand.ink.glyph import Glyph, GlyphSource
from zihand.output.pages.glyph_set import GlyphSet
from zihand.output.pages.line import Item
from zihand.output.pages.page import finished
from zihand.output.pages.paper import Margins, Paper
from zihand.output.pages.rules import rules_of
from zihand.output.pages.typeset import characters_of, fewest_pages, typeset
from zihand.output.rhythm import Rhythm

DOCUMENTS = Path(__file__).parents[2] / "examples/documents"


class Print(GlyphSource):
    def can_draw(self, char):
        return bool(plain_strokes(char))

    @staticmethod
    @cache
    def draw(char, variant=0):
        strokes = [np.insert(line, 2, 0.02, axis=1) for line in plain_strokes(char)]
        return Glyph.from_strokes(char, strokes, symbols()[char].advance if char in symbols() else 1)


class Pages:
    def __init__(self, document, ruling="plain", size=10, paper="a4", margin=20, vertical=False, **layout):
        document = parse_markdown(document) if isinstance(document, str) else document
        self.paper = Paper.of(paper, Margins.of(margin), size, ruling, vertical, PageLayout(**layout))
        self.glyph_set = GlyphSet(Print(), characters_of(document), vertical, False, 0, None)
        self.stacks = list(typeset(document, self.glyph_set, self.paper, layout.get("indent")))
        assert fewest_pages(document, self.paper) <= len(self.stacks)

    def boxes(self, number=0):
        """Each glyph's character, or "" for a mark, with the left, top, right and bottom of its ink."""
        page = finished(self.stacks[number], self.glyph_set, self.paper, np.random.default_rng(0))
        inks = [(one.glyph.char, np.concatenate(one.on_page(one.glyph.contours))[:, :2]) for one in page.glyphs]
        return [(char, np.r_[ink.min(0), ink.max(0)]) for char, ink in inks]

    def box(self, char, nth=0):
        return [box for own, box in self.boxes() if own == char][nth]

    def cells(self):
        """For each line, what is in each cell."""
        rows = []
        for _, line in self.stacks[0]:
            row = [""] * 22
            for item in line.items:
                row[int(item.along / self.paper.cell + 0.01)] += item.char
            rows.append("|".join(row).rstrip("|"))
        return rows


def test_alignment_indents_and_margins():
    pages = Pages('<center>中</center>\n\n一\n\n<p align="right">国</p>', margin=(10, 20, 30, 50), indent=2, pitch=17)
    centre, first, right = ((box[:2] + box[2:]) / 2 for _, box in pages.boxes())
    assert np.allclose([centre, first, right], [(120, 18.5), (75, 35.5), (185, 52.5)], atol=1.3)
    assert pages.paper.lines == 15


def gaps(text, **options):
    boxes, axis = [box for _, box in Pages(plain_document(text), **options).boxes()], int("vertical" in options)
    return [after[axis] - before[axis + 2] for before, after in pairwise(boxes)]


def test_running_text_is_spaced_by_the_ink():
    narrow, wide = (Pages(plain_document(char * 12)).stacks[0][0][1].width for char in "日爆")
    assert narrow < 0.75 * wide
    assert all(0.3 < gap < 3.2 for gap in gaps("日月爆卜一藏口川") + gaps("日一爆二藏", vertical=True))
    before, after = gaps("我，你")
    assert 0 < before < 1.8 < 2.4 < after < 4


def test_the_rhythm_is_that_of_the_writers_pages():
    def page(gap, samples, in_columns=False):
        return Spacing(in_columns, *[Spread(0, 0, 0)] * 9)._replace(gap=Spread(samples, gap, 0.1))

    pages = [page(0.2, 100), page(0.5, 50), page(-3, 100, True)]
    assert Rhythm.of(pages) == pytest.approx(Rhythm(gap=0.24))
    assert 0 < Rhythm.of(pages, in_columns=True).gap < 0.05
    assert Rhythm.of([]) == Rhythm()


def test_spacing_parts_hanzi_and_not_letters():
    close, apart = ([one.along for one in Pages("中中ab", spacing=mm).stacks[0][0][1].items] for mm in (0, 3))
    assert np.diff(apart) - np.diff(close) == pytest.approx([3, 3, 0])


def test_a_signature_pushed_along_by_spaces_stays_on_one_line():
    pages = Pages(plain_document(" " * 70 + "三月八日"))
    assert len(pages.stacks[0]) == 1
    assert pages.box("日")[2] == pytest.approx(188, abs=2)


def test_a_list_item_hangs_from_its_label():
    ((_, first), (_, second)) = Pages("1. " + "中" * 26).stacks[0]
    assert "".join(one.char for one in first.items[:3]) == "1.中"
    assert first.items[2].along == pytest.approx(second.items[0].along)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("说：“好。”2027年", ["||说|：“|好|。”|20|27|年"]),
        ("中" * 18 + "。”国", ["||" + "中|" * 18 + "。”", "国"]),
        ("中" * 17 + "《国》", ["||" + "中|" * 16 + "中", "《|国|》"]),
        ("中" * 17 + "……国", ["||" + "中|" * 16 + "中", "…|…|国"]),
        ("中" * 17 + "：“国", ["||" + "中|" * 17 + "：", "“|国"]),
        ("# 中国\n国", ["|" * 9 + "中|国", "||国"]),
        ("国：\n\u3000\u3000中", ["国|：", "||中"]),
    ],
)
def test_essay_paper_keeps_its_rules_for_punctuation(text, rows):
    assert Pages(text, "zuowen", None).cells() == rows


@pytest.mark.parametrize(("paper", "vertical"), [("a4", False), ("a5", False), ("a4", True)])
def test_essay_paper_has_400_cells(paper, vertical):
    pages = Pages("中" * 399, "zuowen", None, paper, vertical=vertical)
    assert [sum(len(line.items) for _, line in stack) for stack in pages.stacks] == [398, 1]


def test_mi_paper_has_two_diagonals_in_each_cell():
    paper = Paper.of("100x60", Margins.of(0), 20, "mi", False, PageLayout())
    runs = np.concatenate([rules.ends[:, 2:] - rules.ends[:, :2] for rules in rules_of(paper)])
    assert runs[runs.all(1)].tolist() == [[25, 25], [25, -25]] * 4


def test_an_underline_is_under_its_text_and_a_cross_out_through_it():
    pages = Pages("一<u>中国</u>一~~人口~~一")
    for nth, (first, last) in enumerate(["中国", "人口"]):
        mark, left, right = pages.box("", nth), pages.box(first), pages.box(last)
        assert np.allclose(mark[::2], (left[0], right[2]), atol=3)
        assert left[1] < mark[1] < mark[3] < left[3] if nth else mark[1] > right[3]


def test_a_table_has_each_text_in_its_cell_and_each_border_as_one_stroke():
    pages = Pages("|中|国|\n|-|-:|\n|一|" + "口" * 20 + "|", "ruled")
    borders = np.array([box for char, box in pages.boxes() if not char])
    ys, xs = (borders[:3, 1] + borders[:3, 3]) / 2, (borders[3:, 0] + borders[3:, 2]) / 2
    assert ys == pytest.approx([20, 35, 65], abs=0.6)
    assert xs == pytest.approx([20, 40, 190], abs=0.6)
    assert xs[0] < pages.box("中")[0] < xs[1] < xs[2] - 6 < pages.box("国")[2] < xs[2]
    assert all(box[0] > xs[1] and ys[1] < box[1] < box[3] < ys[2] for char, box in pages.boxes() if char == "口")


def test_a_long_table_is_closed_on_each_page_and_a_heading_stays_with_its_text():
    pages = Pages("|中|\n|-|\n" + "|中<br>中|\n" * 10, paper="100x100", margin=5)
    assert [sum(bool(char) for char, _ in pages.boxes(number)) for number in range(4)] == [5, 6, 6, 4]
    assert sum(not char for char, _ in pages.boxes(1)) == 4 + 2
    assert list(map(len, Pages("中\n" * 5 + "## 国\n中", paper="100x100", margin=5).stacks)) == [5, 2]


def test_a_formula_has_its_parts_in_place_and_room_around_it():
    pages = Pages("口\n$\\frac{a^2}{\\sqrt{b_1}}$\n国", "ruled")
    a, two, b, one, bar, root = (*map(pages.box, "a2b1"), pages.box("", 0), pages.box("", 1))
    assert pages.box("口")[3] < two[1] < a[1] < a[3] < bar[1] < root[1] < b[1] < b[3] < one[3] < pages.box("国")[1]
    assert bar[0] - 1 < root[0] < b[0] < one[2] < root[2] + 1 < bar[2] + 2
    assert all((across - 9) % 15 == pytest.approx(0) for across, _ in pages.stacks[0])


def test_a_long_formula_breaks_before_a_relation_or_else_shrinks():
    lines = [line for _, line in Pages("$a+b+c+d=e+f+g+h$", paper="110x99").stacks[0]]
    assert [line.items[0].char for line in lines] == ["a", "="]
    two_lines = Pages(r"$a\\b$")
    assert two_lines.box("a")[3] < two_lines.box("b")[1]
    assert max(box[2] for _, box in Pages("$" + "a+" * 20 + "b$").boxes()) < 191


@pytest.mark.parametrize(("latex", "said"), [("{a+" * 30 + "b" + "}" * 30, "deeply nested"), (r"\frac{1}", "sense")])
def test_a_hopeless_formula_is_refused(latex, said):
    with pytest.raises(zihand.InputError, match=said):
        Pages(f"${latex}$")


def test_pinyin_stands_over_its_hanzi_with_its_tones():
    pages = Pages("<ruby>你绿<rt>nǐ lǜ</rt></ruby>①²℃")
    assert not pages.glyph_set.missing
    for hanzi, vowel in ("你ǐ", "绿ǜ"):
        base, above = pages.box(hanzi), pages.box(vowel)
        assert base[0] < above[0] < base[2] and above[3] < base[1] + 0.5
    assert [len(pages.glyph_set.next(char).contours) for char in "ǐǜ"] == [2, 4]


@pytest.mark.parametrize("ruling", ["plain", "xinzhi", "squared"])
@pytest.mark.parametrize("vertical", [False, True])
def test_every_character_of_the_examples_is_on_the_page_once(ruling, vertical):
    for name in ("leave-request.md", "homework.md"):
        document = zihand.read_document(DOCUMENTS / name)
        pages = Pages(document, ruling, 7, "100x110", 8, vertical)
        items = [one for stack in pages.stacks for _, line in stack for one in line.items if isinstance(one, Item)]
        wanted = characters_of(document).replace("𝑥", "").replace("x", "𝑥")
        assert sorted(one.char for one in items) == sorted("".join(wanted.split()))
        boxes = np.array([box for number in range(len(pages.stacks)) for _, box in pages.boxes(number)])
        assert boxes.min() > 0 and (boxes[:, 2:] < (100, 110)).all()
        assert not pages.glyph_set.missing
