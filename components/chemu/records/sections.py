"""Cuts a text into sections, one for each label, list item or table, and works out which belongs to which."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from chemu.chemistry.quantities import find_amounts
from chemu.records.drafts import Section
from chemu.records.mentions import NOT_NUMBERS
from chemu.records.words import is_chemical
from chemu.text.headings import STEP, Label, heading, lower_case

_LINE = re.compile(r"[^\n]+")
_INLINE_LABEL = re.compile(
    r" (?<=[.:;] )(?:and )?(?=\(?(?:[a-z]|[ivx]{2,4})\) \S|\(\d\d?\) [A-Z\d]|(?:Step|Stage|Part|Run"
    r"|Entry) \(?\w{1,3}[:.)] )"
)
_SUBNUMBER = re.compile(r"(\d{1,3}\.\d{1,2}[a-z]?) ")
_APPLIED = re.compile(
    r" (?<=\. )(?=(?:By|Using|Following|In|With|Applying|According to) (?:this|the (?:same|above)|[Gg]eneral"
    r"|Method|Procedure)|Thus\b|For example|The following)"
)
_BULLET = re.compile(r"[-*·] ?(?=\S)|(?:Entry|No\.) \w{1,3}[:.] ")
_MADE = (
    r"\b(?:prepared|made|obtained|obtainable|synthesi[sz]ed|produced|converted|gave|gives|give|afford\w*|furnish\w*"
    r"|yield\w+|provided|applied|used|run|repeated|reacted|prepare|make|isolated)\b"
)
_POINTS_DOWN = (
    r"\b(?:[Tt]he following(?! (?:proc|method|manner|way|day|step|cond|morning|reaction))|below|[Tt]hese (?:\w+ )?"
    r"(?:compounds|products|\w+s were)|as follows)\b"
)
_LEAD_IN = re.compile(
    rf"{_POINTS_DOWN}[^\n]{{0,250}}?{_MADE}|{_MADE}[^\n]{{0,250}}?{_POINTS_DOWN}"
    rf"|^(?:Compounds|Examples|Intermediates) [\w ,-]{{1,40}} were {_MADE} [\w ]{{1,60}}[.:]$"
)
_ALIKE = re.compile(
    r"(?i:similar|analog|likewise|\bsame\b|\bthis (?:way|manner|method|procedure|route)|general|\bexample"
    r"|procedure|protocol|standard|\bmethod|\bthus\b|\balso\b)"
)
_TEMPLATE = re.compile(
    r"(?:general|typical|standard|common|representative) (?:\w+ )?(?:procedure|method|protocol)|\b(?:appropriate"
    r"|requisite"
    r"|respective)\b(?! fraction)"
)
_GOES_ON = re.compile(
    r"(?:The|This|These|That|It|After|Then|A|An|To|On|Upon|When|Yield|Isolated|Purif\w+|Recryst\w+|Evapor\w+"
    r"|Anal\w*|Calc\w*|Found|Mass|Melting)\b"
    r"|(?:Column|Mobile ?phase|Diluent|Gradient|Flow|Eluent|Solvent|Detection)|[\d.]+ ?%"
    r"|\(?(?:\d+ ?[HCFP]\b|[Mm]\.? ?[Pp]\b|[Bb]\.? ?p\b|NMR|[A-Z/-]*MS\b|IR\b|HPLC|Rf|TLC|δ|\[α|<|C\d+ ?H)"
)
_RESULT = re.compile(r"\d ?(?:%|m?g\b)|NMR|MS\b|m/z|\b[Mm]\.? ?p\b|\bfrom\b")
_CAPTION = re.compile(r"(?i:table) ?[\w-]{0,6}\b(?! (?:shows|lists|gives|summar))|</?table")
_LONGEST_CAPTION = 120
_LONGEST_ENTRY = 3000


def _opens_with_name(line: str) -> bool:
    return not _GOES_ON.match(line) and any(is_chemical(word.strip(",.;:()")) for word in line.split(maxsplit=5)[:5])


def _numbered(line: str, latest: Section | None) -> tuple[Label, str] | None:
    """Such as "5.1 Benzaldehyde", and "5.2 The" after it."""
    number = _SUBNUMBER.match(line)
    if number is None or next(find_amounts(line, 0, number.end() + 12), None):
        return None
    is_next = latest and latest.label and latest.label.number.startswith(number[1].split(".")[0] + ".")
    if not (_opens_with_name(line[number.end() :]) or is_next and line[number.end() :][:1].isupper()):
        return None
    return Label(STEP, number[1], *number.span(1), is_bare=True), line[number.end() :]


def _is_lead_in(line: str) -> bool:
    """Such as "The following were made in the same way:"."""
    last = line[-400:].rsplit(". ", 1)[-1] if not line.endswith(":") else line[-400:]
    if (
        line.endswith(":")
        and not re.search(r"(?i:compound|intermediate) \S{1,6}:$", last)
        and re.search(_MADE, last.lower())
        and _ALIKE.search(last)
        and not (_opens_with_name(last) and " was " in last)
        and not re.search(r"\d ?m?g\b", last)
    ):
        return True
    return bool(_LEAD_IN.search(last) and not re.search(r"\d ?m?g\b|Table|TABLE", last))


def _is_heading(text: str, section: Section, procedure: tuple[int, int] | None) -> bool:
    """Whether the section is so far only a name or a method's title, on the first line of this procedure."""
    line = text[section.start : section.end]
    return bool(
        procedure
        and procedure[0] == section.start
        and not re.search(r"\n|[.:]$", line)
        and (_opens_with_name(line) or _TEMPLATE.search(line.lower()))
    )


def line_above(text: str, section: Section) -> tuple[int, int] | None:
    """The line between an example's label and the results of the one before. The last line of a list is not."""
    lines = list(_LINE.finditer(text, max(0, section.start - _LONGEST_ENTRY), section.start))
    if len(lines) < 2 or not text.endswith("\n", 0, section.start):
        return None
    before = lines[-2][0]
    is_result = _RESULT.search(before) and not (_opens_with_name(before) or _is_lead_in(before) or heading(before))
    return lines[-1].span() if is_result and not before.endswith(":") else None


def _pieces(text: str, borders: list[int]) -> Iterator[tuple[int, int]]:
    """Lines, cut where a procedure, a step or a list item begins inside one."""
    for line in _LINE.finditer(text):
        start, end = line.span()
        cuts = {border: border for border in borders[bisect_right(borders, start) : bisect_right(borders, end - 1)]}
        if "\t" not in line[0]:
            cuts |= {
                gap.start(): gap.end()
                for gap in _INLINE_LABEL.finditer(text, start, end)
                if text.rfind("(", start, gap.start()) <= text.rfind(")", start, gap.start())
            }
            if _APPLIED.search(line[0]) and (template := _TEMPLATE.search(lower_case(line[0]))):
                cuts |= {
                    gap.start(): gap.end()
                    for gap in _APPLIED.finditer(text, start + template.end() * (line[0][-1] != ":"), end)
                }
            colon = line[0].find(": ", max(0, line[0].find("ollowing")))
            if colon > 20 and _is_lead_in(line[0][: colon + 1]) and _opens_with_name(line[0][colon + 2 :]):
                cuts[start + colon + 1] = start + colon + 2
            if start + colon + 1 in cuts or text.endswith((":\n", ";\n"), 0, start):
                colon = max(colon, 0) if start + colon + 1 in cuts else 0
                for gap in re.compile(r"; (?:and )?(?![^()]*\)(?:[ ,;.]|$))").finditer(text, start + colon, end):
                    if _opens_with_name(text[gap.end() : gap.end() + 200]):
                        cuts[gap.start() + 1] = gap.end()
        for stop, resume in sorted(cuts.items()):
            if text[start:stop].strip():
                yield start, stop
            start = max(start, resume + (text[resume] == " "))
        if start < end:
            yield start, end


def _style(label: Label) -> tuple[bool, bool, bool, int]:
    number = label.number
    is_roman = bool(re.fullmatch(r"i{1,3}|iv|vi{0,3}", number))
    return label.is_bare, number[0].isdigit(), number[0].isupper(), is_roman


def _parent(text: str, label: Label, latest: Section | None) -> Section | None:
    """Steps nest by the style of their labels: "Step 1", then "(a)", then "(i)"."""
    if latest is None:
        return None
    example = latest.example
    if not label.is_step:
        is_example = example.label and "example" in example.label.kind
        is_inner = is_example and label.kind in ("method", "procedure", "route", "run", "scheme")
        # Numbered methods after a finished example are a series of their own.
        is_apart = label.number.isdigit() and label.kind == "method" and _RESULT.search(text, example.body, example.end)
        # "Example 2", and on the next line "Compound 7: ...".
        is_subject = is_example and label.kind == "compound" and latest is example and example.end == example.body
        return example if is_inner and not is_apart or is_subject else None
    section: Section | None = latest
    while section and section.parent:
        if section.label and section.label.is_step and _style(section.label) == _style(label):
            return section.parent
        section = section.parent
    if example.label and example.label.is_step:
        return None
    return latest if latest.label and label.number.lower() in ("a", "i", "1") else example


def find_sections(text: str, procedures: list[tuple[int, int]]) -> list[Section]:
    """Outside the procedures, only headings, lead-ins, list items and tables make sections."""
    sections: list[Section] = []
    borders = sorted({offset for bounds in procedures for offset in bounds})
    starts = [start for start, _ in procedures]
    current: Section | None = None
    labelled: Section | None = None
    general: set[tuple[str, str]] = set()
    in_list = False
    for start, end in _pieces(text, borders):
        line, i = text[start:end], bisect_right(starts, start) - 1
        procedure = procedures[i] if i >= 0 and start < procedures[i][1] else None
        is_row = "\t" in line
        head = None if is_row else heading(line) or _numbered(line, labelled)
        head = None if head and (head[0].number in NOT_NUMBERS or line[head[0].end :].startswith("'s ")) else head
        if head and head[0].kind.endswith(("procedure", "method")) and line.startswith(", ", head[0].end):
            head = None  # "Procedure C, morpholine (0.4 g)" cites it.
        if head and head[0].kind.startswith(("general", "standard")):
            # A general procedure is set out once. After that, a line that begins with it cites it.
            is_cited = head[0].key in general and bool(head[1] or line.endswith(":"))
            general.add(head[0].key)
            head = None if is_cited else head
        if is_row and line.count("\t") == 1 and not (current and current.is_table) and (head := heading(line)):
            is_row = False  # "(a)<tab>The ester was..."
        bullet = None if is_row or head else _BULLET.match(line)
        is_applied = _APPLIED.match(f". {line}", 1)
        is_lead_in = not is_row and (_is_lead_in(line) or bool(is_applied) and len(line) < 60 and line.endswith(":"))
        is_entry = in_list and not is_row and not is_lead_in and len(line) < _LONGEST_ENTRY
        is_entry = is_entry and bool(head or bullet or (is_applied or _opens_with_name(line)) and _RESULT.search(line))
        is_short_body = bool(
            current
            and current.end - current.body < 300
            and (current.label or _is_heading(text, current, procedure))
            and not _RESULT.search(text, current.body, current.end)
        )
        if is_row:
            goes_on = bool(current and current.is_table)
        elif head or current is None or current.is_table or _CAPTION.match(line):
            goes_on = False
        elif current.procedure != procedure:
            goes_on = procedure is None and current.end == current.body
        elif is_lead_in:
            goes_on = is_short_body and not any(find_amounts(text, current.body, current.end))
        else:
            goes_on = not (current.is_lead_in or is_entry and not is_short_body)
            goes_on = goes_on and (
                procedure is not None or current.is_entry and bool(_GOES_ON.match(line)) or current.end == current.body
            )
        if goes_on and current:
            current.end = end
        elif procedure or head or is_row or is_lead_in or is_entry:
            body = end - len(head[1]) if head else start + (bullet.end() if bullet else 0)
            current = Section(
                start, end, body, head and head[0], procedure=procedure, is_table=is_row, is_entry=is_entry
            )
            if (
                labelled
                and not labelled.example.procedure
                and labelled.example.label
                and not labelled.example.label.kind.endswith("example")
                and current.start - labelled.end > _LONGEST_ENTRY
            ):
                labelled = None  # a numbered paragraph of the description, far back
            current.parent = _parent(text, head[0], labelled) if head else labelled and labelled.example
            if current.parent:
                current.parent.steps.append(current)
            if head and (procedure or not head[0].is_bare):
                labelled = current
            sections.append(current)
        else:
            current = None
            in_list = in_list and len(line) < 100
        if (
            current
            and current.start == start
            and _CAPTION.match(line)
            and len(line) < _LONGEST_CAPTION
            and not _RESULT.search(line)
        ):
            current.is_caption = True
        elif current and len(line) >= _LONGEST_CAPTION:
            current.is_caption = False
        if is_lead_in and current:
            current.is_lead_in = True
        if is_lead_in or (procedure and not is_row and end + 1 < len(text) and _TEMPLATE.search(line.lower())):
            in_list = True
        elif head and not head[0].is_step and procedure and len(head[1]) > 500:
            in_list = False
    return sections
