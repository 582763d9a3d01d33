"""Pictures of text, of diagrams and of scenery, and files that hold them."""

import io
import textwrap
from itertools import accumulate

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from detection.text.characters import COMMON_HAN
from tests.support.documents import ROLES, docx


def font(text, pixels):
    return ImageFont.truetype("NotoSerifCJK-Regular.ttc" if COMMON_HAN.search(text) else "DejaVuSerif.ttf", pixels)


def printed(text, pixels=28):
    """The paragraph in black on white, as a screenshot shows it."""
    rows = textwrap.wrap(text, 28 if COMMON_HAN.search(text) else 60)
    picture = Image.new("L", (pixels * 38, pixels * (3 * len(rows) + 4) // 2), 255)
    for number, row in enumerate(rows):
        ImageDraw.Draw(picture).text((pixels, pixels * (1 + 1.5 * number)), row, 0, font(text, pixels))
    return picture


def diagram(labels):
    """A flow chart with a title."""
    picture = Image.new("L", (1100, 800), 255)
    pen, face = ImageDraw.Draw(picture), font("".join(labels), 24)
    pen.text((150, 20), ", ".join(labels), 0, face)
    for number, label in enumerate(labels):
        left, top = 80 + 520 * (number % 2), 200 + 200 * (number // 2)
        pen.rectangle((left, top, left + 380, top + 90), outline=0, width=3)
        pen.line((left + 190, top + 90, left + 190, top + 200), 0, 3)
        pen.text((left + 30, top + 30), label, 0, face)
    return picture


def scenery(seed):
    """Clouds and grain at every scale, as a photograph has."""
    chance = np.random.default_rng(seed)
    layers = (Image.fromarray(chance.integers(0, 256, (side, side), np.uint8)) for side in (6, 30, 120, 300))
    mixed = np.mean([np.asarray(layer.resize((900, 600), Image.Resampling.BICUBIC)) for layer in layers], axis=0)
    return Image.fromarray(np.clip(2 * mixed - 128, 0, 255).astype(np.uint8))


def scanned(picture, degrees=1.0):
    """A little askew and blurred, on grey paper."""
    askew = picture.convert("L").rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255)
    return askew.filter(ImageFilter.GaussianBlur(0.6)).point(lambda level: 20 + level * 0.86)


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def scan_of(pdf, dpi=200):
    """The PDF file as a scanner gives it back: a JPEG picture for each page, skewed by a degree."""
    pages = [page.render(scale=dpi / 72, grayscale=True).to_pil() for page in pdfium.PdfDocument(pdf)]
    first, *others = (scanned(page, (-1) ** number) for number, page in enumerate(pages))
    return saved(first, "PDF", save_all=True, append_images=others, resolution=dpi, quality=60)


def with_pictures(pdf, *pictures, page=0, top=400, width=450):
    """The PDF file, with the pictures under each other on one page and over whatever it has there."""
    document = pdfium.PdfDocument(pdf)
    sheet = document[page]
    heights = [width * picture.height / picture.width for picture in pictures]
    for picture, height, depth in zip(pictures, heights, accumulate(heights), strict=True):
        image = pdfium.PdfImage.new(document)
        image.load_jpeg(io.BytesIO(saved(picture, "JPEG", quality=90)), inline=True)
        image.set_matrix(pdfium.PdfMatrix().scale(width, height).translate(60, top - depth))
        sheet.insert_obj(image)
    sheet.gen_content()
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def illustrated(before, picture, after="", width_cm=16):
    """A DOCX file with a picture between two pieces of its body."""
    size = f'cx="{int(width_cm * 360_000)}" cy="{int(width_cm * 360_000 * picture.height / picture.width)}"'
    drawing = (
        f'<w:p><w:r><w:drawing><wp:inline><wp:extent {size}/><a:graphic><a:blip xmlns:r="{ROLES}" r:embed="p"/>'
        "</a:graphic></wp:inline></w:drawing></w:r></w:p>"
    )
    return docx(before + drawing + after, linked={"p": ("image", "media/p.png", saved(picture))})
