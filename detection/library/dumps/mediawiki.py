"""MediaWiki's XML dumps, such as Wikipedia's `pages-articles`. Each article's last revision is a page."""

import re
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase

from lxml import etree

from detection.corpus.records import parsed_time
from detection.library.dumps.page import DamagedDumpError, DumpedPage
from detection.library.dumps.wikitext import read_article
from detection.urls import is_web_address, wiki_name

ARTICLES = "0"
FILES_AND_CATEGORIES = ("-2", "6", "14")
_MAIN_PAGE = re.compile(r"(?<=/wiki/).*|(?<=title=).*|(?<=/)[^/?]*$")


def pages(stream: BufferedIOBase) -> Iterator[DumpedPage]:
    prefix, unshown, latest = "", frozenset[str](), ("", "")
    names = ("{*}siteinfo", "{*}revision", "{*}page")
    try:
        for _, element in etree.iterparse(stream, tag=names, huge_tree=True, resolve_entities=False):
            name = etree.QName(element).localname
            if name == "siteinfo":
                prefix = _MAIN_PAGE.sub("", element.findtext("{*}base", "").strip(), count=1)
                spaces = element.iterfind("{*}namespaces/{*}namespace")
                unshown = frozenset(one.text.casefold() for one in spaces if one.get("key") in FILES_AND_CATEGORIES)
            elif name == "revision":
                latest = max(latest, (element.findtext("{*}timestamp", ""), element.findtext("{*}text", "")))
            else:
                (edited, text), title, latest = latest, element.findtext("{*}title", ""), ("", "")
                if not is_web_address(url := prefix + wiki_name(title)):
                    raise DamagedDumpError
                if text and element.findtext("{*}ns") == ARTICLES and element.find("{*}redirect") is None:
                    yield DumpedPage(url, parsed_time(edited), partial(read_article, title, text, unshown), len(text))
            element.clear()
            if (before := element.getprevious()) is not None and before.tag == element.tag:
                element.getparent().remove(before)
    except (etree.XMLSyntaxError, AttributeError, ValueError) as error:
        raise DamagedDumpError from error
