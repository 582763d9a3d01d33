"""One small program in each tested language, an unrelated one, and the ways in which a student disguises a copy."""

import re

BODIES = {
    "c": ("""
int count_peaks(int heights[], int size, int threshold) {
    int peaks = 0; // how many we have seen
    for (int index = 1; index + 1 < size; index++) {
        if (heights[index] > heights[index - 1] && heights[index] >= heights[index + 1] + threshold) {
            peaks += 1;
        }
    }
    return peaks * 2 - size % 7;
}
""", """
double water_held(int heights[], int size) {
    double volume = 0.5;
    int left = 0, right = size - 1, level = 0;
    while (left < right) {
        int lower = heights[left] < heights[right] ? heights[left++] : heights[right--];
        level = lower > level ? lower : level;
        volume = volume + (level - lower) / 3.0;
    }
    return volume - count_peaks(heights, size, 4);
}
"""),
    "py": ("""
def count_peaks(heights, size, threshold):
    peaks = 0  # how many we have seen
    for index in range(1, size - 1):
        if heights[index] > heights[index - 1] and heights[index] >= heights[index + 1] + threshold:
            peaks += 1
    return peaks * 2 - size % 7
""", """
def water_held(heights, size):
    volume, left, right, level = 0.5, 0, size - 1, 0
    while left < right:
        lower = min(heights[left], heights[right])
        left, right = (left + 1, right) if heights[left] < heights[right] else (left, right - 1)
        level = lower if lower > level else level
        volume = volume + (level - lower) / 3.0
    return volume - count_peaks(heights, size, 4)
"""),
    "sql": ("""
SELECT peaks.level, COUNT(*) AS size -- how many we have seen
FROM heights peaks
JOIN water_held lower ON lower.left = peaks.right AND lower.volume > 3 * peaks.threshold
WHERE peaks.level BETWEEN 10 AND 70
GROUP BY peaks.level
HAVING COUNT(*) > 2;
""".replace(".left", ".port").replace(".right", ".dock"), """
INSERT INTO count_peaks (level, volume, threshold)
SELECT level, SUM(volume) / 3.0, MAX(threshold) - MIN(threshold)
FROM heights
WHERE volume IS NOT NULL AND level IN (SELECT level FROM water_held WHERE size < 40)
GROUP BY level
ORDER BY 2 DESC;
"""),
}  # fmt: skip
BODIES["js"] = tuple(
    re.sub(
        r"\b(?:int|double) ",
        "let ",
        re.sub(r"\n\w+ (\w+\(.*)", lambda head: "\nfunction " + re.sub(r"int |\[]", "", head[1]), one),
    )
    for one in BODIES["c"]
)
FRAMES = {
    "c": "#include <stdio.h>\n#include <stdlib.h>\n{}",
    "cpp": "#include <iostream>\nusing namespace std;\n{}",
    "java": "import java.util.*;\n\npublic class Terrain {{\n{}}}\n",
    "cs": "using System;\n\nnamespace Lab {{\nclass Terrain {{\n{}}}\n}}\n",
    "js": "const fs = require('fs');\n{}",
    "py": "import sys\nfrom math import inf\n{}",
    "sql": "{}",
}
_OTHER = """
void tally(char text[], int counts[], int length) {
    for (int at = 0; at < length; at++) {
        switch (text[at]) {
            case 'a': counts[0] = counts[0] + 2; break;
            default: counts[text[at] % 26] -= 1;
        }
    }
    do { length /= 2; counts[25] ^= length << 3; } while (length != 0);
}
"""
OTHERS = dict.fromkeys(FRAMES, _OTHER) | {
    "py": "\ndef tally(text):\n    counts = {sign: text.count(sign) for sign in set(text)}\n"
    "    for at in range(1, len(text) - 1):\n        counts[text[at]] ^= at << 3\n"
    "    return sorted(counts.items())[:5]\n",
    "sql": "\nCREATE TABLE loans (id INTEGER PRIMARY KEY, book VARCHAR(80) NOT NULL, due DATE DEFAULT NULL);\n"
    "UPDATE loans SET due = due + 14 WHERE book LIKE 'A%' OR id = 7;\n",
}
_NEW_NAMES = {
    "count_peaks": "f1", "water_held": "rain", "heights": "arr", "size": "n", "threshold": "eps", "peaks": "cnt",
    "index": "k", "volume": "total", "level": "top", "lower": "m", "Terrain": "Solution",
}  # fmt: skip


def program(suffix):
    return FRAMES[suffix].format("".join(BODIES.get(suffix, BODIES["c"])))


def unrelated(suffix):
    return FRAMES[suffix].format(OTHERS[suffix])


def disguised(suffix):
    """Renamed, with its functions in the other order, new comments, other spacing and Windows' line ends."""
    code = FRAMES[suffix].format("".join(reversed(BODIES.get(suffix, BODIES["c"]))))
    code = re.sub(r"\w+", lambda name: _NEW_NAMES.get(name[0], name[0]), code)
    mark = {"py": "#", "sql": "--"}.get(suffix, "//")
    code = code.replace("how many we have seen", "a counter") + f"{mark} All of this is my own work, honestly.\n" * 9
    code = re.sub(r" ([-+*/<>=]+) ", r"\1", code).replace(" {\n", "\n{\n")
    return (code.lower() if suffix == "sql" else code).replace("\n", "\r\n")
