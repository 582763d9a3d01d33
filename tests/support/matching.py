"""Short texts in each language, written for the tests, and a one-line way to match two."""

from detection.analysis.analyser import analyse
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions

BORROWED = {
    "en": "Beavers build their dams from willow branches, mud and stones, and repair them every autumn before the "
    "frost. The pond behind a dam floods the meadow and drowns the nearest birches within two summers. Frogs, herons "
    "and dragonflies then colonise the shallow water along its reedy margins. When the colony finally moves upstream, "
    "the silted basin turns into an unusually fertile pasture.",
    "ru": "Бобры строят плотины из ивовых веток, ила и камней и чинят их каждую осень перед заморозками. Пруд за "
    "плотиной заливает луг и губит ближайшие берёзы всего за два лета. Лягушки, цапли и стрекозы быстро заселяют "
    "мелководье вдоль заросших тростником берегов. Когда семья уходит вверх по течению, заиленная котловина "
    "превращается в плодородное пастбище.",
    "be": "Бабры будуюць плаціны з вярбовых галінак, глею і камянёў і рамантуюць іх кожную восень перад замаразкамі. "
    "Сажалка за плацінай залівае луг і губіць бліжэйшыя бярозы ўсяго за два леты. Жабы, чаплі і стракозы хутка "
    "засяляюць мелкаводдзе ўздоўж зарослых трыснягом берагоў. Калі сям'я сыходзіць уверх па цячэнні, заглееная "
    "катлавіна ператвараецца ва ўрадлівую пашу.",
    "zh": "河狸用柳枝、淤泥和石块修筑水坝，并且每年秋天在霜冻之前加以修补。"
    "水坝后面的池塘淹没草地，两个夏天就能泡死附近的桦树。"
    "青蛙、苍鹭和蜻蜓随后占据了长满芦苇的浅水区域。等到河狸一家迁往上游，淤积的洼地就变成格外肥沃的牧场。",
}
OWN = {
    "en": "The night train to the coast leaves from the oldest platform of the station. Its conductor collects tickets "
    "with a brass punch that belonged to his grandfather. Most passengers fall asleep before the first tunnel.",
    "ru": "Ночной поезд к морю отправляется с самой старой платформы вокзала. Проводник проверяет билеты латунным "
    "компостером своего деда. Большинство пассажиров засыпает ещё до первого тоннеля.",
    "be": "Начны цягнік да мора адпраўляецца з самай старой платформы вакзала. Праваднік правярае білеты латуневым "
    "кампосцерам свайго дзеда. Большасць пасажыраў засынае яшчэ да першага тунэля.",
    "zh": "开往海边的夜车从车站最老的月台出发。列车员用祖父留下的黄铜剪子检票。多数乘客在进入第一条隧道以前便睡着了。",
}
OTHER = {
    "en": "A violin maker chooses spruce that grew slowly on a cold northern slope. The planks dry in an attic for a "
    "decade before any chisel touches them. Varnish is applied in thin coats and hardened by sunlight.",
    "ru": "Скрипичный мастер выбирает ель, которая медленно росла на холодном северном склоне. Доски сохнут на чердаке "
    "десять лет, прежде чем их коснётся стамеска. Лак наносят тонкими слоями и сушат на солнце.",
    "be": "Скрыпічны майстар выбірае елку, якая павольна расла на халодным паўночным схіле. Дошкі сохнуць на гарышчы "
    "дзесяць гадоў, перш чым іх кране стамеска. Лак наносяць тонкімі слаямі і сушаць на сонцы.",
    "zh": "制琴师挑选在寒冷北坡缓慢生长的云杉。木板要在阁楼晾十年，凿子才会碰它。清漆薄薄地刷许多遍，再靠阳光晒硬。",
}
# In everyday words, which are known in every language.
LIGHTHOUSE = {
    "en": "The old lighthouse stands on a rocky island near the entrance to the bay. Every evening the keeper "
    "climbed the iron staircase and lit the big lamp. In winter heavy storms often delayed the boat with provisions, "
    "so a stock of flour, salt and kerosene was always kept in the cellar. Captains knew this light from afar and "
    "calmly steered their ships into port.",
    "ru": "Старый маяк стоит на скалистом острове около входа в бухту. Каждый вечер смотритель поднимался по "
    "железной лестнице и зажигал большую лампу. Зимой сильные штормы часто задерживали лодку с продуктами, поэтому в "
    "погребе всегда хранили запас муки, соли и керосина. Капитаны узнавали этот огонь издалека и спокойно вели "
    "корабли в порт.",
    "be": "Стары маяк стаіць на скалістым востраве каля ўваходу ў бухту. Кожны вечар наглядчык падымаўся па жалезнай"
    " лесвіцы і запальваў вялікую лямпу. Зімой моцныя штормы часта затрымлівалі лодку з прадуктамі, таму ў склепе "
    "заўсёды захоўвалі запас мукі, солі і газы. Капітаны пазнавалі гэты агонь здалёк і спакойна вялі караблі ў порт.",
    "zh": "古老的灯塔矗立在海湾入口附近的一座岩石岛上。每天傍晚，看守人都会爬上铁楼梯，点亮那盏大灯。"
    "冬天，猛烈的风暴常常耽误运送食品的小船，所以地窖里总是储存着面粉、盐和"
    "煤油。船长们远远就能认出这道灯光，放心地把船驶进港口。",
}
LIGHTHOUSES = LIGHTHOUSE | {
    "de": "Der alte Leuchtturm steht auf einer felsigen Insel nahe der Einfahrt zur Bucht. Jeden Abend stieg der "
    "Wärter die eiserne Treppe hinauf und zündete die große Lampe an. Im Winter hielten schwere Stürme das Boot mit "
    "den Lebensmitteln oft auf, deshalb lag im Keller immer ein Vorrat an Mehl, Salz und Petroleum. Die Kapitäne "
    "erkannten dieses Licht von weitem und steuerten ihre Schiffe ruhig in den Hafen.",
    "uk": "Старий маяк стоїть на скелястому острові біля входу до бухти. Щовечора доглядач піднімався залізними "
    "сходами й запалював велику лампу. Узимку сильні шторми часто затримували човен із продуктами, тому в льоху завжди "
    "зберігали запас борошна, солі та гасу. Капітани впізнавали цей вогонь здалеку і спокійно вели кораблі до порту.",
}
ON_THE_LIGHTHOUSE = {
    "ru": "Смотритель живёт на маяке, и зимой корабли видят огонь в шторм. Капитан покупает на острове соль, а в порту "
    "муку. Лампа в бухте гаснет, когда лодка не везёт керосин.",
    "en": "Tourists reach the island by boat in summer, and pay to see the lamp. The port has no keeper now, since "
    "ships find the bay by satellite. A museum in the cellar sells postcards of captains and storms.",
}
"""Honest texts on the same subject."""


def passages(document, source, **options):
    return Matcher(analyse(document), MatchOptions(**options)).passages(analyse(source))


def matched(document, source, **options):
    """The text of each sentence match."""
    found = passages(document, source, **options)
    return [document[match.start : match.end] for passage in found for match in passage.sentences]


def sentences_of(text):
    analysed = analyse(text)
    return [text[start:end] for start, end in zip(analysed.sentence_starts, analysed.sentence_ends, strict=True)]
