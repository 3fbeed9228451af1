"""Chooses the post-training checkpoint that fine-tunes best, on ChEMU and on BLURB."""

from dataclasses import replace
from statistics import mean

from chemu.formats.blurb import RELATION_SETS, read_blurb
from chemu.training.files import write_json
from chemu.training.fine_tuning import Stage, progress
from chemu.training.post_training import checkpoints
from chemu.training.project import Project


def select(project: Project) -> None:
    """ChEMU's F1 and the mean F1 of BLURB's sets weigh the same. Without BLURB, ChEMU decides."""
    settings = dict(project.settings["selection"])
    every, folder = settings.pop("every"), project.post_training_folder
    candidates = [path for path in checkpoints(folder) if int(path.name.removeprefix("checkpoint-")) % every == 0]
    if not candidates:
        raise ValueError(f"There is no checkpoint in {folder}: run the post-train command first.")
    blurb = read_blurb(project.path("blurb")) if project.has_path("blurb") else {}
    tasks = {"ChEMU": (project.corpus("train"), project.corpus("dev")), **blurb}
    stage, scores = Stage(**settings), {}
    for checkpoint in candidates:
        row = {}
        for task, (train, dev) in tasks.items():
            variant = replace(
                stage, variants=[*stage.variants, "relations-only" if task in RELATION_SETS else "tagger-only"]
            )
            run = project.fine_tune(f"select-{checkpoint.name}-{task}", variant, str(checkpoint), train, dev)
            row[task] = 100 * max(epoch["score"] for epoch in progress(run))
        row["overall"] = (row["ChEMU"] + mean(row[task] for task in blurb or tasks)) / 2
        scores[checkpoint.name] = row
    best = max(reversed(scores), key=lambda name: scores[name]["overall"])
    write_json(folder / "selection.json", {"best": best, "f1": scores})
    for name, row in scores.items():
        print(f"{name}{' (best)' * (name == best)}:", ", ".join(f"{task} {f1:.1f}" for task, f1 in row.items()))
