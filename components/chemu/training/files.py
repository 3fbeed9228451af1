"""Writing that a kill at any point leaves whole or undone."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from spacy.language import Language


def fingerprint(*inputs: object) -> str:
    """Part of a run's folder name: changed settings or data start a new run, and overwrite no finished one."""
    return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=repr).encode()).hexdigest()[:8]


def write_json(path: Path, data: Any) -> None:
    unfinished = path.with_suffix(".part")
    unfinished.write_text(json.dumps(data, indent=2) + "\n")
    unfinished.replace(path)


def save_pipeline(nlp: Language, folder: Path) -> None:
    unfinished = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(unfinished, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(unfinished)
    shutil.rmtree(folder, ignore_errors=True)
    unfinished.rename(folder)
