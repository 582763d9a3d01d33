"""A small EPUB book, a JATS article and a notebook."""

import json

from tests.support.documents import zipped

FUNCTION = "def mean(values):\n    total = sum(values)\n\n    return total / len(values)"


def epub(*pages, css="", extra=None):
    """The pages are named, and listed in the manifest, in the opposite order to the spine's."""
    numbers = range(len(pages), 0, -1)
    items = "".join(
        f'<item id="p{at}" href="text/page%20{at}.xhtml" media-type="application/xhtml+xml"/>' for at in sorted(numbers)
    )
    spine = "".join(f'<itemref idref="p{at}"/>' for at in numbers)
    head = '<head><title/><link rel="stylesheet" href="../book.css"/></head>'
    spaces = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"'
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/index.opf"/></container>',
        "book/index.opf": '<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata><dc:title>The Sea</dc:title>'
        f"</metadata><manifest>{items}</manifest><spine>{spine}</spine></package>",
        "book/book.css": css,
        **{
            f"book/text/page {at}.xhtml": f"<html {spaces}>{head}<body>{page}</body></html>"
            for at, page in zip(numbers, pages, strict=True)
        },
    }
    return zipped({name: content for name, content in (parts | (extra or {})).items() if content is not None})


BOOK = epub(
    '<h1>Tides</h1><p>The moon<span epub:type="pagebreak">12</span> pulls the sea.'
    '<a epub:type="noteref" href="page%201.xhtml#n1" id="back">1</a></p><p><a id="x"/>Boats wait.</p>',
    '<h1>Harbours</h1><p>Walls keep waves out.<span class="pale">Padding that nobody sees.</span></p>'
    '<aside epub:type="footnote" id="n1" class="popup"><p><a href="page%202.xhtml#back">1</a> So does the sun.</p>'
    '</aside><nav epub:type="landmarks" hidden=""><ol><li><a href="#">Start of the book</a></li></ol></nav>',
    css="p { font-size: 0.9rem } .pale { color: #fff } .popup { display: none }",
)


def jats(body, *, back="", subset=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) Journal Publishing DTD v1.2//EN" "JATS.dtd"{subset}>
<article xmlns:xlink="http://www.w3.org/1999/xlink"><front>
<journal-meta><journal-id>sea</journal-id></journal-meta><article-meta>
<article-id pub-id-type="doi">10.5555/sea.1</article-id>
<title-group><article-title>Tides of <italic>narrow</italic> bays</article-title></title-group>
<contrib-group><contrib><name><surname>Author</surname><given-names>First</given-names></name></contrib>
<contrib><name><surname>Writer</surname><given-names>Second</given-names></name></contrib></contrib-group>
<aff><label>1</label>University of the Coast</aff>
<abstract><p>We measured how high the water rises in the bays of the northern coast.</p></abstract>
<kwd-group><kwd>tides</kwd><kwd>bays</kwd></kwd-group>
</article-meta></front><body>{body}</body><back>{back}</back></article>""".encode()


ARTICLE = jats(
    '<sec><label>1.</label><title>Introduction</title><p>The moon pulls the sea (<xref ref-type="bibr" rid="a">1'
    '</xref>,<xref ref-type="bibr" rid="b">2</xref>). Bays make it worse<xref ref-type="bibr" rid="b"/>.'
    '<xref ref-type="fn" rid="n"><sup>a</sup></xref></p><p>A sailor wrote:<disp-quote><p>The water came faster than a'
    " horse can run.</p></disp-quote>He was right.</p></sec>",
    back='<fn-group><fn id="n"><label>a</label><p>So do rivers.</p></fn></fn-group><ref-list><ref id="a">'
    "<element-citation><person-group><name><surname>Author</surname><given-names>F</given-names></name><etal/>"
    "</person-group><article-title>On tides</article-title><source>Sea Letters</source><year>2001</year>"
    "<volume>4</volume><issue>2</issue><fpage>10</fpage><lpage>19</lpage>"
    '<pub-id pub-id-type="doi">10.5555/tides.4</pub-id></element-citation></ref><ref id="b"><mixed-citation>Writer S.'
    ' <source>Bays</source>. London: Coast Press, 2005. <ext-link xlink:href="http://bays.example/book">Online</ext-link>'
    "</mixed-citation></ref></ref-list>",
)


def notebook(*cells, language="python"):
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}).encode()


def cell(kind, text, **rest):
    return {"cell_type": kind, "source": text.splitlines(keepends=True), **rest}


NOTEBOOK = notebook(
    cell("markdown", "# Tides\nWe take the **mean** height."),
    cell("code", FUNCTION, execution_count=3, outputs=[{"output_type": "stream", "text": ["Printed by the program"]}]),
    cell("code", "", execution_count=None),
    cell("code", "mean([1, 2])\n", execution_count=7),
)
