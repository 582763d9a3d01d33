"""Endless made-up texts for tests of the index. Two seeds share function words and, by chance, little else."""

import random

_SYLLABLES = {
    "en": [first + second for first in "bdfgklmnprstv" for second in ("a", "e", "o", "u", "an", "or")],
    "ru": [first + second for first in "бвдзклмнпрст" for second in ("а", "и", "о", "ен", "ор", "ищ")],
}
_FUNCTION_WORDS = {"en": ["the", "of", "and", "in", "with", "that"], "ru": ["и", "что", "его", "из", "это", "или"]}


def sentences(seed, count, language="en"):
    """Each has ten content words, or twenty-four Chinese characters."""
    chance = random.Random(f"{language} {seed}")

    def sentence():
        if language == "zh":
            return "".join(chr(chance.randrange(0x4E00, 0x6E00)) for _ in range(24)) + "。"
        words = []
        for _ in range(5):
            made_up = ["".join(chance.choices(_SYLLABLES[language], k=3)) for _ in range(2)]
            words += [made_up[0], chance.choice(_FUNCTION_WORDS[language]), made_up[1]]
        return " ".join(words).capitalize() + "."

    return [sentence() for _ in range(count)]


def text(seed, count=20, language="en"):
    return " ".join(sentences(seed, count, language))
