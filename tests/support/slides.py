"""Small PPTX files, whole enough for LibreOffice to open. Places are in points, on a slide of 720 by 540."""

from itertools import count

from PIL import Image

from tests.support.documents import ROLES, zipped
from tests.support.pictures import saved

DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
NAMESPACES = (
    f'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" xmlns:a="{DRAWING}/main" xmlns:r="{ROLES}"'
)
WORDS = "The moon pulls the sea."
FOOTER, MOTTO, NOTES = "Faculty of Oceans", "Knowledge sails", "Remember to mention the storm."
NIGHT = saved(Image.new("RGB", (40, 30), (10, 20, 60)), "JPEG")
_ids = count(10)


def paint(colour, change=""):
    kind = "srgbClr" if len(colour) == 6 else "schemeClr"
    return f'<a:solidFill><a:{kind} val="{colour}">{change}</a:{kind}></a:solidFill>'


def line(text=WORDS, look="", size="", layout=""):
    return f"<a:p>{layout}<a:r><a:rPr {size and f'sz={size!r}'}>{look}</a:rPr><a:t>{text}</a:t></a:r></a:p>"


def frame(box, extra=""):
    x, y, width, height = (12_700 * one for one in box)
    return f'<a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/>{extra}'


def shape(text="", box=(50, 150, 600, 60), fill="<a:noFill/>", placeholder="", styles="", body="", names=""):
    outline = f'<a:xfrm>{frame(box)}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{fill}' if box else ""
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{next(_ids)}" name="" {names}/><p:cNvSpPr/>'
        f"<p:nvPr>{placeholder and f'<p:ph {placeholder}/>'}</p:nvPr></p:nvSpPr><p:spPr>{outline}</p:spPr>"
        f"<p:txBody><a:bodyPr>{body}</a:bodyPr><a:lstStyle>{styles}</a:lstStyle>{text or '<a:p/>'}</p:txBody></p:sp>"
    )


def held(text, placeholder='type="title"'):
    return shape(text, None, placeholder=placeholder)


def picture(box=(0, 100, 720, 300)):
    return (
        f'<p:pic><p:nvPicPr><p:cNvPr id="{next(_ids)}" name=""/><p:cNvPicPr/><p:nvPr/></p:nvPicPr><p:blipFill>'
        f'<a:blip r:embed="image"/><a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr><a:xfrm>{frame(box)}'
        '</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>'
    )


def group(shapes, box, own):
    inner = frame(own).replace("a:off", "a:chOff").replace("a:ext", "a:chExt")
    return (
        f'<p:grpSp><p:nvGrpSpPr><p:cNvPr id="{next(_ids)}" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>'
        f"<p:grpSpPr><a:xfrm>{frame(box, inner)}</a:xfrm></p:grpSpPr>{shapes}</p:grpSp>"
    )


def graphic(content, kind):
    return (
        f'<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="{next(_ids)}" name=""/><p:cNvGraphicFramePr/><p:nvPr/>'
        f"</p:nvGraphicFramePr><p:xfrm>{frame((50, 300, 600, 150))}</p:xfrm><a:graphic>"
        f'<a:graphicData uri="{DRAWING}/{kind}">{content}</a:graphicData></a:graphic></p:graphicFrame>'
    )


def table(text, fill=""):
    cell = f"<a:tc><a:txBody><a:bodyPr/>{text}</a:txBody><a:tcPr>{fill}</a:tcPr></a:tc>"
    grid = '<a:tblPr/><a:tblGrid><a:gridCol w="7000000"/></a:tblGrid>'
    return graphic(f'<a:tbl>{grid}<a:tr h="500000">{cell}</a:tr></a:tbl>', "table")


CHART = graphic(f'<c:chart xmlns:c="{DRAWING}/chart" r:id="chart"/>', "chart")
SMART_ART = graphic(f'<d:relIds xmlns:d="{DRAWING}/diagram" r:dm="diagramData"/>', "diagram")


def part(tag, shapes, background="", attributes="", after=""):
    back = background and f"<p:bg><p:bgPr>{background}<a:effectLst/></p:bgPr></p:bg>"
    tree = f'<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>{shapes}'
    return f"<p:{tag} {NAMESPACES} {attributes}><p:cSld>{back}<p:spTree>{tree}</p:spTree></p:cSld>{after}</p:{tag}>"


def slide(shapes, *, background="", hidden=False, layout=1, notes="", after=""):
    """Layout 1 is plain, 2 is dark, 3 has a dark band, and the body of 4 is white."""
    return part("sld", shapes, background, 'show="0"' * hidden, after), layout, notes


def _links(**targets):
    items = (
        f'<Relationship Id="{key}" Type="{ROLES}/{key.rstrip("0123456789")}" Target="{to}"/>'
        for key, to in targets.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{"".join(items)}</Relationships>'


def _level(look, size=2000):
    return f'<a:lvl1pPr><a:defRPr sz="{size}">{look}</a:defRPr></a:lvl1pPr>'


def _design():
    accents = [*(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink"]
    colours = {"dk1": "000000", "lt1": "FFFFFF", "dk2": "102040", "lt2": "EEEEEE"} | dict.fromkeys(accents, "3060C0")
    scheme = "".join(f'<a:{name}><a:srgbClr val="{value}"/></a:{name}>' for name, value in colours.items())
    names = 'bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" ' + " ".join(f'{name}="{name}"' for name in accents)
    title = shape(line("Click to add a title"), (50, 20, 600, 60), placeholder='type="title"')
    body = {"box": (50, 100, 600, 180), "placeholder": 'type="body" idx="1"'}
    footer = shape("", (50, 500, 300, 30), placeholder='type="ftr" idx="2"')
    layouts = [
        part("sldLayout", title + shape(**body) + footer),
        part("sldLayout", title + shape(**body), paint("tx2")),
        part("sldLayout", title + shape(box=(0, 90, 720, 200), fill=paint("tx2")) + shape(**body)),
        part("sldLayout", title + shape(**body, styles=_level(paint("bg1")))),
    ]
    listed = "".join(f'<p:sldLayoutId id="{2147483650 + at}" r:id="slideLayout{at}"/>' for at in range(1, 5))
    styles = "".join(f"<p:{kind}Style>{_level(paint('tx1'))}</p:{kind}Style>" for kind in ("title", "body", "other"))
    after = f"<p:clrMap {names}/><p:sldLayoutIdLst>{listed}</p:sldLayoutIdLst><p:txStyles>{styles}</p:txStyles>"
    on_master = title + shape(**body) + footer + shape(line(MOTTO), (450, 500, 250, 30))
    parts = {
        "ppt/theme/theme1.xml": f'<a:theme {NAMESPACES}><a:themeElements><a:clrScheme name="Sea">{scheme}</a:clrScheme>'
        "</a:themeElements></a:theme>",
        "ppt/slideMasters/slideMaster1.xml": part("sldMaster", on_master, paint("bg1"), after=after),
        "ppt/slideMasters/_rels/slideMaster1.xml.rels": _links(
            theme="../theme/theme1.xml",
            **{f"slideLayout{at}": f"../slideLayouts/slideLayout{at}.xml" for at in range(1, 5)},
        ),
    }
    for at, layout in enumerate(layouts, 1):
        parts[f"ppt/slideLayouts/slideLayout{at}.xml"] = layout
        parts[f"ppt/slideLayouts/_rels/slideLayout{at}.xml.rels"] = _links(
            slideMaster="../slideMasters/slideMaster1.xml"
        )
    return parts


def pptx(*slides, image=NIGHT, extra=None):
    """The files of the slides are numbered backwards, as they may be once slides have been moved."""
    parts, numbers = _design(), range(len(slides), 0, -1)
    for at, (markup, layout, notes) in zip(numbers, slides, strict=True):
        links = {"slideLayout": f"../slideLayouts/slideLayout{layout}.xml", "image": "../media/image.jpeg"}
        links |= {"chart": "../charts/chart.xml", "diagramData": "../diagrams/data.xml"}
        if notes:
            links["notesSlide"] = f"../notesSlides/notesSlide{at}.xml"
            parts[f"ppt/notesSlides/notesSlide{at}.xml"] = part(
                "notes", shape(notes, placeholder='type="body" idx="1"')
            )
        parts |= {f"ppt/slides/slide{at}.xml": markup, f"ppt/slides/_rels/slide{at}.xml.rels": _links(**links)}
    listed = "".join(f'<p:sldId id="{255 + at}" r:id="slide{at}"/>' for at in numbers)
    chart_title = f"<c:title><c:tx><c:rich><a:bodyPr/>{line('Heights by month')}</c:rich></c:tx></c:title>"
    return zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/><Override PartName="/ppt/presentation.xml"'
            ' ContentType="application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"/>'
            "</Types>",
            "_rels/.rels": _links(officeDocument="ppt/presentation.xml"),
            "ppt/presentation.xml": f'<p:presentation {NAMESPACES}><p:sldMasterIdLst><p:sldMasterId id="2147483648"'
            f' r:id="slideMaster"/></p:sldMasterIdLst><p:sldIdLst>{listed}</p:sldIdLst>'
            '<p:sldSz cx="9144000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/></p:presentation>',
            "ppt/_rels/presentation.xml.rels": _links(
                slideMaster="slideMasters/slideMaster1.xml", **{f"slide{at}": f"slides/slide{at}.xml" for at in numbers}
            ),
            "ppt/media/image.jpeg": image,
            "ppt/charts/chart.xml": f'<c:chartSpace xmlns:c="{DRAWING}/chart" {NAMESPACES}><c:chart>{chart_title}'
            "<c:plotArea><c:barChart><c:barDir val='col'/><c:ser><c:idx val='0'/><c:order val='0'/><c:val><c:numLit>"
            "<c:ptCount val='1'/><c:pt idx='0'><c:v>4</c:v></c:pt></c:numLit></c:val></c:ser></c:barChart></c:plotArea>"
            "</c:chart></c:chartSpace>",
            "ppt/diagrams/data.xml": f'<d:dataModel xmlns:d="{DRAWING}/diagram" {NAMESPACES}><d:ptLst>'
            f"<d:pt><d:t><a:bodyPr/>{line('Ebb follows flood')}</d:t></d:pt></d:ptLst></d:dataModel>",
            **parts,
            **(extra or {}),
        }
    )


_NUMBERED = '<a:pPr><a:buAutoNum type="arabicPeriod"/></a:pPr>'
TALK = pptx(
    slide(
        held(line("Water rises", layout=_NUMBERED) + line("Water falls", layout=_NUMBERED), 'type="body" idx="1"')
        + held(line("Tides"))
        + table(line("Spring tide"))
        + held(line(FOOTER), 'type="ftr" idx="2"'),
        notes=line(NOTES),
    ),
    slide(held(line("Spare")) + shape(line("Kept for questions")), hidden=True),
    slide(held(line("Harbours")) + group(shape(line("Boats wait")), (0, 0, 720, 540), (0, 0, 720, 540)) + CHART),
)

WHITE, BODY = line(look=paint("bg1")), 'type="body" idx="1"'
CASES = {
    "plain": (shape(line()), {}, ""),
    "white on white": (shape(WHITE), {}, "white_text"),
    "white by its layout": (held(line(), BODY), {"layout": 4}, "white_text"),
    "white by its layout, on a dark slide": (held(line(), BODY), {"layout": 4, "background": paint("000000")}, ""),
    "black by its master, on a black slide": (held(line(), BODY), {"background": paint("000000")}, "white_text"),
    "black that is lightened": (
        shape(line(look=paint("tx1", '<a:lumMod val="5000"/><a:lumOff val="95000"/>'))),
        {},
        "white_text",
    ),
    "white on a dark layout": (shape(WHITE), {"layout": 2}, ""),
    "white on the layout's band": (shape(WHITE), {"layout": 3}, ""),
    "white beside the layout's band": (shape(WHITE, (50, 400, 600, 60)), {"layout": 3}, "white_text"),
    "white in a dark box": (shape(WHITE, fill=paint("tx2")), {}, ""),
    "white in a white box on a dark slide": (shape(WHITE, fill=paint("bg1")), {"layout": 2}, "white_text"),
    "white over a picture": (picture() + shape(WHITE), {}, ""),
    "white and yellow over a picture": (
        picture() + shape(WHITE.replace("</a:p>", "") + line("Look", paint("FFFF00")).replace("<a:p>", "")),
        {},
        "",
    ),
    "white on a picture as background": (
        shape(WHITE),
        {"background": '<a:blipFill><a:blip r:embed="image"/></a:blipFill>'},
        "",
    ),
    "white in a dark cell": (table(WHITE, paint("tx2")), {}, ""),
    "white in a white cell": (table(WHITE, paint("bg1")), {}, "white_text"),
    "white over a dark table": (table("<a:p/>", paint("tx2")) + shape(WHITE, (50, 300, 500, 30)), {}, ""),
    "black beside a black triangle": (
        shape(box=(0, 0, 720, 540), fill=paint("tx1")).replace('"rect"', '"rtTriangle"')
        + shape(line(look=paint("tx1")), (450, 50, 250, 60)),
        {},
        "",
    ),
    "tiny": (shape(line(size="200")), {}, "tiny_text"),
    "transparent": (shape(line(look=paint("000000", '<a:alpha val="0"/>'))), {}, "hidden_text"),
    "off the slide": (shape(line(), (800, 100, 300, 60)), {}, "hidden_text"),
    "partly off the slide": (shape(line(), (500, 100, 300, 60)), {}, ""),
    "moved off by its group": (group(shape(line()), (0, 600, 720, 540), (0, 0, 720, 540)), {}, "hidden_text"),
    "moved on by its group": (
        group(shape(line(), (1050, 150, 600, 60)), (0, 0, 720, 540), (1000, 0, 720, 540)),
        {},
        "",
    ),
    "under a box": (shape(line()) + shape(box=(0, 100, 720, 300), fill=paint("bg1")), {}, "hidden_text"),
    "under a photograph": (shape(line()) + picture(), {}, "hidden_text"),
    "under a tinted glass": (
        shape(line()) + shape(box=(0, 100, 720, 300), fill=paint("FFFF00", '<a:alpha val="30000"/>')),
        {},
        "",
    ),
}
"""A slide's shapes, its other settings, and how its text is concealed."""
