"""Paragraphs on unrelated subjects, and short ways to check them against each other."""

from detection.checking import Rules, build_report, make_document
from detection.reading import Reading
from detection.source import Source
from detection.text.analysis import analyse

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
    return make_document(Reading(text, **fields), name, f"/works/{name}")


def check(text, *sources, problems=(), coverage=None, **rules):
    """`text` is a string or a Document, and the other keywords are those of Rules."""
    checked = document(text) if isinstance(text, str) else text
    return build_report(checked, sources, rules=Rules(**rules), problems=problems, coverage=coverage)
