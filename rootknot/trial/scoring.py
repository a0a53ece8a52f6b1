"""Score a trial: its plants from their photos, and its cultivars within each treatment."""

import pandas as pd

from rootknot.trial import flags
from rootknot.trial.columns import TABLES
from rootknot.trial.grading import score_galls
from rootknot.trial.incidence import score_leaves
from rootknot.trial.matching import Roster
from rootknot.trial.notes import control_note, cultivar_notes, photo_notes
from rootknot.trial.plants import plant_table
from rootknot.trial.rules import Rules
from rootknot.trial.treatment import Scores


def _stacked(parts: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    records = [record for part in parts for record in part.to_dict("records")]
    return pd.DataFrame(records).reindex(columns=columns)


def score(photos: pd.DataFrame, roster: Roster, rules: Rules) -> Scores:
    """The plants keep the roster's order, and have a `photo` column beside the documented ones."""
    tables = TABLES[rules.subject]
    plants = plant_table(photos, roster, rules).reset_index(names="order")
    notes = roster.notes + photo_notes(photos, plants, roster)
    is_control = plants["treatment"].isin(rules.controls)
    controls = plants[is_control].assign(
        flags=[flags.joined([*flags.split(f), "control"]) for f in plants.loc[is_control, "flags"]]
    )
    notes += control_note(controls, rules.subject)
    parts = [Scores(controls, pd.DataFrame())]
    inoculated = plants[~is_control]
    for name, group in inoculated.groupby(inoculated["treatment"].fillna(""), sort=False):
        part = (score_galls if rules.subject == "galls" else score_leaves)(group.copy(), rules)
        part.notes += cultivar_notes(part.cultivars) if len(part.cultivars) else []
        part.cultivars["treatment"] = part.statistics["treatment"] = str(name) or None
        notes += [f"{name}: {note}" if name else note for note in part.notes]
        parts.append(part)

    plants = _stacked([part.plants for part in parts], [*tables.plants, "photo", "order"])
    plants = plants.set_index("order").sort_index().rename_axis(index=None)
    other = pd.DataFrame([plant.other for plant in roster.plants], dtype=object)
    other.columns = pd.Index(
        [f"sheet_{name}" if name in plants else name for name in other.columns]
    )
    return Scores(
        plants.join(other),
        _stacked([part.cultivars for part in parts], list(tables.cultivars)),
        _stacked([part.statistics for part in parts], list(tables.statistics)),
        notes,
    )
