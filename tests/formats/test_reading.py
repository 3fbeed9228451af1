import gzip
import io
import pickle
import random
import re
import zipfile

import pytest

import chemu
from chemu.formats.reading import ReadError, cut_stream, files_in, parse, read_stream
from chemu.formats.streams import pieces

TEXT = "Example 1\r\n[0007] The α-ester was heated at 80 °C.\r\n\r\n  It melted.\r\n"


class Pipe(io.RawIOBase):
    """Cannot seek, and gives a few bytes at a time."""

    def __init__(self, data):
        self.data = io.BytesIO(data)

    def read(self, size):
        return self.data.read(min(size, 3))


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def outcome(data, name="in.txt", **options):
    errors = []
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    documents = [(d.id, d.text) for d in read_stream(file, name, on_error=errors.append, **options)]
    assert not file.closed
    return documents, list(map(str, errors))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32"])
def test_plain_text_is_kept_as_given(tmp_path, encoding):
    path = tmp_path / "patent.txt"
    path.write_bytes(("\ufeff" * encoding.endswith("e") + TEXT).encode(encoding))
    [document] = chemu.read(path)
    assert (document.id, document.text, document.source, document.number) == ("patent", TEXT, str(path), None)


def test_an_offset_leads_to_its_paragraph():
    [document] = read_stream(Pipe(TEXT.encode()), "-")
    block = document.paragraph_at(TEXT.index("heated"))
    assert (block.label, TEXT[block.start : block.end]) == ("0007", "[0007] The α-ester was heated at 80 °C.")
    assert document.paragraph_at(TEXT.index("melted")).label is None
    assert document.paragraph_at(TEXT.index("\r")) is document.paragraph_at(len(TEXT)) is None


def test_empty_text_is_one_empty_document():
    assert outcome(b"") == ([("in", "")], [])


def test_other_encodings_are_named_not_guessed():
    data = "Held at 80 °C.".encode("cp1252")
    documents, [error] = outcome(data)
    assert not documents and error.startswith("in.txt: undecodable: byte 0xB0 after 'Held at 80 '")
    assert "--encoding" in error
    assert outcome(data, encoding="cp1252") == ([("in", "Held at 80 °C.")], [])


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (random.Random(0).randbytes(4000), {}, "binary"),
        (TEXT.encode("utf-16-le"), {}, "utf-16-le"),
        (b"one\0two", {}, "NUL"),
        (TEXT.encode("utf-16")[:-1], {}, "undecodable"),
        (b"text", {"encoding": "klingon"}, "unknown encoding"),
        (gzip.compress(TEXT.encode())[:-12], {}, "damaged"),
        (b"PK\x03\x04 and no more", {}, "damaged"),
        (zipped({"é.txt": "text"}).replace("é".encode(), b"\xff\xff"), {}, "damaged"),
        (zipped({"[Content_Types].xml": "<a/>"}), {}, "office document"),
        (zipped({"sheet.TIF": "II"}), {}, "no documents"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"deep")))), {}, "nested deeper than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(data, options, cause):
    documents, [error] = outcome(data, **options)
    assert not documents and error.startswith("in.txt: ") and cause in error and "\n" not in error


def test_errors_are_raised_by_default_and_can_be_pickled(tmp_path):
    with pytest.raises(ReadError, match="gone.txt: No such file") as caught:
        list(chemu.read(tmp_path / "gone.txt"))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_the_length_limit_is_exact():
    assert len(outcome(b"a" * 10_000_000)[0][0][1]) == 10_000_000
    assert "limit of 10,000,000 characters" in outcome(b"a" * 10_000_001)[1][0]


def test_archive_members_are_read_apart_from_each_other():
    inner = zipped({"c.txt": "third", "TOC.xml": "<toc/>", "d.xml": "<ep-patent-document/>", "d.pdf": "a copy"})
    files = {"b/x.txt": "second", "a.txt": "first", "bad.txt": b"\xff", "__MACOSX/a.txt": "-", "c.zip": inner}
    documents, [error] = outcome(zipped(files), "week.zip")
    assert documents == [("a", "first"), ("b/x", "second"), ("c", "third"), ("d", "")]
    assert error.startswith("week.zip, bad.txt: undecodable")


@pytest.mark.parametrize("data", [zipped({"a.txt": TEXT}), gzip.compress(TEXT.encode())], ids=["zip", "gzip"])
def test_archives_come_through_a_pipe(data):
    assert [document.text for document in read_stream(Pipe(data), "-")] == [TEXT]


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.xml": data})], ids=["gzip", "zip"])
def test_bombs_are_refused(pack):
    documents, errors = outcome(pack(b"<?xml version='1.0'?>" + b" " * 51_000_000), "bomb")
    assert (documents, errors) == ([], ["bomb: unpacks to over 300 times its size, the limit; unpack it first"])


def test_folders_are_walked_in_order(tmp_path):
    for name in "b.txt", "a/z.txt", "b.ann", ".hidden", ".git/config":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert list(files_in([tmp_path, tmp_path / "gone"])) == [tmp_path / n for n in ("a/z.txt", "b.txt", "gone")]
    assert [document.text for document in chemu.read(tmp_path)] == ["a/z.txt", "b.txt"]


def test_raw_documents_can_be_parsed_elsewhere():
    data = b'{"id": 1, "text": "one"}\n{"id": 1, "text": "two"}\n'
    raws = pickle.loads(pickle.dumps(list(cut_stream(io.BytesIO(data), "rows.jsonl"))))
    assert list(map(parse, raws)) == list(read_stream(io.BytesIO(data), "rows.jsonl"))
    assert [raw.id for raw in raws] == ["1", "1#2"]


@pytest.mark.parametrize("seed", range(5))
def test_pieces_do_not_depend_on_where_chunks_end(seed):
    rng = random.Random(seed)
    sizes = [65_536 - rng.randrange(90), *rng.choices([1, 9, 60, 65_500, 131_000], k=30)]
    parts = ["<start>" + "x" * size + "\n" for size in sizes]
    found = list(pieces(io.StringIO("".join(parts)), re.compile("<start>")))
    assert [(piece.line, piece.text) for piece in found] == list(enumerate(parts, 1))


ROWS = [("a", 'Add "dry" THF, then; stir.'), ("b", "Two\nlines")]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("r.csv", 'id,text\na,"Add ""dry"" THF, then; stir."\nb,"Two\nlines"\n'),
        ("r.csv", '\ufeffMy list;\r\n\r\n Text ;ID\r\n"Add ""dry"" THF, then; stir.";a\r\n;\r\n"Two\nlines";b'),
        ("r.tsv", 'id\ttext\na\tAdd "dry" THF, then; stir.\nid\ttext\nb\t"Two\nlines"\n'),
        ("r.jsonl", '{"id":"a","text":"Add \\"dry\\" THF, then; stir."}\r\n\r\n{"id":"b","text":["Two","lines"]}'),
        ("-", '[\n{"id":"a","text":"Add \\"dry\\" THF, then; stir."},\n{"id":"b","text":"Two\\nlines"}\n]'),
    ],
)
def test_rows_as_people_save_them(name, data):
    assert outcome(data, name) == outcome(gzip.compress(data.encode()), f"{name}.gz") == (ROWS, [])


def test_rows_without_ids_are_numbered_and_ids_never_repeat():
    assert outcome("n,body\n5,x\n\n6,\n", "r.csv", text_column="body") == ([("r:1", "x"), ("r:2", "")], [])
    documents, _ = outcome("id,text\na,1\na#2,2\na,3\na,4\n", "r.csv")
    assert [id for id, _ in documents] == ["a", "a#2", "a#3", "a#4"]


def test_bad_csv_rows_cost_only_themselves():
    documents, errors = outcome(b'id,text\na,cut, here\nb,"never closed\nc,fine\nd,80 \xb0C\ne,"fine, too"\n', "r.csv")
    assert documents == [("c", "fine"), ("e", "fine, too")]
    causes = "line 2: 3 cells under 2 headings", "line 3: malformed CSV", "line 5: undecodable"
    assert all(cause in error for cause, error in zip(causes, errors, strict=True))


def test_bad_json_lines_cost_only_themselves():
    lines = ['{"id": 0}', '{"text": "cut', '{"text": 5}', "[" * 100_000, '"text"', '{"id": 7, "text": "fine"}']
    documents, errors = outcome("\n".join(lines), "r.jsonl")
    assert documents == [("7", "fine")]
    causes = "1: no column", "2: malformed JSON", "3: 'text' is not a string", "4: JSON nested", "5: not a JSON object"
    assert all(cause in error for cause, error in zip(causes, sorted(errors), strict=True))


@pytest.mark.parametrize(("name", "data"), [("r.csv", "n;body\n1;x\n"), ("r.jsonl", '{"n": 1, "body": "x"}\n' * 500)])
def test_an_unknown_column_is_one_error_that_lists_the_others(name, data):
    documents, [error] = outcome(data, name)
    assert not documents and "no column 'text' among 'n', 'body'" in error and "--text-column" in error


def test_a_file_of_stray_quotes_says_which_lines_are_lost():
    documents, errors = outcome("id,text\n" + 'x","y\n' * 5000, "r.csv")
    assert not documents and len(errors) < 30 and "left out up to line 5001" in errors[-1]
