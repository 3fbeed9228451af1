"""A trained pipeline as a wheel of its own, or as the weights that this project ships."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

from spacy import util
from spacy.cli.package import package
from spacy.language import Language

from chemu.training.files import save_pipeline

LIBRARY = "en_chemu_trf"


def _save_for_others(nlp: Language, folder: Path) -> None:
    """Without the training data's paths and words, which a pipeline does not need and others should not see."""
    for pipeline in (nlp, *nlp.get_pipe("ensemble").members):  # type: ignore[attr-defined]
        config = pipeline.config
        for section in (config["paths"], *(component.get("model", {}) for component in config["components"].values())):
            for key in section.keys() & {"train", "dev", "encoder", "name"}:
                if section[key] and Path(section[key]).exists():
                    section[key] = Path(section[key]).name
    save_pipeline(nlp, folder)
    for words in folder.rglob("vocab/strings.json"):
        words.write_text("[]")


def build_wheel(nlp: Language, name: str, folder: Path) -> Path:
    """The wheel is called `en_<name>`, and depends on this library."""
    if f"{nlp.lang}_{name}".lower().replace("-", "_") == LIBRARY:
        raise ValueError(f"A wheel called {LIBRARY} would uninstall the library that it needs: choose another name.")
    nlp.meta.update(name=name, version="1.0.0", requirements=[f"{LIBRARY}>={metadata.version(LIBRARY)}"])
    with tempfile.TemporaryDirectory() as temporary:
        saved, source, built = (Path(temporary, part) for part in ("saved", "source", "built"))
        _save_for_others(nlp, saved)
        source.mkdir()
        package(saved, source, create_sdist=False)
        command: list[str | Path] = [
            sys.executable,
            "-m",
            "pip",
            "wheel",
            "--quiet",
            "--no-deps",
            "--wheel-dir",
            built,
            *source.iterdir(),
        ]
        subprocess.run(command, check=True)
        (wheel,) = built.iterdir()
        folder.mkdir(parents=True, exist_ok=True)
        return Path(shutil.move(wheel, folder / f"{wheel.name}.part")).replace(folder / wheel.name)


def load_wheel(wheel: Path) -> Language:
    """Load a pipeline from its wheel, without installing it."""
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
        return util.load_model_from_init_py(next(Path(folder).glob("*/__init__.py")))


def release(nlp: Language, folder: Path) -> None:
    """Replace the weights that `spacy.load("en_chemu_trf")` reads."""
    nlp.meta.update(
        name=LIBRARY.removeprefix("en_"),
        version=metadata.version(LIBRARY),
        description=metadata.metadata(LIBRARY)["Summary"],
        license="Non-commercial research use: see MODEL_CARD.md",
    )
    _save_for_others(nlp, folder)
