import datetime
import gzip
import json


def test_a_line_has_the_patent_and_traces_back_to_its_text(example, write):
    patent = {"number": "US1234567", "kind": "B2", "date": datetime.date(2020, 2, 29)}
    line = json.loads(write("jsonl", [example(patent)]).read_text())
    assert [line[key] for key in ("format_version", "number", "kind", "date")] == [1, "US1234567", "B2", "2020-02-29"]
    assert all(line["text"][each["start"] : each["end"]] == each["text"] for each in line["entities"])
    texts = [each["text"] for each in line["entities"]]
    assert ("stirred", "4 h", "ARGM") in {
        (texts[each["trigger"]], texts[each["argument"]], each["label"]) for each in line["relations"]
    }
    assert line["reactions"][0]["products"][0]["yield_percent"] == 84


def test_no_character_breaks_a_line_or_reaches_a_terminal(example, write):
    id = "a\u2028b\x85c\x9bd\x1be\udcff°"
    [line] = gzip.decompress(write("jsonl", [example({"id": id})], "out.jsonl.gz").read_bytes()).decode().splitlines()
    assert line.isprintable()
    assert json.loads(line)["id"] == id
