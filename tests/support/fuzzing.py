"""Mutants of a file that stay well-formed, and so get past the container to our own parsers."""

import io
import json
import random
import re
import zipfile

from lxml import etree

from tests.support.documents import zipped

ODD_VALUES = ("", "0", "-1", "99999999999999999999", "1e999", "nan", "-5%", "0cm", "auto", "#", "x", "٣", "²", "1.5")
READ_PART = re.compile(
    r"(document|content|styles|numbering|notes|presentation|(slide|Slide|Layout|Master|theme)1|data|chart)\.xml"
    r"|\.(opf|xhtml)$"
)
CONTROL_WORD = re.compile(rb"\\[a-z]+-?\d*")


def mutants(data, count, seed=0):
    chance = random.Random(seed)
    for _ in range(count):
        yield {b"PK": _package, b"<?": _xml, b'{"': _json}.get(data[:2], _rtf)(data, chance)


def _package(data, chance):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice([name for name in parts if READ_PART.search(name)])
    return zipped(parts | {name: _xml(parts[name], chance)})


def _xml(markup, chance):
    root = etree.fromstring(markup)
    elements = list(root.iterdescendants("*"))
    for element in chance.sample(elements, min(len(elements), chance.choice([1, 10, 100]))):
        other, action = chance.choice(elements), chance.randrange(5)
        if action == 0:
            element.tag = other.tag
        elif action == 1:
            element.attrib.clear()
        elif action == 2 and element is not other and element not in other.iterancestors():
            other.append(element)
        else:
            for key in element.attrib:
                element.set(key, chance.choice([*ODD_VALUES, *other.attrib.values()]))
    return etree.tostring(root)


def _json(data, chance):
    def mutated(value):
        if chance.random() < 0.03:
            return chance.choice([*ODD_VALUES, None, 7, True, [], {}, [[]], [{}], "\ud800"])
        if isinstance(value, dict):
            return {key: mutated(one) for key, one in value.items()}
        return list(map(mutated, value)) if isinstance(value, list) else value

    return json.dumps(mutated(json.loads(data))).encode()


def _rtf(data, chance):
    known, rate = CONTROL_WORD.findall(data), chance.choice([0.002, 0.02, 0.2])

    def mutated(word):
        number = chance.choice([b"", b"0", b"-1", b"65536", b"-99999999", b"55296", b"9" * 30])
        return chance.choice([word[0], *chance.choices(known)]).rstrip(b"-0123456789") + number

    return data[:6] + CONTROL_WORD.sub(lambda word: mutated(word) if chance.random() < rate else word[0], data[6:])
