import re

import pytest

from detection.report.wording import LANGUAGES, interface_language, wording


def placeholders(language):
    return {key: sorted(re.findall(r"\{\w+\}", text)) for key, text in wording(language).items()}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_language_has_every_phrase(language):
    assert placeholders(language) == placeholders("en")


def test_the_interface_follows_the_document():
    assert [interface_language(language) for language in ("en", "ru", "be", "zh")] == ["en", "ru", "ru", "zh"]
