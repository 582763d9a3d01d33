"""The most that the service accepts. Each lies well above what a large course brings."""

from datetime import timedelta

from detection.readers.limits import MEGABYTE

MAX_REQUEST_BYTES = 2000 * MEGABYTE
MAX_UPLOADED_FILES = 1000
"""At once. An archive may hold more."""
MAX_FILES_OF_WORK = 50
MAX_WAITING = 2000
"""Jobs of one examiner."""
MAX_WAITING_IN_ALL = 10_000
MAX_NOTE = 20_000
MAX_AUTHORS = 100
LONGEST_TITLE = 200

LEASE = timedelta(seconds=15)
"""For which a worker may be silent before its jobs go to another."""
MAX_MIN_WORDS = 500
"""The most that an examiner may set as the shortest match that counts."""
