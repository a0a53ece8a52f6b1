"""One row per cultivar and treatment, over all trials: its means, class and rank."""

import numpy as np
import pandas as pd

from rootknot.analysis.columns import COMPARISONS, IN_UNITS
from rootknot.analysis.doubts import classed_by
from rootknot.analysis.grading import too_much_reproduction
from rootknot.analysis.reliability import ENTRY, usable
from rootknot.analysis.rules import Rules
from rootknot.assay import Assay
from rootknot.traits.scale import PERCENT_OF_CHECK, Scale

_SHARED_FLAGS = ("weak_check", "no_check", "treated")  # a cultivar has them if its plants all do


def _ranks(means: "pd.Series[float]", rules: Rules) -> "pd.Series[float]":
    if rules.compare_treatments and means.index.get_level_values("cultivar").nunique() == 1:
        return means.round(9).rank(method="min")
    return means.round(9).groupby("treatment").rank(method="min")


def _borderline(table: pd.DataFrame, units: "pd.Series[float]", scale: Scale) -> list[str | None]:
    spans = zip(table["value"], table["ci_low"] * units, table["ci_high"] * units, strict=True)
    sure = [not np.isnan(sum(span)) and len({scale.grade(v) for v in span}) == 1 for span in spans]
    return [
        "no" if is_sure and plots > 1 else "yes"
        for is_sure, plots in zip(sure, table["plots"], strict=True)
    ]


def _add_classes(table: pd.DataFrame, plants: pd.DataFrame, rules: Rules, assay: Assay) -> None:
    scale = rules.scale
    assert scale is not None
    entry = [plants[name] for name in ENTRY]
    used = usable(plants, classed_by(assay, scale)).notna()
    table["mean_index"] = (
        plants["grade"].where(used).groupby(entry).mean().mask(table["incomparable"])
    )
    table["disease_index"] = 100 * table["mean_index"] / scale.classes[-1].index
    grades = table["value"].map(scale.grade, "ignore")
    resistant = grades.map(lambda grade: grade.resistant, "ignore").eq(True)
    classless = table["class_withheld"] | table["weak_check"] | table["treated"] | grades.isna()
    eggs = plants[["reproduction_factor", "eggs_percent_of_check"]].groupby(entry).mean()
    flagged, reproduces = too_much_reproduction(eggs, scale)
    table["reproduces"] = flagged & resistant & ~classless
    withheld = classless | (resistant & (reproduces | table["no_check"]))
    table["resistance"] = grades.map(lambda grade: grade.name, "ignore").mask(withheld)
    units = 100 / plants["check_mean"].groupby(entry).mean()
    units = units if scale.trait == PERCENT_OF_CHECK else pd.Series(1.0, table.index)
    table["borderline"] = pd.Series(_borderline(table, units, scale), table.index).mask(withheld)
    unranked = table["incomparable"] | table["weak_check"] | (withheld & ~table["treated"])
    # Raw means mislead where some cultivars missed a trial in which all had more galls.
    trials = plants["trial"].where(used).groupby(entry).nunique().mask(unranked)
    uneven = trials < plants["trial"].nunique()
    adjusted = uneven.groupby("treatment").transform("any") & table["adjusted_mean"].notna()
    table["rank"] = _ranks(
        table["value"].mask(adjusted, table["adjusted_mean"]).mask(unranked), rules
    )


def _add_rankings(table: pd.DataFrame, traits: pd.DataFrame, rules: Rules, assay: Assay) -> None:
    def of(trait: str) -> pd.DataFrame:
        return traits[traits["trait"] == trait].set_index(ENTRY).reindex(table.index)

    for trait in assay.traits:
        if trait.transform:
            table[trait.name] = of(trait.name)["mean"]
    for ranking in assay.rankings:
        own = of(ranking.trait)
        # Intervals and tests are of the trait that the classes are of.
        tested = own if ranking.prefix else of(classed_by(assay, rules.scale).name)
        table[ranking.mean_column], table["plots"] = own["mean"], tested["plots"]
        for name in (*IN_UNITS, *COMPARISONS):
            table[ranking.prefix + name] = (
                own if name.startswith(("percent", "control")) else tested
            )[name]
        present = own["mean"].groupby("treatment").transform("max") > 0  # or it ranks nothing
        table[ranking.prefix + "rank"] = _ranks(
            own["mean"].where(present & ~table["incomparable"]), rules
        )


def _add_review(table: pd.DataFrame, plants: pd.DataFrame, assay: Assay) -> None:
    """What review did: to how many plants, and the mean that the model alone gave them."""
    entry = [plants[name] for name in ENTRY]
    for state in ("confirmed", "edited"):
        table[f"plants_{state}"] = (plants["reviewed"] == state).groupby(entry).sum()
    for ranking in assay.rankings:
        if ranking.uncorrected:
            used = usable(plants, assay.trait_named[ranking.trait]).notna()
            table[ranking.uncorrected] = (
                plants[ranking.uncorrected].where(used).groupby(entry).mean()
            )


def cultivar_table(
    plants: pd.DataFrame, traits: pd.DataFrame, doubts: pd.DataFrame, rules: Rules, assay: Assay
) -> pd.DataFrame:
    """Tabulates the plants of the trials that count, with their rows of `traits`."""
    entries = plants.groupby(ENTRY)
    table = doubts.assign(plants=entries[assay.name].count(), plants_planned=entries.size())
    for trait in assay.traits:
        if trait.cultivar_total:
            table[trait.name] = entries[trait.name].sum(min_count=1)
    _add_review(table, plants, assay)
    for name in _SHARED_FLAGS:
        has = pd.Series([name in found for found in plants["flags"]], plants.index)
        table[name] = has.groupby([plants[name] for name in ENTRY]).all()
    _add_rankings(table, traits, rules, assay)
    table["reproduces"] = False
    if rules.scale:
        _add_classes(table, plants, rules, assay)
    sound = table["doubt"] == ""
    table["plants_left_out"], table["unreplicated"] = (
        sound & table["left_out"],
        sound & (table["plots"] == 1),
    )
    names = [*_SHARED_FLAGS, "reproduces", "plants_left_out", "unreplicated"]
    table["flags"] = [
        ";".join(filter(None, [row["doubt"], *(name for name in names if row[name])]))
        for row in table[["doubt", *names]].to_dict("records")
    ]
    table = table.reset_index()
    graded, *others = (ranking.mean_column for ranking in assay.rankings)
    means = [graded, *sorted(others, key=lambda name: -table[name].sum())]
    first_seen = {name: n for n, name in enumerate(plants["treatment"].unique())}
    table["order"] = table["treatment"].map(first_seen)
    order = ["order", "incomparable", *(["rank", "value"] if rules.scale else means), "cultivar"]
    return table.sort_values(order, ignore_index=True)
