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

MAX_DRAFTS = 20
"""The most that an examiner may allow each student."""
MAX_RECEIPTS = 50
"""Of one student in one assignment. Every file that was handed in is kept, so this bounds their room on the disk."""
LONGEST_ID = 255
"""Of a platform's id for a user, a course or an assignment, as in LTI."""
LONGEST_RETENTION = 36_500
"""Days."""

VOUCHED_FOR = timedelta(hours=12)
"""For which a platform's or a provider's word on somebody's role holds. Neither tells us when it takes a role away."""
TICKET_LIFE = timedelta(minutes=5)
READING_LINK_LIFE = timedelta(hours=1)
INVITATION_LIFE = timedelta(days=7)
CHORES_EVERY = 60
"""Seconds between a worker's looks at due dates and retention periods."""
