"""The commands of `project.yml`. Each may be killed and run again: finished training is found and kept."""

import os
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import transformers

from chemu.formats.blurb import read_blurb
from chemu.formats.brat import read_brat
from chemu.training import folds, packaging, post_training, teacher, thresholds
from chemu.training.assembly import assemble, f1_scores, predictions
from chemu.training.calibration import calibrate
from chemu.training.corpus import write_corpus
from chemu.training.files import save_pipeline, write_json
from chemu.training.fine_tuning import stage_config
from chemu.training.project import Project
from chemu.training.students import load_student, student_plan, student_run
from chemu.training.texts import read_texts


def _split_path(project: Project, split: str) -> Path:
    folder = project.path("chemu")
    for name in (f"chemu.ee.{split}.zip", f"chemu.ee.{split}", f"{split}.zip", split):
        if (folder / name).exists():
            return folder / name
    raise ValueError(f"vars.chemu is {folder}, which holds neither chemu.ee.{split}.zip nor a folder called {split}.")


def check(project: Project) -> None:
    """Find now what would stop a run hours in."""
    for split in ("train", "dev"):
        _split_path(project, split)
    for name in ("domain_text", "rehearsal_text"):
        if next(read_texts(project.path(name)), None) is None:
            raise ValueError(f"vars.{name} is {project.path(name)}, which holds no text.")
    if project.has_path("blurb"):
        read_blurb(project.path("blurb"))
    if project.post_training.deepspeed and not find_spec("deepspeed"):
        raise ValueError(f"The {project.profile} profile uses DeepSpeed: install it with pip install '.[train]'.")
    stages = list(project.stages().values())
    if project.distils:
        chosen = project.section("distillation")
        project.choose("teacher", [chosen["parent"]])
        stages += teacher.member_stages(project).values()
        stages += (student_plan(project, name)[1] for name in (chosen["student"], *project.section("students")))
    for stage in stages:
        stage_config(project.configs, stage, "", 1)
    for name in sorted({project.post_training.encoder, *(stage.encoder for stage in stages)} - {""}):
        try:
            transformers.AutoTokenizer.from_pretrained(name)
            transformers.AutoModel.from_pretrained(name)
        except Exception as error:  # The hub's client raises many kinds.
            raise ValueError(f"The encoder {name} cannot be loaded or downloaded: {error}") from error


def convert(project: Project) -> None:
    for split in ("train", "dev"):
        path, left_out = _split_path(project, split), Counter[str]()
        golds = read_brat(path, left_out)
        left_out += write_corpus(golds, project.folder / "corpus" / f"{split}.spacy")
        spans, links = sum(len(gold.mentions) for gold in golds), sum(len(gold.links) for gold in golds)
        print(f"{path}: {len(golds)} texts, {spans} spans, {links} relations")
        for kind, count in left_out.items():
            print(f"  {kind}: {count}")


def post_train(project: Project) -> None:
    settings, folder = project.post_training, project.post_training_folder
    if folder / f"checkpoint-{settings.steps}" in post_training.checkpoints(folder):
        print(f"{folder.name} is already trained")
        return
    post_training.prepare(settings, project.path("domain_text"), project.path("rehearsal_text"), folder)
    if "LOCAL_RANK" in os.environ:
        post_training.post_train(settings, folder, gpu=project.gpu >= 0)
        return
    if project.gpu >= 0:
        # The Trainer takes every GPU that it can see.
        wanted = range(project.gpu, project.gpu + project.processes)
        visible = os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")
        devices = visible[wanted.start : wanted.stop] if any(visible) else map(str, wanted)
        environment = os.environ | {"CUDA_VISIBLE_DEVICES": ",".join(devices)}
    elif settings.deepspeed or project.processes > 1:
        environment = os.environ | {"DS_ACCELERATOR": "cpu"}
    else:
        post_training.post_train(settings, folder)
        return
    launcher = [
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        f"--nproc-per-node={project.processes}",
    ]
    subprocess.run([sys.executable, "-m", *launcher, *sys.argv], env=environment, check=True)


def train(project: Project) -> None:
    print(f"Encoder: {project.encoder()}")
    texts = project.corpus("train")
    nlp = project.train_model("single", project.stages(), texts, project.corpus("dev"))
    save_pipeline(assemble(nlp, texts), project.pipeline)


def train_folds(project: Project) -> None:
    print(f"Encoder: {project.encoder()}")
    for _ in folds.fold_models(project):
        pass


def ensemble(project: Project) -> None:
    first, *others = (nlp for nlp, *_ in folds.fold_models(project))
    first.meta["learnt_from_dev"] = project.settings["folds"]["with_dev"]
    save_pipeline(assemble(first, folds.pool(project), others), project.pipeline)


def teach(project: Project, names: Sequence[str] = ()) -> None:
    if project.distils:
        teacher.member_runs(project, names)


def label(project: Project) -> None:
    if project.distils:
        teacher.taught_shards(project)


def distil(project: Project, names: Sequence[str] = ()) -> None:
    for name in project.choose("students", names) if project.distils else ():
        student_run(project, name)


def adopt_student(project: Project) -> None:
    """Without a teacher, the pipeline is one model that learns from the gold data alone."""
    if not project.distils:
        train(project)
        return
    run = student_run(project, project.section("distillation")["student"])
    nlp = assemble(load_student(run), project.corpus("train"))
    calibrate(nlp, teacher.student_texts(project)[1])
    save_pipeline(nlp, project.pipeline)


def rules(project: Project) -> None:
    nlp = project.load_pipeline()
    judged = (thresholds.judged_doubts(fold, held_out) for fold, _, held_out in folds.fold_models(project))
    settings = thresholds.fit_thresholds(doubt for part in judged for doubt in part)
    print(f"similarity_fix: {settings}")
    nlp.replace_pipe("similarity_fix", "similarity_fix", config=settings)
    save_pipeline(nlp, project.pipeline)


def evaluate(project: Project) -> None:
    nlp = project.load_pipeline()
    if nlp.meta.get("learnt_from_dev"):
        data = "each fold's held-out texts, by that fold alone (the ensemble has learnt from dev)"
        pairs = [pair for fold, _, held_out in folds.fold_models(project) for pair in predictions(fold, held_out)]
    else:
        data, pairs = "dev", predictions(nlp, project.corpus("dev"))
    figures = f1_scores(pairs)
    write_json(project.folder / "scores.json", {"data": data, "exact_f1": figures})
    print(f"Exact F1 on {data}:", ", ".join(f"{kind} {f1:.2f}" for kind, f1 in figures.items()))


def package(project: Project) -> None:
    nlp, sample = project.load_pipeline(), project.corpus("dev")[:5]
    wheel = packaging.build_wheel(nlp, f"chemu_{project.profile}", project.folder / "dist")
    expected = predictions(nlp, sample)
    del nlp  # Two copies of a large ensemble may not fit.
    if predictions(packaging.load_wheel(wheel), sample) != expected:
        raise ValueError(f"{wheel} does not predict what the pipeline does.")
    print(f"Built and loaded {wheel}")


def release(project: Project) -> None:
    packaging.release(project.load_pipeline(), Path("packages", packaging.LIBRARY, "pipeline"))
