import zipfile
from collections import Counter

import pytest

from chemu.formats.brat import read_brat, write_brat
from chemu.schema import Annotation, Link, Mention
from chemu.training.corpus import read_corpus, write_corpus

TEXT = "Added ethyl\r\nacetate at 5 °C."
ADDED, ESTER = Mention(0, 5, "WORKUP"), Mention(6, 20, "SOLVENT")
GOLD = Annotation("a", TEXT, [ADDED, ESTER], [Link(ADDED, ESTER, "ARG1")])


def test_round_trip(tmp_path, demo):
    golds = [*demo, GOLD, Annotation("marked", "\ufeffAdded", [Mention(1, 6, "WORKUP")])]
    for gold in golds:
        write_brat(gold, tmp_path)
    skipped = Counter()
    assert {gold.id: gold for gold in read_brat(tmp_path, skipped)} == {gold.id: gold for gold in golds}
    assert not skipped


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_zip_as_people_make_it(tmp_path, encoding):
    lines = "R1\tARG1 Arg2:T2 Arg1:T1\t\r\n\r\nT1\tWORKUP 0 5\tAdded\r\n"
    lines += "T2\tSOLVENT 6 11;13 20\tethyl acetate\r\n#1\tNote T1\tx"
    with zipfile.ZipFile(tmp_path / "gold.zip", "w") as archive:
        archive.writestr("gold/a.txt", TEXT.encode(encoding))
        archive.writestr("gold/a.ann", lines.encode(encoding))
        archive.writestr("gold/unlabelled.txt", "x")
        archive.writestr("__MACOSX/gold/._a.ann", b"\x00\x05\xff")
    skipped = Counter()
    assert read_brat(tmp_path / "gold.zip", skipped) == [GOLD]
    assert skipped == {"texts without an .ann file, not read": 1}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("T1\tWORKUP 1 6\tAdded", "line 1: the text at 1 6 is 'dded '"),
        ("T1\tWORKUP 0 5\tAdded\nR1\tARG1 Arg1:T1 Arg2:T9", "line 2: there is no span T9"),
        ("T1\tWORKUP 0 500", "line 1"),
        ("hello", "not a brat annotation"),
    ],
)
def test_faults_are_named(tmp_path, lines, message):
    write_brat(GOLD, tmp_path)
    (tmp_path / "a.ann").write_text(lines)
    with pytest.raises(ValueError, match=message):
        read_brat(tmp_path)


def test_what_a_doc_cannot_hold_is_counted_and_stays_gold(tmp_path):
    inner, partial = Mention(6, 11, "OTHER_COMPOUND"), Mention(0, 3, "WORKUP")
    gold = Annotation("a", TEXT, [partial, inner, ESTER], [Link(partial, ESTER, "ARG1")])
    assert write_corpus([gold], tmp_path / "gold.spacy") == {
        "spans that end inside a token": 1,
        "spans that overlap a longer one": 1,
        "relations of those spans": 1,
    }
    assert read_corpus(tmp_path / "gold.spacy") == [gold]
