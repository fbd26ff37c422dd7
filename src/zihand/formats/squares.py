"""A stream of samples as the squares that networks take."""

from collections.abc import Callable, Iterable, Iterator

from zihand.errors import InputError
from zihand.formats.samples import Report, Skipped
from zihand.ink.sample import Sample
from zihand.ink.square import as_bytes, squared
from zihand.numeric import Bitmap, Floats
from zihand.parallel import parallel_map

AT_ONCE = 64


def squares_of(
    samples: Iterable[Sample], side: int, report: Report, square_of: Callable[[Sample, int], Floats] = squared
) -> Iterator[tuple[Sample, Bitmap]]:
    """Each sample that has ink, with its square. The rest are reported."""

    def square(sample: Sample) -> tuple[Sample, Bitmap | InputError]:
        try:
            return sample, as_bytes(square_of(sample, side))
        except InputError as error:
            return sample, error

    for sample, result in parallel_map(square, samples, AT_ONCE):
        if isinstance(result, InputError):
            report(Skipped(sample.source, result.message))
        else:
            yield sample, result
