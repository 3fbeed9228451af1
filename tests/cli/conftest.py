import shutil
from pathlib import Path

import pytest
import spacy

from chemu.cli.main import main


@pytest.fixture
def chemu(nlp, monkeypatch, capfd, tmp_path):
    """Runs the command in a folder that holds example.txt, and gives its status, stdout and lines of stderr."""
    load = spacy.load
    monkeypatch.setattr(spacy, "load", lambda name: nlp if name == "en_chemu_trf" else load(name))
    shutil.copy(Path(__file__).parents[2] / "corpus/example.txt", tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(list(map(str, arguments)))
        out, errors = capfd.readouterr()
        return status, out, errors.splitlines()

    return run
