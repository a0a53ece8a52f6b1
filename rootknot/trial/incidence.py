"""Score the leaves of one treatment: the share of them that each mildew is on."""

import numpy as np
import pandas as pd

from rootknot.trial.columns import LEAF_CLASSES, MILDEWS
from rootknot.trial.cultivars import estimate
from rootknot.trial.rules import Rules
from rootknot.trial.treatment import Scores, compare, plots_of


def with_incidence(table: pd.DataFrame) -> pd.DataFrame:
    """For a table of photos or plants with a count of each class."""
    leaves = table[LEAF_CLASSES].sum(axis=1, min_count=1)
    downy, powdery = (table[name] for name in MILDEWS)
    findings = {
        MILDEWS[0]: downy > powdery,
        MILDEWS[1]: powdery > downy,
        "both_mildews": downy > 0,
        "healthy": table["healthy"] > 0,
        "other_damage": leaves > 0,
    }
    return table.assign(
        leaves=leaves,
        **{f"{name}_pct": 100 * table[name] / leaves for name in MILDEWS},
        main_finding=pd.Series(
            np.select(list(findings.values()), list(findings), ""), table.index
        ).replace("", None),
    )


def _cultivar_row(plants: pd.DataFrame) -> dict[str, float | str]:
    scored = plants[plants["leaves"].notna()]
    row: dict[str, float | str] = {"plants_planned": len(plants), "plants": len(scored)}
    row |= {name: scored[name].sum(min_count=1) for name in ("leaves", *LEAF_CLASSES)}
    for name in MILDEWS:
        mean, error, low, high = estimate(scored[f"{name}_pct"], scored["plot"])
        row |= {f"{name}_pct": mean, f"{name}_se": error}
        row |= {f"{name}_ci_low": low, f"{name}_ci_high": np.minimum(high, 100)}
    replicates = scored["plot"].nunique()
    return row | {"flags": "" if replicates > 1 else "unreplicated" if replicates else "no_plants"}


def score_leaves(plants: pd.DataFrame, rules: Rules) -> Scores:
    plants["plot"] = plots_of(plants)
    rows = [{"cultivar": name} | _cultivar_row(own) for name, own in plants.groupby("cultivar")]
    if not rows:
        return Scores(plants, pd.DataFrame())
    scores, tests = Scores(plants, pd.DataFrame(rows)), []
    for name in MILDEWS:
        means = scores.cultivars.set_index("cultivar")[f"{name}_pct"]
        check = means.get(rules.check, np.nan)
        if means.max() > 0:  # a mildew that the trial lacks ranks nothing
            scores.cultivars[f"{name}_rank"] = means.round(9).rank(method="min").to_numpy()
            scores.cultivars[f"{name}_percent_of_check"] = (100 * means / (check or np.nan)).array
            if check == 0:
                scores.notes.append(f"The check {rules.check} has no {name} to compare with.")
            tests.append(compare(scores, f"{name}_pct", "angular", rules.check, f"{name}_"))
    if rules.check is not None and np.isnan(check):
        scores.notes.append(f"The check {rules.check} has no scored plant.")
    order = sorted((f"{name}_pct" for name in MILDEWS), key=lambda c: -scores.cultivars[c].sum())
    scores.cultivars = scores.cultivars.sort_values([*order, "cultivar"])
    scores.statistics = pd.concat([pd.DataFrame(), *tests])
    scores.notes = list(dict.fromkeys(scores.notes))
    return scores
