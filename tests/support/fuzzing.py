"""Mutants of a file that stay well-formed, and so get past the container to our own parsers."""

import io
import random
import re
import zipfile

from lxml import etree

from tests.support.documents import zipped

ODD_VALUES = ("", "0", "-1", "99999999999999999999", "1e999", "nan", "-5%", "0cm", "auto", "#", "x", "٣", "²", "1.5")
CONTROL_WORD = re.compile(rb"\\[a-z]+-?\d*")


def mutants(data, count, seed=0):
    chance = random.Random(seed)
    for _ in range(count):
        yield _package(data, chance) if data.startswith(b"PK") else _rtf(data, chance)


def _package(data, chance):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice([name for name in parts if re.search(r"(document|content|styles|numbering|notes)\.xml", name)])
    root = etree.fromstring(parts[name])
    elements = list(root.iterdescendants())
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
    return zipped(parts | {name: etree.tostring(root)})


def _rtf(data, chance):
    known, rate = CONTROL_WORD.findall(data), chance.choice([0.002, 0.02, 0.2])

    def mutated(word):
        number = chance.choice([b"", b"0", b"-1", b"65536", b"-99999999", b"55296", b"9" * 30])
        return chance.choice([word[0], *chance.choices(known)]).rstrip(b"-0123456789") + number

    return data[:6] + CONTROL_WORD.sub(lambda word: mutated(word) if chance.random() < rate else word[0], data[6:])
