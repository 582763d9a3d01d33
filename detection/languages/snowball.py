"""Snowball's stemmers, safe to call from any thread."""

from collections.abc import Callable
from threading import Lock

import Stemmer


def snowball(algorithm: str) -> Callable[[str], str]:
    stemmer, lock = Stemmer.Stemmer(algorithm, 0), Lock()  # it keeps state between calls

    def stem(word: str) -> str:
        with lock:
            return str(stemmer.stemWord(word))

    return stem
