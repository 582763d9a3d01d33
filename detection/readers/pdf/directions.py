"""Text that is turned on its page. pdfium orders lines as if they were level, so each direction is read by itself."""

from collections import defaultdict

from detection.readers.pdf.drawing import Drawing, Text

LEAST_LENGTH = 400
"""Points of turned text, about a line. Less is the label of an axis or a stamp, and stays where it stands."""


def by_direction(drawing: Drawing) -> dict[int, list[Text]]:
    """The page's texts, by the rotation of the page that sets them upright. The page's main direction is first."""
    own = drawing.rotation
    turned = defaultdict(list)
    for text in drawing.texts:
        turned[text.direction].append(text)
    level = turned.pop(own, [])
    for direction in list(turned):
        boxes = (drawing.bounds(text.handle, text.transform) for text in turned[direction])
        if (level or len(turned) > 1) and sum(max(box[2] - box[0], box[3] - box[1]) for box in boxes) < LEAST_LENGTH:
            level += turned.pop(direction)
    return ({own: level} if level or not turned else {}) | turned
