import re


def test_the_table_has_entities_events_and_reactions(example, write):
    table = write("table", [example()]).read_text()
    assert re.search(r"362-367 +TEMPERATURE +[01]\.\d\d +90 °C", table)
    assert re.search(r"ARGM +90 °C; 4 h", table)
    assert "Reaction 1: Example 7, performed" in table
    assert "(0.545 g, 84%)" in table


def test_control_characters_are_spelled_out(example, write):
    table = write("table", [example({"id": "a\x1b[2Jb\x9b\u202e"}, label="c\x07\rd")]).read_text()
    assert table.replace("\n", "").isprintable()
    assert r"a\x1b[2Jb\x9b\u202e" in table
