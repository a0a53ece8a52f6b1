"""The words with which people mark controls, blocks and trials, in a cell or a folder's name."""

import re

UNINOCULATED = "uninoculated"
SEPARATOR = " / "  # between the parts of a treatment that several columns make up
_NEVER_INOCULATED = re.compile(
    r"(mock(inoculated|inoculation)?|(un|non|not)(inoc|inoculated|infected|infested)"
    r"|(no|without)(nematodes?|inoculum|inoculation)|nematodefree"
    r"|healthy(?=control)|未接种|不接种)(controls?|checks?|plants?|对照)?"
)
_CONTROL = {"control", "controls", "ctrl", "ck", "对照"}
_NO = {"no", "n", "none", "false", "nil", "water", "healthy", "否", "无", *_CONTROL}
_YES = {"yes", "y", "true", "x", "inoculated", "infected", "infested", "是", "有"}
_UNTREATED = re.compile(r"((un|non|not)treated|notreatment|utc)(control|check)?")
_BLOCK = re.compile(r"(rep|replicate|replication|block|重复|区组)[-_ .]?(\d+|[ivx]+|[a-h])", re.I)
_PLANT = re.compile(r"(plant|pot)[-_ .]?\d+", re.IGNORECASE)
_TRIAL = re.compile(
    r"([-_ ]*(20[1-3]\d|spring|summer|autumn|fall|winter|[春夏秋冬]季?|年|season"
    r"|(trial|run|season|year|exp|experiment|试验)[-_ .]?(\d+|[ivx]+|[a-d])))+",
    re.IGNORECASE,
)


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))


def means_uninoculated(name: str) -> bool:
    """Whether a name says so in some of its words, as 'Marketmore_mock' does."""
    found = re.findall(r"[^\W\d_]+", name.casefold())
    runs = ("".join(found[start : start + n]) for start in range(len(found)) for n in (1, 2, 3))
    return any(map(_NEVER_INOCULATED.fullmatch, runs))


def means_control(name: str) -> bool:
    """Whether a folder or a cultivar is the uninoculated control. A treatment may be untreated."""
    return means_uninoculated(name) or _letters(name) in _CONTROL


def means_untreated(name: str) -> bool:
    return bool(_UNTREATED.fullmatch(_letters(name)))


def may_mean_control(name: str) -> bool:
    """Whether a treatment is a control, of which its name does not say what it lacks."""
    return _letters(name) in {*_CONTROL, "water", "none", "blank", "check"}


def with_part(treatment: str | None, part: str) -> str:
    return SEPARATOR.join(filter(None, [treatment, part]))


def means_zero(text: str) -> bool:
    return bool(re.fullmatch(r"0+([.,]0*)?\s*([^\d\s.,].*)?", text))


def means_no(text: str) -> bool:
    return text in ("-", "–", "—") or means_zero(text) or _letters(text) in _NO


def means_yes(text: str) -> bool:
    return text in ("+", "1") or text.casefold() in _YES


def names_a_block(name: str) -> bool:
    return bool(_BLOCK.fullmatch(name))


def names_a_plant(name: str) -> bool:
    return bool(_PLANT.fullmatch(name))


def names_a_trial(name: str) -> bool:
    return bool(_TRIAL.fullmatch(name))
