"""Paragraphs on unrelated subjects, and short ways to check them against each other."""

from typing import get_args

from detection.analysis.analyser import analyse
from detection.document import Document
from detection.judging.judge import judge
from detection.judging.rules import Rules
from detection.matching.matcher import Matcher, Matches
from detection.matching.options import MatchOptions
from detection.source import Source
from detection.text.extracted import ExtractedText
from detection.verdicts import Standing

BEES = (
    "A honeybee colony survives the winter by clustering tightly around its queen. "
    "The workers shiver their flight muscles to keep the centre of the cluster warm. "
    "Stored honey fuels this effort until the willows blossom in early spring."
)
GLACIERS = (
    "Glaciers carve broad valleys by dragging frozen boulders across the bedrock. "
    "Meltwater then sorts the rubble into long ridges of gravel and sand. "
    "Geologists read these ridges to trace the retreat of the ancient ice."
)
VIOLINS = (
    "The belly of a violin is shaped from a wedge of seasoned spruce. "
    "Its maker taps the plate and listens before removing another thin shaving. "
    "Varnish protects the finished instrument but also softens its brightest overtones."
)
BREAD = (
    "Sourdough rises because wild yeasts and bacteria ferment the wet flour together. "
    "Bakers refresh their starter daily so that the acids never overwhelm it. "
    "A blast of steam in the oven gives the loaf its blistered crust."
)
RUSSIAN = (
    "Бобры перегораживают лесные ручьи плотинами из веток, ила и камней. "
    "Поднявшаяся вода скрывает вход в хатку от волков и рысей. "
    "Зимой семья питается корой осин, затопленных возле жилища ещё осенью."
)
BELARUSIAN = (
    "Буслы вяртаюцца на свае гнёзды ў канцы сакавіка, калі з палёў сыходзіць снег. "
    "Кожную вясну птушкі дабудоўваюць гняздо галінкамі і высцілаюць яго сухой травой. "
    "Птушаняты ўпершыню падымаюцца ў паветра толькі ў сярэдзіне лета."
)
CHINESE = (
    "茶农通常在清明节之前采摘最细嫩的茶芽。鲜叶摊放数小时以后要在铁锅里用手反复翻炒。"
    "高温能够阻止叶片继续氧化，从而保留翠绿的颜色和清新的香气。"
)


def paragraphs(*texts):
    return "\n\n".join(texts)


def letters(text):
    return sum(map(str.isalnum, text))


def source(url, text, **fields):
    return Source(url, analyse(text), **fields)


def document(text, name="essay.txt", **fields):
    return Document.of(ExtractedText(text, **fields), name, f"/works/{name}")


def check(text, *sources, problems=(), coverage=None, **rules):
    """`text` is a string or a Document, and the other keywords are those of Rules."""
    checked = document(text) if isinstance(text, str) else text
    return judged(checked, sources, rules=Rules(**rules), problems=problems, coverage=coverage)


def judged(checked, sources, *, options=MatchOptions(), rules=Rules(), problems=(), coverage=None):  # noqa: B008
    matches = Matcher(checked.analysed, options).match([*rules.files, *sources])
    return judge(checked, matches, rules, problems, coverage)


def judged_as(checked, findings):
    """The judgement on made-up matches, each a source, its standing and its passages. None is taken for a formula."""
    sources = {kind: tuple(one for one, standing, _ in findings if standing == kind) for kind in get_args(Standing)}
    excluded = tuple(one.url for one in sources["excluded_source"])
    rules = Rules(own=sources["own"], templates=sources["template"], excluded=excluded)
    return judge(
        checked, Matches([(one, passages) for one, _, passages in findings], [], MatchOptions("blocks")), rules
    )
