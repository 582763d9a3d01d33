import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from index.hash_table import HashTable

# Multiples of a large power of two share a slot.
HASHES = st.lists(st.integers(0, 5) | st.integers(0, 5).map(lambda number: number << 29) | st.integers(0, 2**32 - 1))


@given(HASHES, HASHES, st.sampled_from([np.uint32, np.uint64]))
def test_it_finds_what_trying_every_pair_finds(held, wanted, kind):
    held = sorted(held)
    table, asked = HashTable(np.array(held, kind)), np.array(wanted, kind)
    pairs = [(at, place) for at, one in enumerate(wanted) for place, other in enumerate(held) if one == other]
    assert [*zip(*table.pairs(asked), strict=True)] == pairs
    assert [*zip(*table.firsts(asked), strict=True)] == [
        (at, held.index(one)) for at, one in enumerate(wanted) if one in held
    ]
