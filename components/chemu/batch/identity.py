"""What made an output: the pipeline, told by its files, and the code around it."""

import hashlib
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import spacy

from chemu.batch.schema import SCHEMA_VERSION
from chemu.formats.reading import files_in


class Identity(NamedTuple):
    model: str
    model_version: str
    model_sha256: str
    library_version: str
    schema_version: int

    def __str__(self) -> str:
        return (
            f"{self.model} {self.model_version} (SHA-256 {self.model_sha256[:12]}, "
            f"library {self.library_version}, schema {self.schema_version})"
        )


def _folder(model: str) -> Path:
    if spacy.util.is_package(model):
        configs = sorted(spacy.util.get_package_path(model).glob("*/config.cfg"))
    else:
        configs = list(Path(model).glob("config.cfg"))
    if not configs:
        raise ValueError(f"--model {model}: neither an installed spaCy pipeline nor a pipeline's folder")
    return configs[0].parent


def identify(model: str) -> Identity:
    """The same for a pipeline's name and for a copy of its folder. The pipeline is not loaded."""
    folder = _folder(model)
    digest = hashlib.sha256()
    for path in files_in([folder]):
        with path.open("rb") as file:
            digest.update(bytes(path.relative_to(folder)) + hashlib.file_digest(file, "sha256").digest())
    meta = spacy.util.load_meta(folder / "meta.json")
    name = f"{meta['lang']}_{meta['name']}"
    return Identity(name, meta["version"], digest.hexdigest(), version("en_chemu_trf"), SCHEMA_VERSION)
