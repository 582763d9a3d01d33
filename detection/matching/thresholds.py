"""The tuned numbers of matching by words.

Weights, evidence and costs share one unit, rarity. A word that occurs once in 10,000 words has a rarity of 4.
"""

# How fast a term loses weight as more sentences of the two texts use it. A repeated term shows only a shared subject.
TOPIC_DISCOUNT = 0.33
# A synonym earns this share of the word's weight. Thesauri are loose, so a higher value lets in chance matches.
SYNONYM_CREDIT = 0.6
# In two cases a missing word counts against a match by only this share of its weight. In Chinese, one changed character
# breaks two pairs. Between Belarusian and Russian, the translator may have chosen another word.
LOOSE_MISS_PENALTY = 0.5

# The share of a sentence's weight that its source may lack. The second value applies beside another match.
MISSING_SHARE = 0.8
MISSING_SHARE_NEAR = 0.85
# A sentence is beside a match if it is within this many sentences of it, in the document and in the source.
NEAR = 3
SOURCE_NEAR = 5
# A pair must share at least one term, or two synonyms.
LEAST_TERMS = 1.0
# The cost of each unit of weight that only the source's sentence has. A long sentence contains many words by chance.
SOURCE_SURPLUS = 0.06
# The cost of matching one sentence with two neighbouring sentences of the source.
JOINING = 2.0

# The evidence needed to open a passage. A lower value finds shorter and looser copies, but also matches more honest
# texts on the same subject.
OPENING = 12.5
# A document that is too short to bring that much evidence needs this share of its own weight instead.
OPENING_SHARE = 0.6
# A pair that is not beside a match must bring this share of OPENING to be considered. A lower value is slower.
SEED_SHARE = 0.1
# A heading or a formula brings at most this share of OPENING, so it is reported only among other matches.
MINOR_SHARE = 0.4
# The cost of adding a sentence to a passage. The two jump costs are added for each doubling of its distance from where
# the next sentence would be, in the document and in the source.
CONTINUING = 0.5
DOCUMENT_JUMP = 1.0
SOURCE_JUMP = 1.3
# How many times the search for weaker pairs beside the latest matches is repeated.
ROUNDS = 2

# A pair is loose, which means much reworded, if its evidence is under this share of its sentence's weight.
LOOSE_SHARE = 0.55

# A passage may include an unmatched gap of up to this many words in the document.
GAP = 50
# Two neighbouring matches can be in one passage if they are within this many words of each other in the source.
PLACE = 800

# A sentence's unmatched beginning or end is cut from the match if it weighs more than this.
LOOSE_END = 25.0
SOURCE_LOOSE_END = 60.0
# When the matched core of a sentence is sought, an unmatched word counts against it by this share of its weight.
MISMATCH = 0.5
# A core that weighs less than this is only a stray word or two. The whole sentence is then kept, with a low similarity.
LEAST_CORE = 8.0

# Equal prose of this length is a match anywhere. Chinese universities customarily draw the line at 13 characters.
RUN_CHARACTERS = 13
RUN_WORDS = 10
# A run of equal words that weighs less than this is a stock phrase, and is not a match.
RUN_WEIGHT = 14.0
# A run of this many words is a match even if it is a table or a formula.
LONG_RUN = 50
# If a run reaches fewer words than this into a neighbouring sentence, that is chance, and those words are dropped.
LEAST_PIECE = 4

# A match with no other near it is a stock phrase if it weighs less than this, which is about seven everyday words.
LONE_WEIGHT = 20.0
# A whole sentence of this many equal words is an exception. It needs only this weight, which mere connectives lack.
WHOLE_WORDS = 12
WHOLE_WEIGHT = 10.0
# A short, isolated Chinese match is a stock phrase if more than this share of its characters are in function words.
GRAMMAR_SHARE = 0.6
# A sentence is a formula, not prose, if less than this share of its characters are letters of words.
PROSE_SHARE = 0.6
# A line of at most this many words, with no closing punctuation, is a heading.
HEADING_WORDS = 12
