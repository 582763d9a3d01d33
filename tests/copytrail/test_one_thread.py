from threadpoolctl import threadpool_info, threadpool_limits

import copytrail
from copytrail.one_thread import one_thread
from tests.support.texts import BEES


def threads():
    """NumPy's library is the one with the fewest, since another may have been loaded after the first check."""
    return min(one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas")


def test_a_comparison_runs_on_one_thread_and_gives_the_callers_number_back(tmp_path):
    (essay := tmp_path / "essay.txt").write_text(BEES)
    seen = set()
    with threadpool_limits(2, "blas"):
        copytrail.compare(essay, essay, progress=lambda _: seen.add(threads()))
        assert (seen, threads()) == ({1}, 2)


def test_the_limit_lasts_until_the_last_of_two_checks_ends():
    first, second = one_thread(), one_thread()
    with threadpool_limits(2, "blas"):
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() == 1
        assert threads() == 2
