import datetime
import io
import re
import shutil
import subprocess
import textwrap

import pytest
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, Table

from chemu.formats.reading import ReadError, read_stream

GROUPS = ["chloro", "bromo", "methoxy", "trifluoromethyl", "nitro", "cyano", "ethyl"]
MARKUP = [
    paragraph
    for number, group in enumerate(GROUPS * 3, 1)
    for paragraph in (
        f"Example {number}",
        f"N-(4-{group}phenyl)acetamide",
        f"To a solution of 4-{group}aniline ({number}.5 g, 10 mmol) in CH<sub>2</sub>Cl<sub>2</sub> (25 mL) was added "
        f"acetic anhydride over 5 min, and the mixture was stirred at 20 °C for {number} h. "
        + "It was washed with water and then with brine, and the washings were set aside. "
        * (number % 4)
        + "The organic layer was dried over Na<sub>2</sub>SO<sub>4</sub> and concentrated to give a pale solid, "
        f"whose <sup>1</sup>H NMR spectrum was as expected ({70 + number}% yield).",
    )
]
LINES = [re.sub("<.*?>", "", paragraph) for paragraph in MARKUP]
TABLE = [["No.", "Name", "Base", "Yield"], ["5", "ethyl benzoate", "", "85"], ["10", "phenol", "NaH", "90"]]


def read_pdf(data, **options):
    [document] = read_stream(io.BytesIO(data), "p.pdf", **options)
    return document


def drawn(*pages, **options):
    """Each page is a function of the canvas, or a list of (x, y, text)."""
    canvas = Canvas(file := io.BytesIO(), **options)
    for page in pages:
        canvas.setFont("Times-Roman", 10)
        if callable(page):
            page(canvas)
        else:
            for x, y, text in page:
                canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def column(lines, x=60):
    return [(x, 760 - 12 * index, line) for index, line in enumerate(lines)]


def typeset(story, columns):
    def furnish(canvas, _):
        page = canvas.getPageNumber()
        canvas.setFont("Times-Roman", 8)
        canvas.drawCentredString(297, 815, "US 9,876,543 B2")
        if columns == 2:
            canvas.drawString(160, 800, str(2 * page - 1))
            canvas.drawString(430, 800, str(2 * page))
        else:
            canvas.drawString(60, 25, f"Docket 77, page {page}")
        for line in range(5, 61, 5):
            canvas.drawCentredString(297 if columns == 2 else 35, 783 - 12 * line, str(line))

    frames = [Frame(45, 50, 242, 735), Frame(307, 50, 242, 735)] if columns == 2 else [Frame(50, 50, 495, 735)]
    BaseDocTemplate(file := io.BytesIO(), pageTemplates=[PageTemplate(frames=frames, onPage=furnish)]).build(story)
    return file.getvalue()


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("style", [{"spaceAfter": 6}, {"alignment": 4, "firstLineIndent": 12}, {}], ids=str)
def test_a_typeset_patent_gives_its_text(columns, style):
    style = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12, **style)
    document = read_pdf(typeset([*(Paragraph(text, style) for text in MARKUP), Table(TABLE)], columns))
    assert document.text.split("\n") == LINES + ["\t".join(row) for row in TABLE]
    assert (document.number, document.kind) == ("US9876543", "B2")
    assert [document.blocks[index].kind for index in (0, 2, -1)] == ["heading", "paragraph", "table"]


def printed(folder, css, body):
    (folder / "p.html").write_text(f"<!doctype html><meta charset=utf-8><style>{css}</style>{body}", encoding="utf-8")
    options = "--headless --no-sandbox --disable-background-networking --user-data-dir=profile --print-to-pdf=p.pdf"
    subprocess.run(["chromium", *options.split(), "p.html"], cwd=folder, check=True, capture_output=True)
    return read_pdf((folder / "p.pdf").read_bytes()).text.split("\n")


def html_table(rows, attributes=""):
    return f"<table {attributes}>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"


needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")


@needs_chromium
@pytest.mark.parametrize("css", ["", "body {columns: 2; text-align: justify} p {margin: 0; text-indent: 1em}"])
def test_a_patent_printed_from_a_browser_gives_its_text(tmp_path, css):
    long_name = "methyl 4-(2-chlorophenyl)piperidine-1-carboxylate hydrochloride"
    table = [*TABLE, ["15", long_name, "KOH", "7"]]
    body = f"<p>{'<p>'.join(MARKUP)}</p>{html_table(table, 'width=300')}"
    assert printed(tmp_path, css, body) == LINES + ["\t".join(row) for row in table]


@needs_chromium
def test_printed_tables_keep_their_cells(tmp_path):
    touching = [["A1", "H", "Me", "71"], ["A2", "H", "Me", "64"]]
    tall_first = [[f"ethyl 4-{group}benzoate as an oil", "NaH", "85"] for group in ("chloro", "bromo")]
    tall_first.append(["", "", "(crude)"])
    like_columns = [
        [f"N-(4-{group}phenyl)acetamide hydrochloride", f"4-{group}aniline and acetic anhydride"] for group in GROUPS
    ]
    tables = [(touching, ""), (tall_first, "width=170"), (like_columns, "width=100%")]
    last_page = "".join(f"<p>Table {n}</p>{html_table(*table)}" for n, table in enumerate(tables, 1))
    lines = printed(tmp_path, "div {break-before: page}", f"<p>{'<p>'.join(MARKUP * 2)}</p><div>{last_page}</div>")
    rows = [line for line in lines[2 * len(LINES) :] if not line.startswith("Table")]
    assert rows == ["\t".join(row) for table, _ in tables for row in table]


@needs_chromium
def test_columns_end_above_a_narrow_table_that_spans_them(tmp_path):
    body = f"<p>{'<p>'.join(MARKUP[:12])}</p>{html_table(TABLE)}<p>{'<p>'.join(MARKUP[12:21])}"
    lines = printed(tmp_path, "body {columns: 2} table {column-span: all}", body)
    assert lines == LINES[:12] + ["\t".join(row) for row in TABLE] + LINES[12:21]


def test_text_wrapped_at_a_count_of_characters_and_numbered_on_every_line():
    lines = [line for paragraph in LINES for line in textwrap.wrap(paragraph, 80)]
    pages = [lines[start : start + 50] for start in range(0, len(lines), 50)]
    numbered = [column(page) + column(map(str, range(1, len(page) + 1)), 30) for page in pages]
    assert read_pdf(drawn(*numbered)).text.split("\n") == LINES


def test_columns_drawn_row_by_row():
    lines = [line for paragraph in LINES[:18] for line in textwrap.wrap(paragraph, 48)]
    half = len(lines) // 2
    page = sorted(column(lines[:half]) + column(lines[half:], 310), key=lambda item: -item[1])
    assert read_pdf(drawn(page)).text.split("\n") == LINES[:18]


def test_examples_that_fill_a_page_each_are_not_running_heads():
    pages = [
        [(60, 790, f"Example {n}"), (60, 760, f"Run {n * n} was made."), (60, 730, "It melted.")] for n in (1, 2, 3)
    ]
    assert read_pdf(drawn(*pages)).text.split("\n") == [text for page in pages for _, _, text in page]


def test_only_the_typesetter_s_hyphens_go():
    lines = [
        "[0041] The solution was cooled, and to this cold solu-",
        "tion was added an equal amount of the chosen dichlo-",
        "robenzene and, after some minutes, some of the tert-",
        "butyl ester, followed by a small portion of neat 2,4-",
        "dimethylphenol, to give a mixture of the two mono-",
        "and diesters.",
    ]
    document = read_pdf(drawn(column(lines)))
    assert document.text == (
        "The solution was cooled, and to this cold solution was added an equal amount of the chosen dichlorobenzene "
        "and, after some minutes, some of the tert-butyl ester, followed by a small portion of neat "
        "2,4-dimethylphenol, to give a mixture of the two mono- and diesters."
    )
    assert document.paragraph_at(0).label == "0041"


def test_a_page_on_its_side_with_a_stamp():
    def page(canvas):
        canvas.drawString(20, 20, "COPY")
        canvas.rotate(90)
        canvas.drawString(100, -100, "The acid was dissolved.")

    assert read_pdf(drawn(page)).text == "The acid was dissolved."


def test_the_front_page_gives_number_and_date():
    front = ["(10) Patent No.: US 9,876,543 B2", "(45) Date of Patent: Mar. 6, 2018", "See US 4,000,000 A."]
    document = read_pdf(drawn(column(front)))
    assert (document.number, document.kind, document.date) == ("US9876543", "B2", datetime.date(2018, 3, 6))


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)


def test_scanned_pages_are_reported_and_the_rest_is_read():
    errors = []
    assert read_pdf(drawn(column(["Some text."]), scan, scan, [], scan), on_error=errors.append).text == "Some text."
    assert re.fullmatch(r"p.pdf: no readable text layer on page 2-3, 5, .*OCR.*", str(*errors))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (drawn(scan), "needs OCR"),
        (drawn([], encrypt="word"), "encrypted"),
        (b"%PDF-1.7 cut", "malformed"),
        (b"", "malformed"),
    ],
    ids=["scanned", "encrypted", "cut short", "empty"],
)
def test_refusals(data, cause):
    with pytest.raises(ReadError, match=f"^p.pdf: .*{cause}"):
        read_pdf(data)


def test_a_blank_pdf_is_an_empty_document():
    assert read_pdf(drawn([])).text == ""


def test_numbers_at_the_foot_of_a_page_stay_unless_they_count_pages():
    entries = enumerate([21, 29, 24], 1)
    pages = [[(60, 760, "See the entry below."), (60, 80, str(entry)), (300, 30, str(n))] for n, entry in entries]
    assert re.findall(r"\d+", read_pdf(drawn(*pages)).text) == ["21", "29", "24"]
