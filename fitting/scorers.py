"""Fit the scorers of pairs and of runs: `python -m fitting.scorers [--model]`.

It is seeded, and takes about eight minutes, or twenty-five with the model.
It first reports what they find in texts that they were not fitted on: with a fifth of the works left out at a time,
each with all of its sources, and with each whole set left out. Then it fits them on everything, and saves them.
With `--model` it fits those that have the sentence model's opinion too, and leaves out only works.
"""

import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from detection.matching.confidence import COUNTED, DIRECTIONS, WEIGHT, confidences
from detection.matching.likeness import RANK, Cells
from detection.matching.matcher import default_method
from detection.matching.passages import Match
from detection.matching.sentence_index import sentence_of_words
from detection.matching.sentences_method import SentencesMethod, WordMatches
from detection.meaning.sentence_model import DEFAULT_MODEL
from detection.meaning.table import FOLDER
from detection.meaning.trees import Trees
from detection.text.spans import Span
from fitting.examples import Example, examples

SEED, FOLDS = 0, 5
PAIR_TREES = {"max_iter": 130, "learning_rate": 0.1, "max_features": 0.4}
RUN_TREES = {"max_iter": 300, "learning_rate": 0.06, "max_features": 0.3}
TRUST = {"coursework": 0.3, "pan-en": 0.3, "paraplag-ru": 0.5, "encyclopaedia": 0.3}
"""The weight of what is taken for honest in these sets. Some of it is really reused, and has no label."""
ONLY_FOR_RUNS = "encyclopaedia"
"""Its entries follow templates, so their sentences are truly alike. It takes the whole run to tell that."""
OVERLAPPING_SOURCES = "paraplag-ru"
"""An essay's sources share text, so a match by words with the wrong one of them is not false."""
PLAINLY_UNLIKE, ONE_IN = 0.12, 7
"""The first is a pair's likeness, which is its first feature. A run's is its number of sentences, so none is plain."""
REUSED, HONEST, UNKNOWN = 1, 0, -1


class Measured(NamedTuple):
    example: Example
    method: SentencesMethod
    found: WordMatches
    cells: Cells | None
    truth: np.ndarray
    """(words,): `REUSED`, `HONEST` or `UNKNOWN`."""


class Samples(NamedTuple):
    features: np.ndarray
    labels: np.ndarray
    owners: np.ndarray
    """Each one's place among the examples."""


def measure(all_examples: Iterable[Example], model: str | None) -> list[Measured]:
    method_for = cache(lambda document: default_method(document, model))
    measured = []
    for example in all_examples:
        method, source = method_for(example.document), example.source
        cells = method.cells(source, found := method.by_words(source))
        truth = np.full(len(example.document.forms), UNKNOWN, np.int8)
        for spans, label in ((example.honest, HONEST), ([span for span, _ in example.reused], REUSED)):
            for span in spans:
                truth[example.document.words_between(*span)] = label
        if example.set_name == OVERLAPPING_SOURCES:
            truth[(truth == HONEST) & ~found.free[sentence_of_words(example.document)]] = UNKNOWN
        measured.append(Measured(example, method, found, cells, truth))
    return measured


def label_of(words: np.ndarray) -> int:
    """Real works are labelled only in part, so less reuse will do where nothing beside it is known to be honest."""
    least = 0.5 if HONEST in words else 0.2
    return REUSED if (words == REUSED).mean() > least else HONEST if (words == HONEST).mean() > 0.8 else UNKNOWN


def pair_samples(measured: Sequence[Measured]) -> Samples:
    """Which of a source's sentences a reused one comes from is not labelled, so only its likeliest pair is true."""
    features, labels, owners = [], [], []
    for number, (example, _, found, cells, truth) in enumerate(measured):
        if cells and example.set_name != ONLY_FOR_RUNS:
            bounds = example.document.sentence_words
            its = np.array([label_of(truth[bounds[at] : bounds[at + 1]]) for at in cells.sentences.tolist()])
            order = np.lexsort((-(cells.features[:, RANK]), cells.sentences))
            is_likeliest = np.zeros(len(its), bool)
            is_likeliest[order[np.unique(cells.sentences[order], return_index=True)[1]]] = True
            labels.append(np.where(found.free[cells.sentences] & (is_likeliest | (its == HONEST)), its, UNKNOWN))
            features.append(cells.features)
            owners.append(np.full(len(its), number))
    return Samples(*map(np.concatenate, (features, labels, owners)))


def run_samples(
    measured: Sequence[Measured], scorer_for: Callable[[Example], Trees]
) -> tuple[Samples, list[list[Match]], list[Span]]:
    """The runs that the pairs' scorer finds. Also each example's matches, and each run's place among them."""
    rows, all_matches = [], []
    for number, (example, method, found, cells, truth) in enumerate(measured):
        matches, best = method.with_meaning(example.source, found, cells, scorer_for(example))
        all_matches.append(matches)
        for run, features in method.measurer.runs(matches, example.source, best):
            words = np.concatenate([truth[one.first : one.stop] for one in matches[slice(*run)]])
            rows.append((features, label_of(words), number, run))
    *columns, runs = zip(*rows, strict=True)
    return Samples(*map(np.array, columns)), all_matches, list(runs)


def fit(samples: Samples, chosen: np.ndarray, measured: Sequence[Measured], trees: dict) -> Trees:
    """Each set weighs as the root of its size, so that the largest does not decide for all."""
    chosen = chosen & (samples.labels != UNKNOWN)
    names, sets, sizes = np.unique(
        [measured[at].example.set_name for at in samples.owners[chosen]], return_inverse=True, return_counts=True
    )
    is_honest = samples.labels[chosen] == HONEST
    weights = sizes[sets] ** -0.5 * np.where(is_honest, np.array([TRUST.get(name, 1) for name in names])[sets], 1)
    if trees is RUN_TREES:  # to be wrong about a long run is worse
        weights *= samples.features[chosen, WEIGHT] ** 0.5
    # Nearly all pairs are plainly unlike. One of these stands for several, which makes the fit much quicker.
    is_plain = is_honest & (samples.features[chosen, 0] < PLAINLY_UNLIKE)
    weights = weights / weights.mean() * np.where(is_plain, ONE_IN * (np.arange(len(weights)) % ONE_IN == 0), 1)
    places = np.flatnonzero(chosen)[weights > 0]
    directions = DIRECTIONS[: samples.features.shape[1]] if trees is RUN_TREES else None
    booster = HistGradientBoostingClassifier(
        **trees,
        monotonic_cst=directions,
        max_depth=5,
        min_samples_leaf=30,
        l2_regularization=3,
        early_stopping=False,
        random_state=SEED,
    ).fit(samples.features[places], samples.labels[places], weights[weights > 0])
    each = [predictor.nodes for (predictor,) in booster._predictors]  # scikit-learn has no public way to its trees
    roots, nodes = np.cumsum([0, *map(len, each)])[:-1], np.concatenate(each)
    children = np.column_stack([nodes["left"], nodes["right"]]) + roots.repeat([*map(len, each)])[:, None]
    return Trees(
        nodes["feature_idx"].astype(np.int32),
        nodes["num_threshold"].astype(np.float32),
        np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children).astype(np.int32),
        nodes["value"] + booster._baseline_prediction.item() / len(roots),
        roots.astype(np.int32),
        np.array(nodes["depth"].max(), np.int32),
    )


def without_each_fold(
    samples: Samples, measured: Sequence[Measured], fold_of: Callable[[Example], object], trees: dict
) -> Callable[[Example], Trees]:
    """Gives the scorer that was fitted without an example's fold."""
    folds = np.array([fold_of(one.example) for one in measured])[samples.owners]
    scorer_of = cache(lambda fold: fit(samples, folds != fold, measured, trees))
    return lambda example: scorer_of(fold_of(example))


def report(
    measured: Sequence[Measured],
    matches: list[list[Match]],
    runs: list[Span],
    samples: Samples,
    log_odds: np.ndarray,
) -> None:
    """The share of each kind's words that is found, that of honest words matched, and how true the confidences are."""
    sureness = confidences(log_odds, samples.features)
    doubtful = {
        (owner, at)
        for owner, run, one in zip(samples.owners.tolist(), runs, sureness, strict=True)
        if one < COUNTED
        for at in range(*run)
    }
    found, honest = defaultdict(list), {}
    for number, (example, _, _, _, truth) in enumerate(measured):
        is_matched = np.zeros(len(truth), bool)
        for at, match in enumerate(matches[number]):
            is_matched[match.first : match.stop] |= (number, at) not in doubtful
        for span, kind in example.reused:
            found[example.set_name, kind].append(is_matched[example.document.words_between(*span)])
        # A word is honest if it is so against some source, and reused from none.
        key, is_honest = (example.set_name, example.work), truth == HONEST
        honest[key] = honest.get(key, False) | np.array([is_honest, truth == REUSED, is_matched & is_honest])
    for name in dict.fromkeys(one.example.set_name for one in measured):
        kinds = [
            f"{kind} {np.concatenate(words).mean():.3f}" for (its, kind), words in sorted(found.items()) if its == name
        ]
        masks = (one for (its, _), one in honest.items() if its == name)
        words = np.concatenate([matched[own & ~reused] for own, reused, matched in masks])
        print(f"  {name:17}", *kinds, f"honest: {words.sum() / max(len(words), 1):.2%} of {len(words):,}", sep="  ")
    known = samples.labels != UNKNOWN
    said, true = sureness[known], samples.labels[known]
    bands = np.digitize(said, [0.3, 0.5, 0.7, 0.85, 0.95])
    members = (bands == band for band in np.unique(bands))
    each = (f"{said[its].mean():.0%}: {true[its].mean():.0%} of {its.sum()}" for its in members)
    print("  said and true:", ", ".join(each))


def by_works(example: Example) -> int:
    return zlib.crc32(example.group.encode()) % FOLDS


def by_sets(example: Example) -> str:
    """Excerpts go with their set. The translated libraries and pairs share their news stories, so they go together."""
    name = example.set_name
    return "translated" if name.startswith(("ntrex", "translated")) else "paraplag" if "paraplag" in name else name


def main(arguments: list[str]) -> None:
    suffix = "-by-model" if "--model" in arguments else ""
    measured = measure(examples(SEED), DEFAULT_MODEL if suffix else None)
    pairs = pair_samples(measured)
    folds = {"Works left out": by_works} if suffix else {"Whole sets left out": by_sets, "Works left out": by_works}
    for title, fold_of in folds.items():
        runs, matches, places = run_samples(measured, without_each_fold(pairs, measured, fold_of, PAIR_TREES))
        scorer_for = without_each_fold(runs, measured, fold_of, RUN_TREES)
        each = zip(runs.features, runs.owners.tolist(), strict=True)
        log_odds = [scorer_for(measured[owner].example).log_odds(features[None]) for features, owner in each]
        print(title)
        report(measured, matches, places, runs, np.concatenate(log_odds))
    # The runs' scorer learns from odds that the pairs' scorer gave to texts which it had not seen, as it will in use.
    for name, samples, trees in (("pairs", pairs, PAIR_TREES), ("runs", runs, RUN_TREES)):
        scorer = fit(samples, np.ones(len(samples.labels), bool), measured, trees)
        np.savez_compressed(FOLDER / f"{name}{suffix}.npz", **scorer._asdict())


if __name__ == "__main__":
    main(sys.argv[1:])
