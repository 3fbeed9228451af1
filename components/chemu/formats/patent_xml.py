"""Patents in the XML of the USPTO (2001 on) and the EPO, one to a file or many joined."""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from lxml import etree

from chemu.formats.builder import Builder, Publication
from chemu.formats.document import Document, RawDocument, ReadError
from chemu.formats.entities import with_numeric_references
from chemu.formats.limits import MAX_TABLE_COLUMNS
from chemu.formats.markup import Dialect, Element, add_blocks, cell_text, roles, whole_number
from chemu.formats.streams import Piece, pieces
from chemu.formats.tables import Cell, as_lines, grid, unwrapped


class _Schema(NamedTuple):
    """Where a format keeps each part, as XPath from the root."""

    country: str
    number: str
    kind: str
    date: str
    title: str
    abstract: str
    description: str
    claims: str


def _in_english(tag: str) -> str:
    """The EPO gives claims in three languages."""
    is_english = "translate(@lang, 'EN', 'en') = 'en'"
    return f"{tag}[{is_english} or not(../{tag}[{is_english}])]"


_USPTO = _Schema(
    country="US",
    number="*/publication-reference/document-id/doc-number",
    kind="*/publication-reference/document-id/kind",
    date="*/publication-reference/document-id/date",
    title="*/invention-title",
    abstract="abstract",
    description="description",
    claims="claims",
)
_SCHEMAS = {
    "us-patent-grant": _USPTO,
    "us-patent-application": _USPTO,
    # Grants of 2002 to 2004.
    "PATDOC": _Schema("US", "*/B100/B110", "*/B100/B130", "*/B100/B140", "*/B500/B540", "SDOAB", "SDODE", "SDOCL/CL"),
    # Applications of 2001 to 2004.
    "patent-application-publication": _Schema(
        country="US",
        number="*/document-id/doc-number",
        kind="*/document-id/kind-code",
        date="*/document-id/document-date",
        title="*/*/title-of-invention",
        abstract="subdoc-abstract",
        description="subdoc-description",
        claims="subdoc-claims/claim",
    ),
    "ep-patent-document": _Schema(
        country="EP",
        number="@doc-number",
        kind="@kind",
        date="@date-publ",
        title="*/B500/B540/B542[normalize-space(preceding-sibling::B541[1]) = 'en']",
        abstract=_in_english("abstract"),
        description=_in_english("description"),
        claims=_in_english("claims"),
    ),
}
# Weekly files hold a patent's sequence listing as a document of its own.
_SEQUENCE_LISTING = "sequence-cwu"
_ROOTS = "|".join([*_SCHEMAS, _SEQUENCE_LISTING])
_BORDER = re.compile(rf"<(?:\?xml\s|/(?:{'|'.join(_SCHEMAS)})>())")
_ROOT = re.compile(rf"<({_ROOTS})[\s>]")
_ELEMENT = re.compile(r"<[^\W\d]")
_DECLARATION = re.compile(r"\A<\?xml\s[^>]*>")
_FRONT_CHARACTERS = 3000


def _label(element: Element) -> str | None:
    if _DIALECT.roles[element.tag] in ("image", "table"):
        if element.tag in ("tgroup", "table"):
            element = next(element.iterancestors("tables", "table-cwu", "TABLE-US"), element)
        return element.get("id") or element.get("ID") or element.get("file") or element.get("FILE")
    if element.tag in ("claim", "CLM"):
        number = element.get("num") or element.get("id") or element.get("ID") or ""
        return number.removeprefix("CLM-").lstrip("0") or None
    number = (element.get("num") or element.findtext("number") or "").strip("[] \n")
    # Paragraphs without a printed number have "0000".
    return number if number.strip("0") else None


def _table(group: Element) -> str:
    names = {spec.get("colname"): index for index, spec in enumerate(group.findall("colspec")[:MAX_TABLE_COLUMNS])}

    def cell(entry: Element) -> Cell:
        first = names.get(entry.get("namest") or entry.get("colname") or "", 0)
        columns = max(1, names.get(entry.get("nameend", ""), 0) - first + 1)
        return Cell(cell_text(entry, _DIALECT), columns, whole_number(entry.get("morerows"), 0) + 1, first)

    rows = grid(map(cell, row) for row in group.iterfind("*/row"))
    return as_lines(rows if group.getroottree().getroot().tag == "ep-patent-document" else unwrapped(rows))


_DIALECT = Dialect(
    roles(
        heading="heading H",
        paragraph="p paragraph PARA li list-item dd dt title",
        claim="claim CLM",
        table="tgroup",
        line="claim-text CLMSTEP in-line-formula",
        break_="br",
        verbatim="pre",
        image="chemistry chemistry-cwu CHEM-US img image EMI CUSTOM-CHARACTER custom-character",
        sub="sub sub2 subscript SB",
        sup="sup sup2 superscript SP",
        skip="number",
    ),
    _label,
    _table,
)


def _tree(xml: str, *, recover: bool = False) -> Element:
    parser = etree.XMLParser(
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        recover=recover,
    )
    root = etree.fromstring(with_numeric_references(_DECLARATION.sub("", xml)), parser)
    if root is not None and root.nsmap.get(None):
        for element in root.iter():
            element.tag = etree.QName(element).localname
    return root


def _publication(root: Element) -> Publication:
    schema = _SCHEMAS[root.tag]
    fields = (root.xpath(f"normalize-space({path})") for path in (schema.number, schema.kind, schema.date))
    return Publication.of(root.get("country") or schema.country, *fields)


def cut_xml(text: IO[str]) -> Iterator[tuple[str | None, Piece]]:
    """Each patent with its id, for which only its first lines are parsed."""
    is_first = True
    for piece in pieces(text, _BORDER):
        if root := _ROOT.search(piece.text):
            if root[1] != _SEQUENCE_LISTING:
                front = piece.text[root.start() : root.start() + _FRONT_CHARACTERS].encode(errors="replace").decode()
                tree = _tree(front, recover=True)
                yield (_publication(tree).id if tree is not None and tree.tag in _SCHEMAS else None), piece
        # What follows a patent's end may be just a comment.
        elif is_first or not piece.text.startswith("<!--") or _ELEMENT.search(piece.text.rpartition("-->")[2]):
            yield None, piece
        is_first = False


def parse_xml(raw: RawDocument) -> Document:
    assert isinstance(raw.content, str)
    try:
        root = _tree(raw.content)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg and "entity" not in error.msg:
            raise ReadError(raw.where, "elements nested deeper than the limit of 256") from None
        if "amplification" in error.msg:
            raise ReadError(raw.where, "its entities expand to over 5 times its size, the limit") from None
        raise ReadError(raw.where, f"malformed XML: {error.msg}") from None
    if root.tag not in _SCHEMAS:
        raise ReadError(raw.where, f"XML, but not a USPTO or EPO patent (its root element is <{root.tag}>)")
    schema, builder = _SCHEMAS[root.tag], Builder()
    for title in root.xpath(schema.title):
        add_blocks(builder, title, _DIALECT, "title")
    for heading, path in ("Abstract", schema.abstract), ("Description", schema.description), ("Claims", schema.claims):
        parts = root.xpath(path)
        builder.add("heading", heading if parts else "")
        for part in parts:
            add_blocks(builder, part, _DIALECT)
    return builder.document(raw, _publication(root))
