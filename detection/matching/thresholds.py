"""The tuned numbers of matching by words. Weights are in rarity: a word of one in 10,000 has rarity 4."""

# A word's weight is its rarity less this, since a sentence is many chances to hold a word.
COMMON = 1.5
# How fast a term loses weight as more sentences of the two texts hold it: that is their subject, not their wording.
TOPIC_DISCOUNT = 0.33
# What a synonym earns, as a share of the word itself. Thesauri are loose, so more lets in chance matches.
SYNONYM_CREDIT = 0.6
# A missing word tells only this much in Chinese, where one changed character breaks two pairs, and between
# Belarusian and Russian, where the translator may have chosen another word.
LOOSE_MISS_PENALTY = 0.5

# The share of a sentence's weight that may be missing from its source: anywhere, and beside another match.
MISSING_SHARE = 0.8
MISSING_SHARE_NEAR = 0.85
# How many sentences from a match count as beside it, in the document and in the source.
NEAR = 3
SOURCE_NEAR = 5
# A pair needs a shared term, or two synonyms.
LEAST_TERMS = 1.0
# What each unit of weight that only the source's sentence has costs: a long sentence holds many words by chance.
SOURCE_SURPLUS = 0.06
# What it costs to read a sentence as two of the source's joined.
JOINING = 2.0

# The evidence that a passage needs. Lower finds shorter and looser borrowing, and flags more texts on one subject.
OPENING = 12.5
# A document too short to bring that much needs this share of its own weight.
OPENING_SHARE = 0.6
# The share of an opening that a pair needs to be found anywhere in the source. Lower is slower.
SEED_SHARE = 0.1
# A heading or a formula brings at most this share of an opening, so it is reported only among other matches.
MINOR_SHARE = 0.4
# What a sentence pays to continue a passage, and then for each doubling of the distance from where it should be.
CONTINUING = 0.5
DOCUMENT_JUMP = 1.0
SOURCE_JUMP = 1.3
# How many times matches may spread to their neighbours.
ROUNDS = 2

# A retelling is looked for around a loose match, a pair that brings the first, or two in step that each bring the
# second. Lower is slower.
LONE_SEED = 4.0
SEED = 2.0
# A pair is a loose one, and so part of a retelling, when its evidence is under this share of its sentence's weight.
LOOSE_SHARE = 0.55
# What the anchors of a retelling must bring: about a dozen words in order. Lower flags more texts on one subject.
RETELLING = 19.0
# What its first and last sentences must bring, so that it does not run on into the author's own.
RETELLING_EDGE = 4.0
# An anchor brings the first, and the second for each unit of its word's weight, up to the third.
ANCHOR = 0.9
ANCHOR_RARITY = 0.6
ANCHOR_RAREST = 5.0
# How fast it loses weight as its term repeats within the reach, in the document and in the source.
OWN_SUBJECT = 0.95
SOURCE_SUBJECT = 0.45
SUBJECT_REACH = 200
# The share that it brings right after another in both texts: a name or a term of several words is one coincidence.
IN_A_PHRASE = 0.2
# What a step pays for each content word that was replaced, added or dropped, and each doubling of the last two.
REPLACED = 0.21
ADDED = 0.25
DROPPED = 0.08
OFF_DIAGONAL = 0.3
# What it pays for going back in the source, as in a clause that was turned round.
STEP_BACK = 3.0
# What it earns where both texts begin a new sentence, and pays where only one does.
SENTENCE_END = 0.3
# The longest step, in content words, and the dearest. More is slower.
LONGEST_STEP = 30
LONGEST_SOURCE_STEP = 40
LONGEST_STEP_BACK = 7
DEAREST_STEP = 7.0

# The longest unmatched gap, in words, that a passage bridges in the document.
GAP = 50
# How far apart, in words, two neighbouring matches may lie in the source and still be one place.
PLACE = 800

# A sentence's unmatched beginning or end is left out of the match when it weighs more than this.
LOOSE_END = 25.0
SOURCE_LOOSE_END = 60.0
# In finding the matched core of a sentence, an unmatched word counts against it by this share of its weight.
MISMATCH = 0.5
# A core lighter than this is a stray word or two: the likeness is then the whole sentence's, and as weak as that.
LEAST_CORE = 8.0

# Equal running text of this length is a match wherever it stands. 13 characters is the Chinese academic custom.
RUN_CHARACTERS = 13
RUN_WORDS = 10
# Equal words that weigh less than this are a stock phrase.
RUN_WEIGHT = 14.0
# A run of this many words is a match even if it is a table or a formula.
LONG_RUN = 50
# A run that takes in fewer words of a neighbouring sentence than this does so by chance.
LEAST_PIECE = 4

# A match with no other near it is a stock phrase when it weighs less than this: about seven everyday words.
LONE_WEIGHT = 20.0
# Unless it is a whole sentence of this many equal words. That needs only this weight, which mere connectives lack.
WHOLE_WORDS = 12
WHOLE_WEIGHT = 10.0
# In Chinese, when more than this share of its characters are in grammatical words.
GRAMMAR_SHARE = 0.6
# A sentence is a formula when less than this share of its signs are letters of words.
PROSE_SHARE = 0.6
# A line of at most this many words, with no closing punctuation, is a heading.
HEADING_WORDS = 12
