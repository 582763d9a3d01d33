from types import SimpleNamespace

import numpy as np
import pytest

pytestmark = pytest.mark.slow


def test_the_saved_trees_give_calibrated_odds_and_the_same_ones_each_time():
    from fitting.scorers import Samples, fit

    chance = np.random.default_rng(0)
    features = chance.normal(size=(8000, 3)).astype(np.float32)
    truth = 1 / (1 + np.exp(-2 * features[:, 0] + features[:, 1]))
    samples = Samples(features, (chance.random(len(truth)) < truth).astype(int), np.zeros(len(truth), int))
    seen, owner = np.arange(len(truth)) < 6000, SimpleNamespace(example=SimpleNamespace(set_name="one"))
    first, second = (fit(samples, seen, [owner], {"max_iter": 60}).log_odds(features[~seen]) for _ in range(2))
    assert np.array_equal(first, second)
    assert np.abs(1 / (1 + np.exp(-first)) - truth[~seen]).mean() < 0.07
