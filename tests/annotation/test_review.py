import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from chemu.annotation.store import FILE, Labelling, Store


@pytest.fixture
def proposal(annotate, seeded):
    """An exported `.ann` file in which the rules found something."""
    annotate("export", seeded, "brat")
    return next(file for file in sorted(Path("brat/seeds").glob("*.ann")) if file.read_text())


def by_person(records):
    return {each["text"]: [span["text"] for span in each["spans"]] for each in records if each["author"] == "person"}


def test_only_changed_files_count_as_checked_unless_all_were(annotate, proposal, exported):
    assert "EQUIPMENT" in Path("brat/annotation.conf").read_text()
    proposal.write_text("")
    assert "not taken for checked (--all-checked takes them): 9" in annotate("import", "work", "brat", "--person", "A")
    assert by_person(exported()) == {proposal.with_suffix(".txt").read_text().strip(): []}
    assert [each["name"] for each in exported() if each["author"] == "person"] == ["A"]
    annotate("import", "work", "brat", "--all-checked")
    assert len(by_person(exported())) == 10


def test_a_correction_wins_over_a_stale_export_new_rules_and_the_model(annotate, proposal, exported, examples):
    shutil.copytree("brat", "stale")
    text = proposal.with_suffix(".txt").read_text().strip()
    word = text.split()[0]
    proposal.write_text(f"T1\tEQUIPMENT 0 {len(word) + 1}\t{word} \r\n")
    annotate("export", "work", "brat")
    annotate("import", "work", shutil.make_archive("back", "zip", "brat"))
    annotate("seed", "work", examples / "equipment/rules.jsonl", "--seeds", 30)
    annotate("import", "work", "stale", "--all-checked")
    Store(Path("work")).label(int(proposal.stem[:6]), Labelling("model", "later", ()))
    assert by_person(exported())[text] == [word]


def test_an_unknown_label_stops_the_whole_import(annotate, proposal, exported):
    proposal.write_text(proposal.read_text().replace("EQUIPMENT", "TOOL"))
    assert f"{proposal.name}: the label TOOL" in annotate("import", "work", "brat", "--all-checked", status=1)
    assert not by_person(exported())


def test_held_out_sentences_go_out_blank_and_are_never_learnt_from(annotate, seeded):
    annotate("export", seeded, "brat", "--held-out", 5)
    assert [file.read_text() for file in Path("brat/held-out").glob("*.ann")] == [""] * 5
    annotate("import", seeded, "brat", "--all-checked")
    store = Store(seeded)
    assert (len(store.held_out()), len(store.labelled(store.last_round)), len(store.pool())) == (5, 10, 41)


def test_a_label_in_use_cannot_leave_the_labels_file(annotate, seeded):
    Path("labels.toml").write_text('[labels]\nTOOL = "a tool"')
    assert "holds spans labelled EQUIPMENT" in annotate("init", seeded, "labels.toml", status=1)


def test_a_folder_with_another_pipeline_is_not_taken_over(annotate, examples):
    Path("mine/pipeline").mkdir(parents=True)
    assert "would be overwritten" in annotate("init", "mine", examples / "equipment/labels.toml", status=1)


def test_the_saved_student_follows_a_correction(annotate, proposal, quick):
    weights = Path("work/pipeline/context_ner/model")
    annotate("train", "work", *quick)
    before = weights.read_bytes()
    proposal.write_text("")
    annotate("import", "work", "brat")
    annotate("train", "work")
    assert weights.read_bytes() != before


def test_a_store_of_format_1_opens_whole(annotate, exported):
    Path("work").mkdir()
    with closing(sqlite3.connect(Path("work", FILE))) as database:
        database.executescript(Path(__file__).with_name("format-1.sql").read_text())
    assert [(each["round"], each["author"], [span["text"] for span in each["spans"]]) for each in exported()] == [
        (0, "person", ["sealed tube"]),
        (1, "model", ["oven"]),
    ]
    assert '"tokens": 100' in annotate("status", "work")


def test_a_newer_or_broken_store_is_named(annotate, seeded):
    Store(seeded).query("PRAGMA user_version = 99")
    assert "format 99: upgrade" in annotate("status", seeded, status=1)
    (seeded / FILE).write_text("no database" * 20)
    assert "cannot be used" in annotate("status", seeded, status=1)


def test_the_latest_edit_wins_even_if_it_restores_the_export(annotate, proposal, exported):
    text, original = proposal.with_suffix(".txt").read_text().strip(), proposal.read_text()
    proposal.write_text("")
    shutil.copytree("brat", "older")
    annotate("import", "work", "older")
    annotate("import", "work", "brat")
    assert by_person(exported())[text] == []
    proposal.write_text(original)
    annotate("import", "work", "brat")
    annotate("import", "work", "older")
    assert by_person(exported())[text] == [line.split("\t")[2] for line in original.splitlines()]
