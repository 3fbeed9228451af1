"""XML, APS and HTML."""

import datetime
import io
import random
import tracemalloc

import pytest

from chemu.formats.builder import Builder, Publication, image
from chemu.formats.reading import RawDocument, ReadError, read_stream

USPTO = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-grant SYSTEM "us-patent-grant-v45-2014-04-03.dtd" [{subset}]>
<us-patent-grant country="US"><us-bibliographic-data-grant><publication-reference><document-id>
<doc-number>0{number}</doc-number><kind>B2</kind><date>20180123</date></document-id></publication-reference>
<invention-title>Esters</invention-title></us-bibliographic-data-grant>
<description>{body}</description>
<claims><claim num="00001"><claim-text><b>1</b>. An ester.</claim-text></claim></claims></us-patent-grant>
"""
GRANT_BODY = """<heading>Example 1</heading><p num="0012">The &#x3b1;-ester <chemistry id="C1"><img/></chemistry>
was dried over Na<sub>2</sub>SO<sub>4 </sub>at 80&deg; C.</p>"""
OLD_GRANT = """<?xml version="1.0"?>
<!DOCTYPE PATDOC SYSTEM "ST32-US-Grant-025xml.dtd" [<!ENTITY C1.TIF SYSTEM "C1.TIF" NDATA TIF>]>
<PATDOC DTD="2.5"><SDOBI><B100><B110><DNUM><PDAT>09876543</PDAT></DNUM></B110><B130><PDAT>B2</PDAT></B130>
<B140><DATE><PDAT>20180123</PDAT></DATE></B140></B100><B500><B540><STEXT><PDAT>Esters</PDAT></STEXT></B540></B500>
</SDOBI><SDODE><H><STEXT><PDAT>Example 1</PDAT></STEXT></H><PARA ID="P-1"><PTEXT><PDAT>The &agr;-ester </PDAT>
<CWU><CHEM-US ID="C1"><EMI FILE="C1.TIF"/></CHEM-US></CWU><PDAT>was dried over Na</PDAT><HIL><SB><PDAT>2</PDAT></SB
></HIL><PDAT>SO</PDAT><HIL><SB><PDAT>4 </PDAT></SB></HIL><PDAT>at 80&deg; C.</PDAT></PTEXT></PARA></SDODE>
<SDOCL><H>We claim:</H><CL><CLM ID="CLM-00001"><PARA><PDAT>1. An ester.</PDAT></PARA></CLM></CL></SDOCL></PATDOC>"""
OLD_APPLICATION = """<patent-application-publication><subdoc-bibliographic-information><document-id>
<doc-number>9876543</doc-number><kind-code>B2</kind-code><document-date>20180123</document-date></document-id>
<technical-information><title-of-invention>Esters</title-of-invention></technical-information>
</subdoc-bibliographic-information><subdoc-description><section><heading>Example 1</heading>
<paragraph><number>&lsqb;0012&rsqb;</number> The &agr;-ester <chemistry-cwu id="C1"><number>1</number></chemistry-cwu>
was dried over Na<highlight><subscript>2</subscript></highlight>SO<highlight><subscript>4 </subscript></highlight>at
80&deg; C.</paragraph></section></subdoc-description><subdoc-claims><heading>We claim:</heading>
<claim id="CLM-00001"><claim-text>1. An ester.</claim-text></claim></subdoc-claims></patent-application-publication>"""
EPO = f"""<ep-patent-document country="EP" doc-number="0876543" kind="B1" date-publ="20180123"><SDOBI><B500><B540>
<B541>de</B541><B542>Ester</B542><B541>en</B541><B542>Esters</B542></B540></B500></SDOBI>
<description lang="en">{GRANT_BODY.replace("dried", "dr<!-- EPO <DP n='2'> -->ied")}</description>
<claims lang="de"><claim num="0001"><claim-text>Ein Ester.</claim-text></claim></claims>
<claims lang="en"><claim num="0001"><claim-text>1. An ester.</claim-text></claim></claims></ep-patent-document>"""
APS = """PATN
WKU  098765431
TTL  Esters
ISD  20180123
OREF
PAL  A citation.
DETD
PAC  Example 1
PAR  The .alpha.-ester
      ##STR1##
      was dried over Na.sub.2
      SO.sub.4 at 80.degree. C.
CLMS
STM  We claim:
NUM  1.
PAR  1. An ester.
"""
GOOGLE = """<html><head><meta name="DC.title" content="Esters"></head><body><h1>Search</h1>
<dd itemprop="publicationNumber">US9876543B2</dd><time itemprop="publicationDate">2018-01-23</time>
<section itemprop="claims"><h2>Claims (1)</h2><div num="1"><div>1. An ester.</div></div></section>
<section itemprop="description"><h2>Description</h2><heading>Example 1</heading><div num="0012">The &alpha;-ester
<img src="x/C1"> was dried over Na <sub>2</sub>SO<sub>4</sub> at 80&deg;&nbsp;C.</div></section><p>Cited by</p>"""
TEXT = "Esters\nDescription\nExample 1\nThe α-ester was dried over Na2SO4 at 80° C.\nClaims\n1. An ester."


def grant(body=GRANT_BODY, number=9876543, subset=""):
    return USPTO.format(body=body, number=number, subset=subset)


def documents(text, name="patent", encoding="utf-8", **options):
    return read_stream(io.BytesIO(text.encode(encoding, "surrogateescape")), name, **options)


def description(text):
    [document] = documents(text)
    return document.text.partition("Description\n")[2].partition("\nClaims")[0]


@pytest.mark.parametrize(
    ("source", "id", "paragraph", "picture"),
    [
        pytest.param(grant(), "US9876543B2", "0012", "C1", id="grant"),
        pytest.param(grant().replace("-grant", "-application"), "US9876543B2", "0012", "C1", id="application"),
        pytest.param(OLD_GRANT, "US9876543B2", None, "C1", id="old grant"),
        pytest.param(OLD_APPLICATION, "US9876543B2", "0012", "C1", id="old application"),
        pytest.param(EPO, "EP0876543B1", "0012", "C1", id="EPO"),
        pytest.param(APS, "US9876543A", None, "STR1", id="APS"),
        pytest.param(GOOGLE, "US9876543B2", "0012", "C1", id="Google"),
    ],
)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_every_format_gives_the_same_patent(source, id, paragraph, picture, encoding, line_end):
    [document] = documents(source.replace("\n", line_end), encoding=encoding)
    assert document.text == TEXT
    assert (document.number + document.kind, document.date) == (id, datetime.date(2018, 1, 23))
    kinds = ["title", "heading", "heading", "paragraph", "image", "heading", "claim"]
    assert [block.kind for block in document.blocks] == kinds
    assert document.paragraph_at(TEXT.index("dried")).label == paragraph
    assert document.blocks[4][1:] == (TEXT.index(" was"), TEXT.index(" was"), picture)
    assert document.blocks[-1].label == "1"


def test_xml_is_read_in_the_encoding_that_it_declares():
    [document] = documents(grant("<p>5 µL</p>").replace("UTF-8", "ISO-8859-1"), encoding="latin-1")
    assert "5 µL" in document.text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>2×10<sup>−3</sup> mol at 5<sup>o</sup>C; <sup>1</sup>H</p>", "2×10^−3 mol at 5°C; 1H"),
        ("<p>&Dgr;&thgr; &lE; &unheard; &amp;deg; <![CDATA[&deg;]]></p>", "Δθ ≦ &unheard; &deg; &deg;"),
        ("<p>Use<ul><li>this</li><li>that</li></ul>and stir.<br/>MS 120</p>", "Use\nthis\nthat\nand stir.\nMS 120"),
    ],
)
def test_inline_markup(body, text):
    assert description(grant(body)) == text


def test_table_cells_stay_under_their_headings_and_wrapped_names_are_joined():
    rows = [
        '<entry/><entry namest="a" nameend="b">Product</entry><entry>Yield</entry>',
        '<entry/><entry>1</entry><entry>4-(2-chloro-</entry><entry morerows="2">80%</entry>',
        "<entry/><entry/><entry>phenyl)piperidine</entry>",
        "<entry/><entry/><entry>hydrochloride</entry>",
        '<entry/><entry>2</entry><entry colname="c">7%</entry>',
    ]
    columns = "".join(f'<colspec colname="{name}"/>' for name in ("offset", "a", "b", "c"))
    body = "".join(f"<row>{row}</row>" for row in rows)
    [document] = documents(
        grant(f'<tables id="T1"><table><tgroup>{columns}<tbody>{body}</tbody></tgroup></table></tables>')
    )
    [table] = [block for block in document.blocks if block.kind == "table"]
    lines = ["Product\t\tYield", "1\t4-(2-chloro-phenyl)piperidine hydrochloride\t80%", "2\t\t7%"]
    assert (document.text[table.start : table.end].split("\n"), table.label) == (lines, "T1")


def test_nothing_external_is_read(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    (dtd := tmp_path / "more.dtd").write_text('<!ENTITY word "hidden">')
    subset = f'<!ENTITY own "spelled out"><!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY both "&file;">'
    source = grant("<p>&own; &file; &both; &word;</p>", subset=subset)
    assert description(source.replace("us-patent-grant-v45-2014-04-03.dtd", dtd.as_uri())) == (
        "spelled out &file; &file; &word;"
    )
    included = grant("<p>&word;</p>", subset=f'<!ENTITY % more SYSTEM "{dtd.as_uri()}"> %more;')
    assert all("hidden" not in document.text for document in documents(included, on_error=lambda error: None))


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        pytest.param(grant("<p>&e10;</p>", subset=LAUGHS), "entities expand", id="entity bomb"),
        pytest.param(grant("<p>" * 5000 + "</p>" * 5000), "nested deeper than the limit", id="deep XML"),
        pytest.param("<html>" + "<div>" * 5000 + "text", "nested deeper than the limit", id="deep HTML"),
        pytest.param(grant()[:-60], "malformed XML", id="cut short"),
        pytest.param('<?xml version="1.0"?><recipe/>', "root element is <recipe>", id="other XML"),
    ],
)
def test_refusals(source, cause):
    with pytest.raises(ReadError, match=f"^patent: .*{cause}"):
        list(documents(source))


def test_a_weekly_file_loses_only_its_bad_patents():
    listing = '<?xml version="1.0"?>\n<sequence-cwu id="S">acgt</sequence-cwu>\n'
    week = [
        grant(number=1),
        listing,
        grant(number=2)[:-60],
        grant("<p>\udcb0</p>", 3),
        grant(number=4),
        grant(number=4),
    ]
    errors = []
    found = documents("".join(week) + "<!-- end -->", "week.xml", on_error=errors.append)
    assert [document.id for document in found] == ["US1B2", "US4B2", "US4B2#2"]
    assert [str(error).split(": ")[:2] for error in errors] == [
        ["week.xml, line 11 (US2B2)", "malformed XML"],
        ["week.xml, line 18 (US3B2)", "undecodable"],
    ]


@pytest.mark.parametrize(
    "patent", [grant(f"<p>{'word ' * 9000}</p>"), APS + "PAR  word\n" + f"      {'word ' * 9000}\n"], ids=["XML", "APS"]
)
def test_a_weekly_file_is_streamed(patent):
    list(documents(patent))
    week = documents("HHHHHT APS1\n" * patent.startswith("PATN") + patent * 200)
    tracemalloc.start()
    count = sum(1 for _ in week)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 200 and peak < len(patent) * 50


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("PAR  Pd(PPh.sub.3).sub.4 and Et.sub.3 N in CH.sub.2 Cl.sub.2 (5 ml)", "Pd(PPh3)4 and Et3N in CH2Cl2 (5 ml)"),
        ("PAR  Pd.sub.2 (dba).sub.3 in H.sub.2 O (NaHCO.sub.3 ) was", "Pd2(dba)3 in H2O (NaHCO3) was"),
        ("PAR  over MgSO.sub.4. A .sup.1 H NMR of 10.sup.-3 g", "over MgSO4. A 1H NMR of 10^-3 g"),
        ("PAR  the 4-\n      chloro, mono-\n      and diesters", "the 4-chloro, mono- and diesters"),
        (f"PAR  of\n      {'methyl' * 12}am\n      ine was", f"of {'methyl' * 12}amine was"),
        (
            "TBL  No.  Name    Yield\n     ____\n     1    acetanilide\n                  80%",
            "No.\tName\tYield\n1\tacetanilide\t80%",
        ),
    ],
)
def test_aps_typography(field, text):
    assert description(f"PATN\nWKU  040000001\nDETD\n{field}\n") == text


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (
            "<title>Tab</title><script>x()</script><p>One<p hidden>Unseen<p>Two\n lines</body></html>More",
            "One\nTwo linesMore",
        ),
        ("<table><tr><td rowspan=2>1<td>4-<br>nitro<tr><td><p>b</p></table>", "1\t4-nitro\n\tb"),
        ("<table><tr><td><h2>Head</h2>Text<td><table><tr><td>a<td>b</table></table>", "Head\nText\na\tb"),
        ("<pre>Step 1\nStir.</pre>", "Step 1\nStir."),
        ("<!-- nothing -->", ""),
    ],
)
def test_html(page, text):
    assert [document.text for document in documents(page, "page.html")] == [text]


@pytest.mark.parametrize("seed", range(20))
def test_blocks_tile_the_text(seed):
    rng, builder, images = random.Random(seed), Builder(), 0
    for _ in range(30):
        parts = rng.choices(["word", " ", "\t", "\n", "\xa0", image("i")], k=rng.randrange(8))
        images += parts.count(image("i"))
        builder.add(rng.choice(["paragraph", "table"]), "".join(parts))
    document = builder.document(RawDocument("xml", "id", "", "source", "where"), Publication())
    texts = [document.text[start:end] for kind, start, end, _ in document.blocks if kind != "image"]
    assert "\n".join(texts) == document.text and all(map(str.strip, texts))
    assert len(document.blocks) - len(texts) == images
    assert all(0 <= block.start <= block.end <= len(document.text) for block in document.blocks)
