import pytest

from chemu.formats.writers import FORMATS


@pytest.mark.parametrize("format", FORMATS)
def test_an_interrupted_run_leaves_things_as_they_were(example, write, tmp_path, format):
    def interrupted():
        yield example()
        raise KeyboardInterrupt

    if format == "ord":
        pytest.importorskip("ord_schema")
    before = {} if format == "brat" else {"out": "earlier"}
    for name, content in before.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(KeyboardInterrupt):
        write(format, interrupted())
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == before


def test_a_replaced_file_keeps_its_links_and_permissions(example, write, tmp_path):
    real = tmp_path / "real"
    real.touch(0o600)
    (tmp_path / "out").symlink_to(real)
    assert write("jsonl", [example()]).is_symlink()
    assert real.read_text().startswith("{")
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_name_need_not_be_unicode(example, write, format):
    if format == "ord":
        pytest.importorskip("ord_schema")
    path = write(format, [example({"id": "caf\udce9", "source": "caf\udce9.txt"})])
    assert (path / "caf_.ann").exists() if format == "brat" else "udce9" in path.read_text(encoding="utf-8")
