"""HTML. Of a Google Patents page, only the patent itself is read."""

import re

from lxml import etree

from chemu.formats.builder import Builder, Publication
from chemu.formats.document import Document, RawDocument, ReadError
from chemu.formats.markup import Dialect, Element, add_blocks, cell_text, roles, whole_number
from chemu.formats.tables import Cell, as_lines, grid

_HEADINGS = "h1 h2 h3 h4 h5 h6 heading"
_LONGEST_CELL = 1000
_HIDDEN = "//*[@hidden or @class = 'google-src-text' or contains(translate(@style, ' ', ''), 'display:none')]"


def _label(element: Element) -> str | None:
    if element.tag in ("img", "chemistry", "table"):
        source = element.get("src", "")
        return element.get("id") or (None if source.startswith("data:") else source.rpartition("/")[2] or None)
    numbered = element.find("para-num")
    number = (element if numbered is None else numbered).get("num", "").strip("[]")
    return number if number.strip("0") else None


def _table(table: Element) -> str:
    def cell(element: Element) -> Cell:
        spans = (max(1, whole_number(element.get(name), 1)) for name in ("colspan", "rowspan"))
        return Cell(cell_text(element, _DIALECT), *spans)

    captions = [[" ".join(cell_text(caption, _DIALECT).split())] for caption in table.iter("caption")]
    return as_lines(captions + grid(map(cell, row.xpath("td | th")) for row in table.iter("tr")))


_DIALECT = Dialect(
    roles(
        heading=_HEADINGS,
        paragraph="p div li dd dt section article main header footer aside blockquote center figure figcaption "
        "address details summary form fieldset ul ol dl hr caption layout-cell",
        table="table",
        break_="br",
        verbatim="pre",
        image="img chemistry",
        sub="sub",
        sup="sup",
        skip="title script style template noscript nav svg select button iframe",
    ),
    _label,
    _table,
)


def _holds_data(table: Element) -> bool:
    """Old pages use tables for layout. Text outside any cell is also read as paragraphs, so as not to lose it."""
    if next(table.iterdescendants("table", "layout-table", *_HEADINGS.split()), None) is not None:
        return False
    lengths = [len("".join("".join(cell.itertext()).split())) for cell in table.xpath(".//tr/td | .//tr/th | caption")]
    return max(lengths, default=0) <= _LONGEST_CELL and sum(lengths) == len("".join("".join(table.itertext()).split()))


def _publication(root: Element) -> Publication:
    number = re.fullmatch(r"([A-Z]{2})(\w*?\d+)([A-Z]\d?)?", root.xpath("string(//*[@itemprop='publicationNumber'])"))
    date = root.xpath("string(//*[@itemprop='publicationDate'][not(ancestor::tr)])")
    return Publication.of(number[1], number[2], number[3] or "", date) if number else Publication()


def parse_html(raw: RawDocument) -> Document:
    assert isinstance(raw.content, str)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    # Browsers read on after these end tags, where libxml2 would stop.
    root = etree.fromstring(re.sub(r"(?i)</(?:html|body)\s*>", "", raw.content).encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():
        cause = "elements nested deeper than the limit of 2,048" if "depth" in fatal[0].message else fatal[0].message
        raise ReadError(raw.where, f"malformed HTML: {cause}")
    builder = Builder()
    if root is None:
        return builder.document(raw, Publication())
    for hidden in root.xpath(_HIDDEN):
        hidden.clear(keep_tail=True)
    for table in list(root.iter("table")):
        if not _holds_data(table):
            table.tag = "layout-table"
            for cell in table.xpath("tr/* | */tr/*"):
                cell.tag = "layout-cell"
    if root.xpath("//section[@itemprop='description']"):
        builder.add("title", root.xpath("normalize-space(//meta[@name='DC.title']/@content)"))
        for heading in "Abstract", "Description", "Claims":
            for section in root.xpath("//section[@itemprop=$name]", name=heading.lower()):
                etree.strip_elements(section, "h2", with_tail=False)
                builder.add("heading", heading)
                add_blocks(builder, section, _DIALECT, "claim" if heading == "Claims" else "paragraph")
    else:
        add_blocks(builder, root, _DIALECT)
    return builder.document(raw, _publication(root))
