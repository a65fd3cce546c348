"""How the study was made, in words that a paper can adapt, and as a table."""

from collections.abc import Iterator

from polar_assets.report import digits
from polar_assets.report.blocks import Block, Column, Note, Table
from polar_assets.report.results import Results
from polar_assets.report.sections.answers import period, usable_replies
from polar_core.analysis.finding import sentences

PAPER = (
    "Guo, Zhang, Bonnet, Pierrehumbert and Dong, “Linking Extreme Discourse to Structural "
    "Polarization in Signed Interaction Networks”"
)
HAS_CAPTURE_CHANGE = """community in (
    select community from capture_methods semi join stance_edges using (community, month)
    group by community having count(distinct capture_method) > 1
)"""


def blocks(study: Results) -> Iterator[Block]:
    yield from map(Note, filter(None, [_data(study), _structure(study), _language(study)]))
    facts = study.rows("study_info")
    yield Table(
        "settings",
        "Models, settings and versions",
        "With the input files, these reproduce the study.",
        facts[facts["kind"] != "study"],
        [
            Column("Kind", digits.text, "kind"),
            Column("Name", digits.text, "name"),
            Column("Value", digits.code, "value"),
        ],
        folded=True,
    )


def _model(study: Results, task: str) -> str:
    name, _, revision = study.info("model")[task].rpartition("@")
    return f"{name} (revision {revision})"


def _data(study: Results) -> str:
    sizes, settings = study.sizes, study.settings
    names = sizes.loc[sizes["n_replies"] > 0, "community"]
    source = names.iloc[0] if len(names) == 1 else f"{len(names):,} communities"
    scope = f" from {source} ({period(study)})" if len(names) else ""
    stance = (
        f"The model {_model(study, 'stance')} gave each reply's probabilities of agreeing with its "
        "parent, disagreeing and being neutral."
        if settings["stance.source"] == "model"
        else "Each reply's stance came with the data, and a label counted as a probability of 1."
    )
    return sentences(
        f"We analysed {usable_replies(study)}{scope} with polar "
        f"{study.info('version')['polar-discourse']}, which implements and extends the method of "
        f"{PAPER}.",
        "The data are synthetic." if study.is_synthetic else "",
        "Self-replies, bots, and replies with a deleted or missing text or author on either side "
        "were left out.",
        "Authors were replaced by keyed hashes." if settings["privacy.pseudonymize"] else "",
        stance,
        "A reply's weight is (p agree − p disagree) × (1 − p neutral). In each calendar month "
        "(UTC), two users' continuous tie is the mean weight of their replies to each other, and "
        "their discrete tie is the sign of the sum of the most likely stances.",
        f"Every random choice followed from the seed {settings['seed']}.",
    )


def _if_any(study: Results, rows: str, text: str) -> str:
    """Describe a step only if the warehouse holds results of it."""
    return text if len(study.query(f"select 1 from {rows} limit 1")) else ""


def _structure(study: Results) -> str:
    settings = study.settings
    is_greedy = settings["frustration.method"] == "greedy"
    search = "the paper's greedy search" if is_greedy else "a search for the optimal split"
    steps = {
        "polarization_scores where eigen_sign is not null": (
            "We computed the normalized Eigen-Sign score and the flipped frustration score, the "
            f"latter with {search}, and compared each with {settings['frustration.shuffles']:,} "
            "shuffles of the month's signs, each solved afresh. Our main measure is camp "
            "alignment: half the difference between the mean sign of replies within two camps and "
            "that between them. Camps were sought by belief propagation, and tested on held-out "
            "ties against a model in which users differ only in how much disagreement they draw."
        ),
        "polarization_scores where alignment_pooled is not null": (
            "The monthly series measures each month against camps found in the other months."
        ),
        "findings where question = 'camps' and p_adjusted is not null": (
            "The test for camps was Holm-corrected over all months, quarters and years, and the "
            "whole study."
        ),
        "findings where question = 'change' and p_adjusted is not null": (
            "A change was sought at every date, and the largest was compared with simulations of "
            "a constant alignment."
        ),
        f"findings where question = 'change' and p_adjusted is not null and {HAS_CAPTURE_CHANGE}": (
            "A change counted only among months whose posts were archived equally soon."
        ),
    }
    return sentences(*(_if_any(study, rows, text) for rows, text in steps.items()))


def _language(study: Results) -> str:
    settings = study.settings
    sample = settings["language.sample"]
    steps = {}
    if "toxicity" in settings["language.features"]:
        steps["language_features where toxicity_share is not null"] = (
            f"A post counted as toxic if {_model(study, 'toxicity')} scored it "
            f"{settings['language.toxicity_threshold']} or more."
        )
    if "perplexity" in settings["language.features"]:
        steps["language_features where perplexity_mean is not null"] = (
            f"Perplexity came from {_model(study, 'perplexity')}."
        )
    steps |= {
        "language_features where scalar_share is not null": (
            "A post held an extreme scalar claim if it had a term with an intensity above "
            f"{settings['language.scalar_threshold']} in the paper's reference lexicon. Five "
            "model-written lexicons served as a check."
        ),
        "language_features where 0 < n_sampled and n_sampled < n_posts": (
            f"At most {sample} posts of each community and month, drawn at random, were scored."
        ),
        "associations where p_adjusted is not null": (
            "Same-month associations were tested on prewhitened series, controlling for volume, a "
            "linear trend and the score of shuffled signs, with a weighted Holm correction."
        ),
        f"associations where p_adjusted is not null and {HAS_CAPTURE_CHANGE}": (
            "They also controlled for how soon each month's posts were archived."
        ),
        "ablation_results where p_adjusted is not null": (
            "Removing the most extreme ties was compared with removing random ties of like weight, "
            "by Holm-corrected paired tests over the months."
        ),
        "forecast_results where p_adjusted is not null": (
            "Predictive value was tested with rolling one-month-ahead ridge forecasts, against the "
            "same language series shifted circularly in time."
        ),
    }
    return sentences(*(_if_any(study, rows, text) for rows, text in steps.items()))
