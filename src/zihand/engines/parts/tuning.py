"""The numbers that decide how a composed hanzi looks, by step. `benchmarks/quality.py` measures a change to any.

Lengths are in ems. A pair runs from the writer's full cursive to their tidiest.
"""

from typing import NamedTuple

# 1. Layout: where the writer would put each stroke. Variances are against that of a habit of displacement.
BOLDNESS = 1.1, 0.3  # of their habits. Above 1 it makes up for a regression's pull toward print.
MILD = 0.8  # the boldness of plain strokes
STRETCH = 10.0  # the variance of a habit of stretching, for each square em from the middle
PLACE_NOISE, SHAPE_NOISE = 0.025, 0.03  # those of one writing of a stroke; more trusts single samples less
SHARED_NOISE, SHARED_REACH = 0.04, 0.2  # that of a slip that moves neighbouring strokes together; and its reach
SLIP = 0.028  # by which the layout of a repeat departs from the usual one
SHAPELIER = 1.2  # averaging blurs a stroke's shape more than its place, and this makes up for it


# 2. Choosing written pieces.
class CoverCosts(NamedTuple):
    """What counts against a run of written strokes in a new place. All but `seam` are for each of its strokes."""

    wrong_shape: float = 2.0  # the reference shapes differ
    unusual: float = 0.8  # the written shape is not what the writer would be expected to do here
    stretched: float = 1.6  # it must change size
    moved: float = 1.5  # it comes from elsewhere in the character
    variety: float = 0.03  # chance, so that one written part does not serve everywhere
    seam: float = 0.8  # for each run used; more keeps longer runs of the writer's own
    hopeless: float = 1.5  # a stroke's mean cost beyond which a run is not used


# 3. Warping them into place.
PULL = 0.65, 0.9  # how far a piece is drawn from its written shape to the expected one
CLING = 0.04, 0.012  # strokes as near as this move as one, so that the writer's knots and abbreviations stay
END_GRIP = 0.03  # a stroke's end as near as this to another stroke goes with it
EVENING = 0.8  # how far a heavy or a light piece is brought to the weight of the rest

# 4. Joining piece to piece.
UNLIFTED = 0.035  # in a sample, the pen stayed down between ends as near as this, though no join shows
ALIKE_MOVES = 0.09  # two moves from stroke to stroke are alike within this
LIKELY_JOIN = 0.11  # the chance from which a join is drawn, give or take half of it by lot. Images hide many joins.

# 5. Proofreading. Whether two strokes meet is a fact of the character: see `characters.contacts.TOUCH`.
SIMPLE_STROKES = 6  # a character of so few is told from its look-alikes by its contacts alone
READ_AS_WELL = 0.75, 0.05  # the quantile of their own samples' margins that a composed character must match
STRAY_AS_FAR = 0.92, 0.05  # likewise for the longest flourish in each
RETRIES = 3  # with other pieces
# Then the boldness and neatness of each further try.
TIDYING = (0.6, 0.3), (0.6, 0.6), (0.3, 0.6), (0.3, 0.9), (0.0, 0.9)
CARE_BY_STROKES = (4, 5, 8), (0.65, 0.35, 0)  # the least neatness that a character gets
CARE_BY_FREQUENCY = (-3.8, -3.4), (0, 0.4)  # and by its log10 frequency
CARE_IF_RARE = 0.4  # and outside the common set, where a reader cannot guess from the outline
CARE_IF_UNREAD = 0.6  # and if the MQDF cannot proofread it
CARE_IF_FOREIGN = 0.9  # and in the other script, whose dense parts the writer has not written

# 6. Size and weight.
USUAL_EXTENT = 0.8  # across an ordinary character's centre lines; more would crowd running text
BROADEST = 96  # the percentile of the writer's widths beyond which a swelling is two strokes run together
PLUMP = 1.02  # makes up the ink that this limit and the lightening of crowded strokes take
