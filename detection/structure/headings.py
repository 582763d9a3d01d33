"""The headings that open and close a bibliography or a table of contents, in the four languages.

The patterns are written for `squeezed` lines: in lower case, without numbering, spaces or punctuation.
"""

import re

_NUMBERING = re.compile(r"^\W*(?:(?:[IVX]+|[一二三四五六七八九十]+)[\s.、)）]+|第.{1,3}[章节節])")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
# Belarusian is often typed with a Latin i, and Russian without ё.
_SPELLINGS = str.maketrans("іўё", "iуе")


def squeezed(line: str) -> str:
    return _NOT_LETTERS.sub("", _NUMBERING.sub("", line)).lower().translate(_SPELLINGS)


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns).translate(_SPELLINGS))


_USED_RU = (
    "(?:использованн|используем|цитированн|цитируем|рекомендуем|рекомендованн|основн|дополнительн)(?:ая|ой|ые|ых)"
)
_WORKS_RU = "(?:литератур[аы]|(?:литературных|информационных)?источник(?:и|ов)(?:информации)?|интернетресурсов)"
_USED_BE = "(?:выкарыстан|цытаван|рэкамендаван|асноўн)(?:ая|ай|ыя|ых)"
_WORKS_BE = "(?:літаратур[аы]|крыніцы?)"

BIBLIOGRAPHY = _any_of(
    f"(?:список|перечень)?(?:{_USED_RU})?{_WORKS_RU}(?:и(?:{_USED_RU})?{_WORKS_RU})?(?:references)?",
    "библиография|библиографическ(?:ийсписок(?:литературы)?|иессылки)|списокпубликаций(?:соискателя|автора)?",
    f"(?:спіс|пералік)?(?:{_USED_BE})?{_WORKS_BE}(?:і(?:{_USED_BE})?{_WORKS_BE})?(?:references)?",
    "бібліяграфія|бібліяграфічныспіс|спіспублікацый(?:суіскальніка|аўтара)?",
    "(?:listof)?(?:selected|cited)?(?:references?|bibliography|sources|literature)(?:list|cited|used|andnotes)?",
    "works(?:cited|consulted)|notesandreferences",
    "(?:主要)?(?:[参參]考|引用|[征徵]引)(?:文[献獻]|[资資]料|[书書]目)(?:references)?",
)
CONTENTS = _any_of("содержание|оглавление", "змест", "(?:tableof)?contents", "目[录錄次](?:contents)?")
# Every heading above holds one of these. Looking for them first spares most texts the walk through their lines.
STEMS = (
    *("тератур", "таратур", "источник", "ресурс", "крыніц", "крынiц", "ограф", "яграф", "публи", "публі", "публi"),
    *("содержание", "оглавление", "змест", "reference", "bibliography", "sources", "literature", "contents"),
    *("workscited", "worksconsulted", "文献", "文獻", "资料", "資料", "目"),
)
# How the heading of whatever follows a bibliography begins.
SEQUEL = _any_of(
    "приложени[ея]|глава|благодарност",
    "дадат(?:ак|кі)|раздзел|падзяк",
    "appendi(?:x|ces)|annex|chapter|acknowledge?ments?",
    "附[录錄件]|致[谢謝]|[后後][记記]",
)
