from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest

import chemu
from chemu.formats.extraction import extract
from chemu.formats.writers import Output

EXAMPLE = Path(__file__).parents[3] / "corpus/example.txt"


@pytest.fixture(scope="session")
def extracted(nlp):
    [extraction] = extract(nlp, chemu.read(EXAMPLE))
    return extraction


@pytest.fixture
def example(extracted):
    """Makes copies of the bundled example's result, with other fields in its document or its one reaction."""

    def copy(document=None, **fields):
        reaction = {**deepcopy(extracted.reactions[0]), **fields}
        return replace(extracted, document=replace(extracted.document, **document or {}), reactions=[reaction])

    return copy


@pytest.fixture
def write(tmp_path):
    def written(format, extractions, name="out", notes=None, **options):
        Output(format, tmp_path / name, **options).write(extractions, ([] if notes is None else notes).append)
        return tmp_path / name

    return written
