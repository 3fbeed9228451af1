import random

import pytest

from chemu.formats.brat import read_brat


def test_brat_reads_back(example, write):
    extraction = example()
    [annotation] = read_brat(write("brat", [extraction]))
    assert (annotation.id, annotation.text) == ("example", extraction.document.text)
    assert annotation.mentions == [(each["start"], each["end"], each["label"]) for each in extraction.entities]
    assert len(annotation.links) == len(extraction.relations) > 0


def test_any_id_gets_a_file_of_its_own_inside_the_folder(example, write, tmp_path):
    generator = random.Random(0)
    ids = ["../up", "/root", "a", "A", "a.txt/b", ".hidden", "", "NUL", "__MACOSX", "é" * 400, "x/" * 400, "a\0b", "a."]
    ids += ["".join(generator.choices("aA./\\:*\n -", k=generator.randrange(6))) for _ in range(60)]
    folder = write("brat", [example({"id": id}) for id in ids])
    assert list(tmp_path.iterdir()) == [folder]
    assert len({annotation.id.casefold() for annotation in read_brat(folder)}) == len(ids)


def test_an_empty_folder_is_filled_and_a_full_one_refused(example, write, tmp_path):
    (tmp_path / "out").mkdir()
    assert sorted(file.name for file in write("brat", [example()]).iterdir()) == ["example.ann", "example.txt"]
    with pytest.raises(ValueError, match="new or empty folder"):
        write("brat", [example()])
