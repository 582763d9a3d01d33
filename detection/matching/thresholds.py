"""Every tuned number of the default method. Weights are in rarity: a word of one in 10,000 has rarity 4."""

# A word's weight is its rarity less this, since a sentence is many chances to hold a word.
COMMON = 1.5
# How fast a term loses weight as more sentences of the two texts hold it: that is their subject, not their wording.
TOPIC_DISCOUNT = 0.25
# What a synonym earns, as a share of the word itself. Thesauri are loose, so more lets in chance matches.
SYNONYM_CREDIT = 0.6

# The share of a sentence's weight that may be missing from its source.
MISSING_SHARE = 0.8
# What each unit of weight that only the source's sentence has costs: a long sentence holds many words by chance.
SOURCE_SURPLUS = 0.05
# What it costs to read a sentence as two of the source's joined.
JOINING = 2.0

# The evidence that a passage needs. Lower finds shorter and looser borrowing, and reports more stock phrases.
OPENING = 14.0
# What a sentence pays to continue a passage, and then for each doubling of the distance from where it should be.
CONTINUING = 1.0
DOCUMENT_JUMP = 1.0
SOURCE_JUMP = 1.0

# The longest unmatched gap, in words, that a passage bridges in the document.
GAP = 40
# How far apart, in words, two neighbouring matches may lie in the source and still be one place.
PLACE = 250

# A sentence's unmatched beginning or end is left out of the match when it weighs more than this.
LOOSE_END = 20.0
SOURCE_LOOSE_END = 30.0
MISMATCH = 0.5

# Equal running text of this length is a match wherever it stands. 13 characters is the Chinese academic custom.
RUN_CHARACTERS = 13
RUN_WORDS = 10
RUN_WEIGHT = 14.0

# A sentence is a formula or a catalogue line when less than this share of its signs are letters of words.
PROSE_SHARE = 0.6
HEADING_WORDS = 12
MINOR = 0.4
HAN = 0.5
SEED = 4.0
STRONG = 6.0
LEAST = 1.5
REACH = 40
BACK = 0.0
EXACT = 0
BONUS = 1.0
LONG_RUN = 50
