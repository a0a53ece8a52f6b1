"""The usual headers of each role that a sheet's column can play."""

import re
from collections.abc import Mapping, Sequence

from rootknot.errors import RootknotError
from rootknot.options import Columns, as_texts

# Treatment columns, by what their levels are.
INOCULATION = (
    "inoculation, inoculated, inoculum, infected, infection, infested, infestation, nematode, "
    "nematodes, nematode species, isolate, nematode population, race, pathogen, rkn, 接种, 线虫"
)
PRODUCT = "product, nematicide, fungicide, agent, amendment, chemical, active ingredient, 药剂"
DOSE = "dose, dosage, rate, application rate, concentration, conc, 剂量, 浓度"
# The surest header of each role comes first.
USUAL = {
    "plant": "plant, plant id, plant no, plant number, plant name, unique id, plot id, pot, "
    "pot id, pot no, sample, sample id, sample name, id, barcode, plot, 植株, 植株编号, 编号",
    "cultivar": "cultivar, cultivar name, cultigen, variety, variety name, genotype, seed name, "
    "accession, accession name, germplasm, germplasm name, line, entry, entry name, hybrid, cv, "
    "品种, 品系",
    "block": "block, block no, block number, rep, rep no, replicate, replication, repeat, "
    "区组, 重复",
    "treatment": f"treatment, treatments, treatment name, trt, 处理, "
    f"{INOCULATION}, {PRODUCT}, {DOSE}",
    "trial": "trial, trial no, year, season, run, experiment, exp, 试验, 年份, 季节",
    "date": "date, scoring date, date scored, assessment date, evaluation date, rating date, "
    "observation date, dai, dpi, days after inoculation, days post inoculation, "
    "day, week, 日期, 调查日期",
    "photo": "photo, photos, photo file, photo name, photo no, image, images, image name, picture, "
    "file, file name, 照片, 图片",
    "ignore": "",
    "root_weight": "root weight, root fresh weight, fresh root weight, root mass, root wt, "
    "root fw, 根重, 根鲜重",
    "eggs": "eggs, egg count, total eggs, eggs per plant, eggs per root, eggs per root system, "
    "eggs/plant, eggs/root, eggs/root system, eggs/pot, eggs (no.), no. of eggs, egg number, "
    "eggs+j2, eggs and j2, number of eggs, pf, pf (eggs), final population, 卵数, 卵粒数",
    "egg_masses": "egg masses, egg mass, egg mass count, egg masses per plant, "
    "egg masses/plant, egg masses/root, no. of egg masses, number of egg masses, 卵块数",
    "inoculum": "pi, initial population, inoculum level, inoculum density, 接种量",
    "reproduction_factor": "reproduction factor, rf, pf/pi, 繁殖系数",
    "rating": "",
    "galls": "galls, true galls, gall count, galls counted, hand count, manual count, "
    "number of galls, count, 根结数",
    "lesion_area_pct": "lesion area pct, lesion area, severity, disease severity, severity pct, "
    "diseased leaf area, 病斑面积, 严重度",
    "healthy": "healthy, healthy leaves",
    "downy_mildew": "downy mildew, downy, dm, 霜霉病",
    "powdery_mildew": "powdery mildew, powdery, pm, 白粉病",
    "other_damage": "other damage, other",
}
DESIGN_ROLES = ("plant", "cultivar", "block", "treatment", "trial", "photo", "ignore")
COMBINED_ROLES = ("treatment", "trial", "ignore")  # every column that fits plays the role
_GRAMS = re.compile(r"[\s_(\[（]+(g|grams?)[)\]）]?$")
_ANY_ENDING = re.compile(r"(?<=\S)(\s*[(\[（].*|[\s_]+(no\.?|number|id|code|name|status))$")
_IN_ANY_UNIT = ("treatment", "trial", "inoculum", "date")


def plain(header: str, any_unit: bool = False) -> str:
    """A header without its case, punctuation and unit. A unit other than grams may matter."""
    return re.sub(r"[\W_]", "", (_ANY_ENDING if any_unit else _GRAMS).sub("", header.casefold()))


def is_among(header: str, usual: str) -> bool:
    return plain(header, any_unit=True) in map(plain, usual.split(","))


def is_of_inoculation(header: str) -> bool:
    return is_among(header, INOCULATION) or bool(re.search("inocul|infect|infest", header, re.I))


class RoleFinder:
    """Finds the columns of a header row that could play each role, the surest first."""

    def __init__(self, roles: Sequence[str], named: Columns) -> None:
        self.named = {role: as_texts(headers) for role, headers in named.items()}
        for role, headers in self.named.items():
            if role not in roles:
                raise RootknotError(f"--column takes one of {', '.join(roles)}, not '{role}'.")
            if len(headers) > 1 and role not in COMBINED_ROLES:
                raise RootknotError(f"--column can name only one column as the {role}.")
        self._taken = {plain(header) for headers in self.named.values() for header in headers}
        self._usual = {
            role: list(filter(None, map(plain, USUAL.get(role, role).split(","))))
            for role in roles
            if role not in named or role in COMBINED_ROLES
        }

    def __call__(self, row: Mapping[int, str]) -> dict[str, list[int]]:
        exact, loose = dict[str, list[int]](), dict[str, list[int]]()
        for column, text in row.items():
            exact.setdefault(plain(text), []).append(column)
            if plain(text) not in self._taken:
                loose.setdefault(plain(text, any_unit=True), []).append(column)
        found = {
            r: [c for h in own for c in exact.get(plain(h), [])] for r, own in self.named.items()
        }
        free = {name: columns for name, columns in exact.items() if name not in self._taken}
        for role, names in self._usual.items():
            at = loose if role in _IN_ANY_UNIT else free
            found[role] = found.get(role, []) + [c for name in names for c in at.get(name, [])]
        return {role: columns for role, columns in found.items() if columns}
