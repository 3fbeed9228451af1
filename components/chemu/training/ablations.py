"""The paper's comparisons, as short runs that differ in one thing each."""

import time
from dataclasses import replace

import spacy
from spacy.language import Language

from chemu.training.assembly import RULES, assemble, f1_scores, predictions
from chemu.training.files import write_json
from chemu.training.fine_tuning import Stage
from chemu.training.folds import fold_models
from chemu.training.project import Project

VARIANTS = ("baseline", "no-post-training", "crf", "bilstm-crf", "span", "line")
ABLATIONS = (*VARIANTS, "solid-markers", "ensemble", "rules")

Rows = dict[str, dict[str, float]]


def _measure(project: Project, nlp: Language, disable: tuple[str, ...] = ()) -> dict[str, float]:
    dev, started = project.corpus("dev"), time.process_time()
    pairs = predictions(nlp, dev, disable)
    return f1_scores(pairs) | {"cpu_ms_a_text": round(1000 * (time.process_time() - started) / len(dev), 1)}


def _trained(project: Project, name: str, stage: Stage) -> Language:
    run = project.fine_tune(
        f"ablation-{name}", stage, project.encoder(), project.corpus("train"), project.corpus("dev")
    )
    return spacy.load(run / "model")


def _variant(project: Project, name: str) -> Language:
    stage = Stage(**project.settings["ablations"]["baseline"])
    if name == "no-post-training":
        stage = replace(stage, encoder=project.post_training.encoder)
    elif name != "baseline":
        stage = replace(stage, variants=[*stage.variants, name])
    return _trained(project, name, stage)


def _solid_markers(project: Project) -> Rows:
    """The baseline's tagger, with its relations found by the paper's model."""
    solid = _trained(project, "solid-markers", Stage(**project.settings["ablations"]["solid_markers"]))
    nlp = _variant(project, "baseline")
    nlp.remove_pipe("relations")
    nlp.add_pipe("relations", source=solid, before="doc_cleaner")
    return {"solid-markers": _measure(project, nlp)}


def _ensemble(project: Project) -> Rows:
    if project.settings["folds"]["with_dev"]:
        print("ensemble: skipped, since this profile's folds learn from dev")
        return {}
    first, *others = models = [nlp for nlp, *_ in fold_models(project)]
    rows = {f"fold {number} alone": _measure(project, nlp) for number, nlp in enumerate(models)}
    return rows | {"ensemble": _measure(project, assemble(first, [], others), ("procedures", *RULES))}


def _rules(project: Project) -> Rows:
    nlp = project.load_pipeline()
    if nlp.meta.get("learnt_from_dev"):
        print("rules: skipped, since the pipeline has learnt from dev")
        return {}
    choices = {"no rule": (), **{f"{rule} alone": (rule,) for rule in RULES}, "all rules": RULES}
    return {name: _measure(project, nlp, tuple(set(RULES) - set(on))) for name, on in choices.items()}


def ablate(project: Project, names: list[str]) -> None:
    if unknown := set(names) - set(ABLATIONS):
        raise ValueError(f"There is no ablation {min(unknown)!r}. Choose from {', '.join(ABLATIONS)}.")
    special = {"solid-markers": _solid_markers, "ensemble": _ensemble, "rules": _rules}
    (project.folder / "ablations").mkdir(parents=True, exist_ok=True)
    for name in names or ABLATIONS:
        rows = special[name](project) if name in special else {name: _measure(project, _variant(project, name))}
        write_json(project.folder / "ablations" / f"{name}.json", rows)
        for row, figures in rows.items():
            print(f"{row}:", ", ".join(f"{figure} {value}" for figure, value in figures.items()))
