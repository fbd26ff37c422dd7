"""Runs of cells that hold what their neighbours ask for, as when a writer skips a cell or a prompt and goes on.

One letter or mark says too little: a comma passes for a full stop. So the page is judged whole, as a hidden Markov
chain whose state is how many cells late the writer is. That seldom changes, and mostly at the start or an empty cell.
"""

import numpy as np

from zihand.capture.sheet import layout
from zihand.numeric import Floats
from zihand.recognition.evidence import Evidence

LATE = np.array([0, 1, -1, 2, -2, 3, -3, layout.COLUMNS, -layout.COLUMNS])  # a prompt lies between two rows of cells
SLIP, SLIP_AT_GAP, RECOVERY = 0.004, 0.05, 0.05  # the chances of a change: to a next state, and back to 0
MOST = 3.0  # the most evidence in one cell, which may hold a mistake or a shape that the models never saw
SURE = 0.9  # the chance of being in its own cell that a character must have


def slips_of(evidences: dict[int, Evidence], chars: str) -> dict[int, int]:
    """The cells that seem to belong to a slip, and by how many cells each is late.

    `evidences` are of the cells that hold writing, but for those crossed out. `chars` are the prompts of the page.
    """
    return _slips(evidences, chars, careful=False) and _slips(evidences, chars, careful=True)


def _slips(evidences: dict[int, Evidence], chars: str, careful: bool) -> dict[int, int]:
    fits = np.ones((len(chars), len(LATE)))
    for index, evidence in evidences.items():
        meant = index - LATE
        known = (meant >= 0) & (meant < len(chars))
        scores = evidence.scores([chars[at] for at in meant[known]], careful)
        fits[index] = np.exp(-MOST)
        fits[index, known] = np.exp(np.maximum(scores - scores.max(), -MOST))
    steps = [_step(SLIP if index - 1 in evidences else SLIP_AT_GAP) for index in range(len(chars))]
    chances = _posterior(fits, steps)
    return {at: int(LATE[1 + chances[at, 1:].argmax()]) for at in evidences if chances[at, 0] < SURE}


def _step(slip: float) -> Floats:
    """The chance of each state after each."""
    step = np.where(np.abs(LATE - LATE[:, None]) == 1, slip, slip / 10)
    step[1:, 0] = RECOVERY
    np.fill_diagonal(step, 0)
    return step + np.diag(1 - step.sum(1))


def _posterior(fits: Floats, steps: list[Floats]) -> Floats:
    """The forward-backward algorithm, from a start in state 0."""
    chances, before, after = np.empty_like(fits), np.eye(len(LATE))[0], np.ones(len(LATE))
    for at, step in enumerate(steps):
        before = before @ step * fits[at]
        chances[at] = before = before / before.sum()
    for at in range(len(fits) - 1, 0, -1):
        after = steps[at] @ (fits[at] * after)
        chances[at - 1] *= (after := after / after.sum())
    return chances / chances.sum(1, keepdims=True)
