"""Everything that decides how a CycleGAN is built and trained."""

from dataclasses import dataclass

BLOCKS = {"densenet": 5, "resnet": 6}  # the paper's


@dataclass(frozen=True)
class Recipe:
    """The defaults are the published recipe."""

    name: str = "paper"
    generator: str = "densenet"
    blocks: int = 5
    side: int = 128  # pixels
    stretched: bool = True  # whether each sample is stretched to fill its square, as print does
    width: int = 64  # channels of a generator's first layer
    batch: int = 1
    rate: float = 2e-4
    cycle: float = 10.0  # λ
    pool: int = 50
    epochs: int = 200
    steps: int | None = None  # overrules the epochs
    halvings: int = 3  # of the picture by a discriminator: with 3 it judges patches of 70 pixels, and with 2 of 34
    # The rest are not the paper's.
    wider: float = 1  # a discriminator's channels over a generator's
    shortcut: float = 0.0  # the weight with which a generator's input is added before its last tanh
    fitted: bool = False  # whether the source is first brought to the writer's style, and generators only retouch it
    composed: bool = False  # whether that source is the parts engine, which has learnt the samples that could be read
    keep: float = 0.0  # the weight of the loss on ink that G adds or takes away
    stiff: float = 0.0  # the weight of the loss on how G bends the source
    jolt: float = 0.0  # the spread of the random maps through which discriminators see
    memory: float = 0.999  # Adam's β₂. With a long one, a sudden slope moves every weight many times as far as usual.
    averaging: float = 0.0  # the share of the run over which G's weights are averaged

    def rate_at(self, step: int, steps: int) -> float:
        """Level for the first half of a run, and then falling evenly to nothing."""
        return self.rate * min(1, 2 * (1 - step / steps))


COMPOSED_STEPS = 500  # from the parts engine, more gain nothing

RECIPES = {
    "paper": Recipe(),
    # The paper's method, shrunk until an experiment takes under ten minutes of one core. A discriminator that saw the
    # whole of so small a picture would learn the samples by heart.
    "small": Recipe("small", side=48, width=12, rate=1e-3, steps=9000, halvings=2, wider=2, shortcut=2, averaging=0.1),
    "fast": Recipe(
        "fast",
        side=64,
        stretched=False,
        width=16,
        batch=4,
        rate=2e-3,
        cycle=0.5,
        steps=4000,
        fitted=True,
        keep=0.6,
        stiff=0.15,
        jolt=0.03,
        memory=0.9,
        averaging=0.25,
    ),
}
