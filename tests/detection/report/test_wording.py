from detection.report.wording import interface_language


def test_the_interface_follows_the_document():
    assert [interface_language(language) for language in ("en", "ru", "be", "zh")] == ["en", "ru", "ru", "zh"]
