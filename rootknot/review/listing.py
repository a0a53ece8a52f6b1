"""The list of photos: each with its plant, its class, and every reason for doubt."""

from typing import Any

import pandas as pd

from rootknot.review.trial import Standing
from rootknot.traits.flags import Flag, Withholds, split

_TELLING = ("control", "treated")  # they say what was done to a plant


def _known(value: Any) -> Any:
    return None if pd.isna(value) or value == "" else value


def _explained(flag: Flag) -> dict[str, str]:
    withholds = "" if flag.withholds is Withholds.NOTHING else f"Withholds {flag.withholds.value}."
    return {
        "title": flag.label,
        "meaning": flag.meaning,
        "withholds": withholds,
        "advice": flag.advice,
    }


def _blinded(row: dict[str, Any]) -> dict[str, Any]:
    """Without the class too: a plant that lacks one for no stated reason is a control."""
    hidden = dict.fromkeys(("plant", "cultivar", "treatment", "grade"))
    flags = [flag for flag in row["flags"] if flag not in _TELLING]
    digest, dash, copy = row["id"].partition("-")
    return row | hidden | {"name": f"Photo {digest[:6]}{dash}{copy}", "flags": flags}


def listing(standing: Standing, blind: bool) -> dict[str, Any]:
    """Lists the photos, those that most need a look first."""
    manifest, settling = standing.photos.manifest, standing.settling
    assay, scale = manifest.assay, manifest.rules.scale
    finding = manifest.rules.finding(assay)
    columns = ["key", "cultivar", "treatment", "flags", assay.name, finding]
    table = standing.plants[columns].assign(open=settling.open_plants)
    plants = {plant["key"]: plant for plant in table.to_dict("records")}
    shown = [t for t in assay.traits if t.main and t.of_photos and t.name != assay.name]
    rows = []
    for (photo_id, seen), photo in zip(
        standing.seen.items(), standing.table.to_dict("records"), strict=True
    ):
        plant = plants.get(manifest.roster.matches[photo["photo"]].plant, {})
        row = {
            "id": photo_id,
            "revision": seen.revision,
            "opens": seen.measured is not None,
            "name": photo["photo"],
            "plant": plant.get("key"),
            "cultivar": _known(plant.get("cultivar")),
            "treatment": _known(plant.get("treatment")),
            "count": _known(photo[assay.name]),
            "plant_count": _known(plant.get(assay.name)),
            "traits": [_known(photo[trait.name]) for trait in shown],
            "grade": _known(plant.get(finding)),
            "open": plant.get("open", False),
            "state": photo["reviewed"],
            "flags": split(assay.joined([*split(photo["flags"]), *plant.get("flags", ())])),
        }
        if photo["reviewed"] == "excluded" and "copy" in row["flags"]:  # another stands in for it
            row["flags"].remove("copy")
        rows.append(_blinded(row) if blind else row)
    # By content within each group: the order of names would give cultivars away.
    rows.sort(
        key=lambda row: (
            not row["opens"],
            row["state"] in ("confirmed", "excluded"),
            all(assay.flag_named[flag].withholds is Withholds.NOTHING for flag in row["flags"])
            and row["count"] is not None,
            not row["open"],
            row["id"],
        )
    )
    return {
        "blind": blind,
        "key": manifest.key,
        "classes": manifest.classes,
        "grades": [grade.name for grade in scale.classes] if scale else [],
        "traits": [trait.column._asdict() for trait in shown],
        "flags": {name: _explained(flag) for name, flag in assay.flag_named.items()},
        "open_plants": int(settling.open_plants.sum()),
        "open_cultivars": settling.open_cultivars,
        "photos": rows,
    }
