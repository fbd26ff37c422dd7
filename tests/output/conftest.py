import pytest

import zihand
from tests.inks import example_sample


@pytest.fixture(scope="package")
def hand(tmp_path_factory):
    samples = map(example_sample, zihand.characters_to_write(40))
    return zihand.collect(samples, tmp_path_factory.mktemp("hand") / "me.hand").hand
