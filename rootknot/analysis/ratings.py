"""Learn a lab's rating scale from the plants that it rated by eye, and rate the others by it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rootknot.arrays import Array
from rootknot.assay import Assay
from rootknot.stored import Record
from rootknot.thresholds import RATINGS

_MOST_FOLDS = 24


class RatingAgreement(Record):
    """Between the lab's ratings and the predictions for plants that were held out."""

    plants: int
    spearman: float
    weighted_kappa: float  # with quadratic weights
    within_one_step: float  # a share
    mean_steps: float

    def __str__(self) -> str:
        return (
            f"On {self.plants} rated plants, each predicted without itself, Spearman's correlation "
            f"was {self.spearman:.2f}, weighted kappa {self.weighted_kappa:.2f}, and "
            f"{self.within_one_step:.0%} were within one step."
        )


@dataclass(frozen=True)
class PredictedRatings:
    ratings: "pd.Series[float]"  # NaN where withheld
    held_out: "pd.Series[float]"
    agreement: RatingAgreement | None
    note: str


def _predict(known: Array, ratings: Array, asked: Array) -> Array:
    """Weighs the measures, none negatively, and maps their sum to ratings by a rising curve."""
    from scipy import optimize  # slow to import

    centre, spread = known.mean(0), known.std(0) + 1e-9
    known, asked = (known - centre) / spread, (asked - centre) / spread
    weights = optimize.nnls(known, ratings - ratings.mean())[0]
    scores, at = np.unique(known @ weights, return_inverse=True)
    sizes = np.bincount(at)
    curve = optimize.isotonic_regression(np.bincount(at, ratings) / sizes, weights=sizes).x
    predicted: Array = np.interp(asked @ weights, scores, curve)
    return predicted


def _steps(ratings: Array) -> Array:
    """The values of the lab's scale: whole numbers, or those that it used."""
    used = np.unique(ratings)
    whole = (used == used.round()).all() and np.ptp(used) <= 10
    return np.arange(used[0], used[-1] + 1) if whole else used


def _agreement(true: Array, predicted: Array) -> RatingAgreement:
    """Compares two series of step numbers."""
    by_chance = true.var() + predicted.var() + (true.mean() - predicted.mean()) ** 2
    ranks = pd.DataFrame({"true": true, "predicted": predicted}).corr("spearman").fillna(0)
    return RatingAgreement(
        plants=len(true),
        spearman=float(ranks.to_numpy()[0, 1]),
        weighted_kappa=1 - np.square(true - predicted).mean() / by_chance,
        within_one_step=float(np.mean(np.abs(true - predicted) <= 1)),
        mean_steps=np.abs(true - predicted).mean(),
    )


def predict_ratings(plants: pd.DataFrame, assay: Assay) -> PredictedRatings:
    """Predicts from the traits of disease. `plants` have a `rating` and their reliability."""
    scored = plants[assay.name].notna()
    traits = [t for t in assay.traits if t.of_disease and t.of_photos and t.transform]
    measures = pd.DataFrame(
        {t.name: t.transform.forth(plants[t.name].to_numpy()) for t in traits if t.transform},
        plants.index,
    )
    measures = measures.loc[:, measures[scored].notna().mean() > 0.5]
    safe = scored & measures.notna().all(axis=1) & ~plants["unreliable"]
    # The worst roots have fused galls, and the galled share still measures them.
    rated = safe & plants["rating"].notna() & (~plants["too_low"] | plants["overwhelmed"])
    known, ratings = measures[rated].to_numpy(), plants.loc[rated, "rating"].to_numpy()
    nothing = pd.Series(np.nan, plants.index)
    if len(ratings) < RATINGS.min_plants or len(set(ratings)) < RATINGS.min_steps:
        note = (
            f"No ratings are predicted. That takes {RATINGS.min_plants} rated plants with sound "
            f"photos, over {RATINGS.min_steps} steps of the scale; there are {len(ratings)}, "
            f"over {len(set(ratings))}."
        )
        return PredictedRatings(nothing, nothing, None, note)
    steps = _steps(ratings)

    def step_of(values: Array) -> Array:
        nearest: Array = np.abs(values[:, None] - steps).argmin(1)
        return nearest

    folds, held_out = np.arange(len(ratings)) % _MOST_FOLDS, np.empty(len(ratings))
    for fold in np.unique(folds):
        held_out[folds == fold] = _predict(
            known[folds != fold], ratings[folds != fold], known[folds == fold]
        )
    agreement = _agreement(step_of(ratings), step_of(held_out))
    tested = pd.Series(steps[step_of(held_out)], plants.index[rated]).reindex(plants.index)
    if min(agreement.spearman, agreement.weighted_kappa) < RATINGS.min_agreement:
        note = f"No ratings are predicted, because they would agree poorly with yours. {agreement}"
        return PredictedRatings(nothing, tested, agreement, note)
    predicted = nothing.copy()
    predicted[safe] = steps[step_of(_predict(known, ratings, measures[safe].to_numpy()))]
    flattering = plants["too_low"] & (predicted <= (steps[0] + steps[-1]) / 2)
    note = f"Ratings are predicted on your scale. {agreement}"
    return PredictedRatings(predicted.mask(flattering), tested, agreement, note)
