"""Seeded pictures such as a lab report has. Those of one kind and one `tool` differ only in what a student got."""

import io
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tests.support.documents import ROLES, docx, paragraph, run
from tests.support.pictures import saved

WORDS = ["read", "write", "thread", "mutex", "buffer", "queue", "socket", "value", "result", "matrix", "node", "sum"]
SCREENS = ((800, 500), (980, 510), (1280, 720), (1920, 1080))


def _window(tool, size, ground):
    picture = Image.new("RGB", size, ground)
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(14 + tool % 3)
    draw.rectangle((0, 0, size[0], 30), "#dde1e7")
    draw.text((10, 6), f"Laboratory {tool}   File   Edit   View   Run   Help", "black", font)
    for at, colour in enumerate(("#c33", "#888", "#888"), 1):
        draw.rectangle((size[0] - 34 * at, 8, size[0] - 34 * at + 14, 22), outline=colour, width=2)
    return picture, draw, font


def console(tool, student, *, lines=None, one_digit=False):
    """The same words on every student's screen, with other numbers in the last `lines`, in all, or in `one_digit`."""
    same, own = random.Random(tool), random.Random(f"{tool} {student}")
    picture, draw, font = _window(tool, SCREENS[tool % 4], "#0c0c0c")
    count = same.randint(8, 20)
    for row in range(count):
        number = (own if row >= count - (lines or count) and not one_digit else same).randint(10_000, 99_999)
        number += 3 * student if one_digit and row == count - 1 else 0
        draw.text((8, 40 + 21 * row), f"{' '.join(same.sample(WORDS, same.randint(2, 7)))} = {number}", "#ccc", font)
    return picture


def dialog(tool, student):
    same, own = random.Random(tool), random.Random(f"{tool} {student}")
    picture, draw, font = _window(tool, (same.randint(480, 700), 340), "#f0f0f0")
    for top in range(50, 280, 46):
        draw.text((20, top + 4), " ".join(same.sample(WORDS, 2)), "black", font)
        draw.rectangle((170, top, 440, top + 26), "white", "#777")
        draw.text((176, top + 4), str(own.randint(100, 9999)), "black", font)
    draw.rectangle((340, 295, 440, 322), "#ddd", "#06c")
    draw.text((378, 300), "OK", "black", font)
    return picture


def plot(tool, student):
    """The same axes and nearly the same curve, as when a class measures one law."""
    same, own = np.random.default_rng(tool), np.random.default_rng([tool, student])
    picture = Image.new("RGB", (1280, 960), "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(26)
    for step in range(9):
        draw.line((140 + 130 * step, 100, 140 + 130 * step, 860), "#ddd", 2)
        draw.text((125 + 130 * step, 875), str(step * (tool % 7 + 2)), "black", font)
        draw.text((70, 845 - 95 * step), f"{step * 0.5}", "black", font)
    draw.rectangle((140, 100, 1180, 860), outline="black", width=2)
    draw.text((480, 40), f"Time of the {WORDS[tool % 12]} against size", "black", font)
    values = 780 - np.cumsum(same.uniform(0, 70, 14)) + own.normal(0, 9, 14)
    points = [(140 + 80 * at, value) for at, value in enumerate(values.tolist())]
    draw.line(points, ("#1f77b4", "#d62728", "#e6c200")[tool % 3], 4)
    return picture.reduce(2)


def photograph(tool, student=0):
    own = np.random.default_rng([tool, student])
    layers = (Image.fromarray(own.integers(0, 256, (side, side * 4 // 3, 3), np.uint8)) for side in (6, 24, 96))
    shades = [np.asarray(layer.resize((1000, 750), Image.Resampling.BICUBIC)) for layer in layers]
    return Image.fromarray((0.5 * shades[0] + 0.35 * shades[1] + 0.15 * shades[2]).astype(np.uint8)).filter(
        ImageFilter.SMOOTH
    )


def recompressed(picture, quality=60):
    return Image.open(io.BytesIO(saved(picture, "JPEG", quality=quality))).convert("RGB")


def scaled(picture, scale):
    return picture.resize((round(picture.width * scale), round(picture.height * scale)), Image.Resampling.LANCZOS)


def cropped(picture, left, top, right, bottom):
    width, height = picture.size
    return picture.crop((int(left * width), int(top * height), int((1 - right) * width), int((1 - bottom) * height)))


def report(text, *pictures, before="", width_cm=16, creator="", editor="", created="", revisions=()):
    """A DOCX file with the pictures after its text, and with these properties."""
    drawings = "".join(
        f'<w:p><w:r><w:drawing><wp:inline><wp:extent cx="{width_cm * 360_000}"'
        f' cy="{width_cm * 360_000 * one.height // one.width}"/><a:graphic>'
        f'<a:blip xmlns:r="{ROLES}" r:embed="p{at}"/></a:graphic></wp:inline></w:drawing></w:r></w:p>'
        for at, one in enumerate(pictures)
    )
    linked = {f"p{at}": ("image", f"media/{at}.png", saved(one, compress_level=1)) for at, one in enumerate(pictures)}
    core = f"<creator>{creator}</creator><lastModifiedBy>{editor}</lastModifiedBy><created>{created}</created>"
    rsids = "".join(f'<w:rsid w:val="{one}"/>' for one in revisions)
    extra = {
        "docProps/core.xml": f"<core>{core}</core>",
        "word/settings.xml": f'<w:settings xmlns:w="w">{rsids}</w:settings>',
    }
    body = before + drawings + paragraph(run(text)) if before else paragraph(run(text)) + drawings
    return docx(body, linked=linked, extra=extra)
