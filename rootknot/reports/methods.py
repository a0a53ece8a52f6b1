"""A methods paragraph for a paper, which says only what was done in this trial."""

from collections import defaultdict

from rootknot.analysis.scoring import trials_of
from rootknot.errors import listed
from rootknot.reports.report import Report
from rootknot.traits.scale import PERCENT_OF_CHECK


def classed_by_words(report: Report) -> str:
    (trait,) = report.ranked_traits
    relative = report.rules.scale and report.rules.scale.trait == PERCENT_OF_CHECK
    return trait.column.title.lower() + " as a percentage of the check" * bool(relative)


def _counting(report: Report) -> dict[str, object]:
    about, rules, plants, wording = report.about, report.rules, report.plants, report.assay.wording
    confirmed, edited = ((plants["reviewed"] == state).sum() for state in ("confirmed", "edited"))
    several = (plants["photos"] > 1).any() and rules.several
    return {
        f"{wording.counted} of {plants[report.assay.name].count()} plants were counted with "
        f"rootknot {about.version} ({wording.network} detector, model {about.model}, confidence "
        f"threshold {about.threshold:g}).": True,
        wording.measured: wording.measured and plants[report.assay.graded.name].count(),
        "Counts of the pieces of a plant were summed.": several == "pieces",
        "Counts of several views of a plant were averaged.": several == "views",
        f"The detections were checked in full on {confirmed} plants, and in part on {edited}.": (
            confirmed + edited
        ),
        about.validation or "The counts were not validated against counts by hand.": True,
    }


def _scoring(report: Report) -> dict[str, object]:
    rules, flags = report.rules, report.cultivars["flags"].fillna("")
    sentences: dict[str, object] = {}
    if rules.scale and report.plants["resistance"].count():
        sentences[
            f"Plants were classed by {classed_by_words(report)}, and cultivars by the mean, "
            f"on this scale: {rules.scale.name} ({rules.scale.source})."
        ] = True
    if report.ratings and report.plants["predicted_rating"].count():
        sentences[
            "Ratings on the lab's scale were predicted by isotonic regression on a non-negative "
            f"weighting of the measured traits. {report.ratings.agreement}"
        ] = True
    unproven = report.plants["flags"].str.contains("weak_check|no_check") & ~report.combined
    failed = trials_of(report.plants[unproven]) if "trial" in report.plants else []
    return sentences | {
        f"{rules.check} was the susceptible check.": rules.check
        and report.cultivars["cultivar"].nunique() > 1,
        "Plants were scored on several dates. The area under the disease progress curve (AUDPC) "
        "was found by the trapezoidal rule, for the plants that had all dates.": any(
            trait.audpc in report.plants for trait in report.assay.traits
        ),
        "Uninoculated controls were left out of the means.": rules.controls,
        f"Trials without a proven inoculation were not combined: {listed(failed)}.": failed,
        "Plants whose photographs were unreliable, or gave a lower bound under their cultivar's "
        "mean, were left out of that mean.": flags.str.contains("left_out|fused|lower_bound").any(),
        "Cultivars whose means rested on such plants were left out of the comparisons.": (
            report.incomparable & (report.cultivars["plants"] > 0)
        ).any(),
        "Percent control is 100 × (untreated − treated) / untreated, of the means.": (
            report.traits["percent_control"].count()
        ),
    }


def transforms(report: Report) -> str:
    """Says how each tested trait of the table for the paper was transformed."""
    by_transform = defaultdict(list)
    for trait in report.main_traits:
        if trait.transform and trait.name in set(report.anova["trait"]):
            by_transform[trait.transform.wording].append(trait.column.title.lower())
    return "; ".join(f"{listed(titles)} {wording}" for wording, titles in by_transform.items())


def _testing(report: Report) -> dict[str, object]:
    anova, traits, across = report.anova, report.traits, report.rules.compare_treatments
    anova = report.overall(anova[anova["trait"].isin([t.name for t in report.main_traits])])
    tested = anova if across else anova[anova["treatment"] != "all"]
    sources = list(dict.fromkeys(tested["source"][tested["source"] != "residual"]))
    if "trial" in sources:
        sources = ["block within trial" if source == "block" else source for source in sources]
    entries, check = ("Treatments", "untreated") if across else ("Cultivars", "check")
    interaction = tested.loc[tested["tested_against"].fillna("").str.startswith("trial ×"), "trait"]
    titles = [report.assay.trait_named[name].column.title.lower() for name in interaction.unique()]
    within = ", within each treatment," if tested["treatment"].nunique() > 1 else ""
    return {
        f"Traits were analysed{within} by ANOVA with {listed(sources)} as fixed factors: "
        f"{transforms(report)}. Untransformed means are reported, and least-squares means were "
        "compared.": sources,
        "Plants of an entry within a block were averaged first.": (
            anova["source"] == "block"
        ).any(),
        f"The interaction with trial was significant in {listed(titles)}, and there served as the "
        "error term.": titles,
        "The interaction of cultivar and treatment was tested in one ANOVA over all treatments.": (
            not across and (anova["source"] == "cultivar × treatment").any()
        ),
        f"{entries} were compared by the Tukey–Kramer test at 5%.": traits["letters"].count(),
        f"Each was compared with the {check} by a t test with Holm's adjustment.": (
            traits["p_vs_check"].count()
        ),
    }


def methods(report: Report) -> str:
    sentences = _counting(report) | _scoring(report) | _testing(report)
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
