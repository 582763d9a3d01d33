"""A file per language, and translation between them."""

from detection.languages.belarusian import BELARUSIAN
from detection.languages.chinese import CHINESE
from detection.languages.english import ENGLISH
from detection.languages.russian import RUSSIAN

# A word in another script than its paragraph's is read in the first language here that has its script.
LANGUAGES = {language.code: language for language in (ENGLISH, RUSSIAN, BELARUSIAN, CHINESE)}
