from itertools import islice

import pytest
import wordfreq

from detection.languages.frequencies import commonest


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_lists_are_read_as_their_package_reads_them(language):
    assert commonest(language, 5000) == [*islice(wordfreq.get_frequency_dict(language, "small").items(), 5000)]
