"""Words without their accents and apostrophes."""

import re
import unicodedata

from detection.text.characters import APOSTROPHES, COMBINING, INVISIBLE, LOOSE_ACCENTS, SOFT_HYPHEN

_PLAIN = re.compile("[0-9A-Za-zА-я\u4e00-\u9fff]*+")
"""Most words are spelt with these alone, and are bare as they stand."""
_IGNORED = re.compile(f"[{APOSTROPHES}{LOOSE_ACCENTS}{INVISIBLE}{SOFT_HYPHEN}]")
# Every accent but the breve, which makes `й` and `ў` letters of their own. So `ё` is `е`, and stress marks vanish.
_ACCENTS = re.compile(f"[{COMBINING}](?<![иИуУu]\u0306)")
# Radicals, each with the ideograph that it passes for. NFKD knows the Kangxi radicals, but not these.
_RADICALS = (
    "⺁厂 ⺂乛 ⺃乚 ⺄乙 ⺅亻 ⺆冂 ⺈刀 ⺉刂 ⺊卜 ⺌小 ⺍小 ⺎兀 ⺏尣 ⺐尢 ⺒巳 ⺓幺 ⺔彑 ⺕彐 ⺖忄 ⺗心 ⺘扌 ⺙攵 "
    "⺛旡 ⺜日 ⺝月 ⺞歺 ⺟母 ⺠民 ⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺥爫 ⺦丬 ⺧牛 ⺨犭 ⺩王 ⺫目 ⺬示 ⺭礻 ⺯糹 ⺰纟 ⺱罓 ⺲罒 "
    "⺴冗 ⺶羊 ⺹耂 ⺺肀 ⺻聿 ⺼肉 ⺾艹 ⺿艹 ⻀艹 ⻁虎 ⻂衤 ⻃覀 ⻄西 ⻅见 ⻆角 ⻈讠 ⻉贝 ⻋车 ⻌辶 ⻍辶 ⻎辶 ⻏邑 "
    "⻐钅 ⻑長 ⻒镸 ⻓长 ⻔门 ⻖阝 ⻗雨 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 ⻝食 ⻟飠 ⻠饣 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 "
    "⻩黄 ⻪黾 ⻫斉 ⻬齐 ⻭歯 ⻮齿 ⻯竜 ⻰龙 ⻱龜 ⻲亀 ⻳龟 "
)
IDEOGRAPHS = {ord(pair[0]): pair[1] for pair in _RADICALS.split()}
# What text that was pasted from a PDF file has for Calibri's ligatures, and for the `i` under an accent.
_PLAIN_FORMS = IDEOGRAPHS | str.maketrans({"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf", "ı": "i"})


def bare(word: str) -> str:
    """The letters that a reader sees, without accents or apostrophes."""
    if _PLAIN.fullmatch(word):
        return word
    decomposed = unicodedata.normalize("NFKD", _IGNORED.sub("", word).translate(_PLAIN_FORMS))
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))
