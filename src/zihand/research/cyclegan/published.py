"""The paper's own figures, from its Tables 2 to 4 and section 4.2: writer HW252 of CASIA-HWDB1.1, from SimHei."""

from zihand.research.cyclegan.experiments import RATIOS
from zihand.research.cyclegan.findings import Score

# Top-5 percentages and style discrepancies, with a row for each r_B and a column for each r_A.
GRIDS = {
    "resnet": (
        ((83.85, 742.93), (72.83, 786.83), (56.32, 970.98), (49.31, 1225.86)),
        ((77.92, 836.46), (87.30, 758.73), (86.98, 697.79), (80.88, 702.45)),
        ((78.31, 811.75), (81.17, 700.12), (89.41, 709.78), (86.59, 530.31)),
        ((82.08, 885.91), (86.34, 752.86), (89.19, 761.41), (86.49, 613.44)),
    ),
    "densenet": (
        ((76.67, 839.22), (58.90, 1075.58), (60.75, 1326.33), (15.78, 2016.11)),
        ((84.02, 840.00), (83.01, 761.60), (82.39, 844.01), (84.46, 576.14)),
        ((84.21, 792.23), (82.33, 725.15), (90.47, 723.82), (82.14, 700.19)),
        ((81.43, 792.89), (90.03, 703.96), (89.04, 759.20), (88.55, 594.876)),
    ),
}

PUBLISHED = (
    Score("writer", None, None, 0.9803, 0.9984, 503.77),
    Score("source", None, None, 0.9422, 0.9960, 3006.03),
    *(
        Score(generator, of_hand, of_source, None, top5 / 100, style)
        for generator, rows in GRIDS.items()
        for of_source, row in zip(RATIOS, rows, strict=True)
        for of_hand, (top5, style) in zip(RATIOS, row, strict=True)
    ),
)
