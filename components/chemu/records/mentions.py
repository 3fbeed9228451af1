"""Finds the substances of a passage: the tagger's spans, mended and completed by the look of the words."""

import re
from collections.abc import Iterator, Sequence

from chemu.chemistry.quantities import Quantity
from chemu.records import sorts, words
from chemu.records.drafts import MEASURES, Item, Kind
from chemu.records.name_runs import WORD, bracket_depth, trim, word_runs
from chemu.records.vocabulary import CLASS_NOUNS, FILLERS, SOLVENTS, VAGUE_NOUNS, any_of
from chemu.schema import COMPOUND_LABELS, Mention
from chemu.text.headings import STEP, Label, lower_case, mentioned_labels

_BLANK = "\0"
_MIXTURE = re.compile(rf"(?<![\w-])(?!dmf-dma\b){SOLVENTS}(-+)(?={SOLVENTS}(?![\w(]))")
_AFTER_HYPHEN = re.compile(rf"-{SOLVENTS}(?![\w(])")
_MARKUP = re.compile(
    r"<img>.*?</img>|</?\w+>|##STR\d+##|(?<=[a-z)])--+(?=[A-Za-z])(?![DL]+-)|-+>"
    r"|\.(?<=[a-z]{4}\.)(?=[A-Z][a-z]{3})"
)
_JOINED = re.compile(
    r" (?:on|over) (?:activated )?(?:carbon|charcoal|alumina|barium sul\w+|calcium carbonate)\b| (?:reagent"
    r"|periodinane|base)\b"
)
_TITLE = re.compile(
    r"\b(?:(?:(?:above|sub)[- ]?)?(?:(?:en)?titled?|head(?:ing|er|line))|above[- ](?:named|identified)|captioned"
    r"|named)[ -](?:object(?:ive)? )?"
    rf"(?:{VAGUE_NOUNS}|{CLASS_NOUNS}|hydrochloride)\b|\b(?:compound|product) (?:of|named in) the (?:sub-?)?(?:title"
    r"|heading)"
)
_BY_FORMULA = re.compile(
    r"\b[Cc]ompounds? (?:of|(?:as )?[Rr]epresented by) (?:the )?[Ff]ormula (?:\(([\w'.-]{1,12})\)|([IVX\d][\w-]{0,8}))"
)
_BARE_STEP = re.compile(
    r"(?:(?:product|compound|material) of|from|(?:obtained|prepared|described|as) (?:in|under)) (\(?(?:[a-hA-H]"
    r"|[ivx]{1,3}|\d)\)|\d\d?\.\d\d?(?= ?[(\0]| w))(?![-\w])"
)
_EARLIER = re.compile(
    r"\b(?:previous|preceding|last|prior|foregoing|above) (?:step|stage|example|reaction|preparation)\b"
    r"|\b(?:step|stage) (?:above|before)\b(?! [a-z]+ing)"
)
_VAGUE = re.compile(rf"(?<![\w-])(?=[a-z]{{3}})(?:{VAGUE_NOUNS}|{CLASS_NOUNS})(?![\w-])(?<!to precipitate)")
_VAGUE_ALONE = re.compile(rf"{VAGUE_NOUNS}|\([\drsez,]+\)-(?:iso|diastereo(?:iso)?|enantio)mer")
_BETWEEN_LABELS = re.compile(r",? \(?|,? (?:of|in|from) |[-/]")
_CODE = re.compile(r"\(?[A-Z]{0,4}-?\d{1,5}[A-Za-z]{0,2}(?:[-.][A-Za-z\d]{1,3})?'?\)?|\(?[IVX]{1,5}[a-z]?\)?|[B-Z]")
_FUNCTION_WORD = any_of("""
    and or in into with was were is are be been to for from at as by then which when while after using added gave give
    gives containing solution suspension mixture portions? under but that adding dissolved of form slowly dropwise
    respectively
""")
_NOT_IN_A_NAME = re.compile(
    rf"[\0\n\t]+|(?<!\S){_FUNCTION_WORD}(?![\w-])|(?<![\w-])(?:{FILLERS}|(?!salt|crude){VAGUE_NOUNS}"
    r"|starting|[mb]\. ?pt?\.?|(?!\w*substituted|activated)[a-z]{3,}ed)(?= |$)"
    r"|[;:] |(?<=[a-z]{3})(?<!trans)(?<!cis)[,.] |(?<=[a-z])/(?=\w\w)"
)
_MEASURED_PHRASE = re.compile(
    rf"\0(?:\.? ?\([\0,;. ]+\))?\.? of (?:{FILLERS} |\0+ )*+((?:(?!{_FUNCTION_WORD}\b|an?\b|the\b"
    r"|\w+ed\b)[^\s\0,;(]+ ?){1,3})"
)
_BEFORE_BRACKET = re.compile(
    rf"(?<!\S)(?=[^\s\0]++ \(\0)(?!{_FUNCTION_WORD}\b|\w+(?:ed|ly|ing)\b)([^\s\0]+) \(\0+\.?[,;] \0"
)
_NOT_A_NAME = re.compile(
    rf"(?:{FILLERS}|yield|theory|this|it|which|them|each|solution|mixture|suspension|reaction|filtrate|layer"
    r"|phase|slurry|flask"
    r"|[mb]\. ?pt?|(?:n|\[?α\]) ?D ?\d*"
    r"|former|latter|sample|portion|same|starting|title|formula|gas|organic|column|vacuum|vacuo|temperature|dispersion"
    r"|volume"
    r"|(?:filter )?paper|weight|elu[ae]nts?|λ ?max\w*|(?:cis|trans)$|SEQ ID|[A-Z]{2,4}-(?:\w{0,2}MSD?|HPLC)|NMR-\w+"
    r"|GLC|[cdm]m ?[23])\b(?!-)",
    re.IGNORECASE,
)
# A melting point, a ratio, a vessel, a group alone, or an eluent such as "ACN+H2O".
_SOMETHING_ELSE = re.compile(
    r"°|^\d+(?::\d+)+$|(?:flask|vessel|vial|reactor)$|^(?:[NO]-(?:Boc|Cbz|Fmoc)|Bromo|Chloro|Iodo|Nitro)$|[A-Z]\+[A-Z]"
)
NOT_NUMBERS = ("in", "is", "it", "if", "OF", "IN", "TO", "BY")
_COMPOUND_KINDS = ("compound", "intermediate", "precursor", "material")


def _citations(text: str) -> Iterator[tuple[int, int, tuple[Label, ...]]]:
    """Labels, with those that belong together as one: "Example 3, step (b)"."""
    group: list[Label] = []
    for label in (*mentioned_labels(text), None):
        joins = (
            label
            and len(group) == 1
            and label.is_step != group[0].is_step
            and not (group[0].kind == "compound" and text.startswith(" in ", group[0].end))
            and _BETWEEN_LABELS.fullmatch(text, group[0].end, label.start)
        )
        if group and not joins:
            end = group[-1].end
            # The bracket is the label's own in "Example 3 (step b)" and in "part a)".
            is_own = text.startswith(")", end) and (
                bracket_depth(text[group[0].start : end]) > 0
                or text[end - 1].islower()
                and text.rfind("(", 0, end) <= text.rfind(")", 0, end)
            )
            yield group[0].start, end + is_own, tuple(group)
            group = []
        if (
            label
            and label.number not in NOT_NUMBERS
            and not re.match(r"-[\w(\[]|,\d+'?[-,]", text[label.end : label.end + 5])
        ):
            group.append(label)


class _Finder:
    """Works on a copy of the passage in which everything that is already accounted for is blanked out."""

    def __init__(self, text: str, quantities: list[tuple[int, int]]) -> None:
        self.text = text
        self.chars = list(text)
        self.items: list[Item] = []
        for start, end in (*quantities, *(match.span() for match in _MARKUP.finditer(text))):
            self.blank(start, end)

    @property
    def rest(self) -> str:
        return "".join(self.chars)

    def blank(self, start: int, end: int, filler: str = _BLANK) -> None:
        self.chars[start:end] = filler * (end - start)

    def add(self, start: int, end: int, kind: Kind, labels: tuple[Label, ...] = ()) -> None:
        self.items.append(Item(start, end, self.text[start:end], kind, labels=labels))
        self.blank(start, end, "\t")

    def add_pointers(self) -> None:
        rest = self.rest
        for match in _TITLE.finditer(lower_case(rest)):
            self.add(*match.span(), "title")
        for match in _BY_FORMULA.finditer(rest):
            self.add(*match.span(), "reference", (Label("compound", match[1] or match[2], *match.span()),))
        for match in _BARE_STEP.finditer(rest):
            self.add(*match.span(1), "citation", (Label(STEP, match[1].strip("()"), *match.span(1), is_bare=True),))
        for match in _EARLIER.finditer(rest):
            self.add(*match.span(), "citation")
        for start, end, labels in _citations(self.rest):
            is_compound = len(labels) == 1 and labels[0].kind.endswith(_COMPOUND_KINDS)
            self.add(start, end, "reference" if is_compound else "citation", labels)

    def add_names(self, tags: Sequence[tuple[int, int]]) -> None:
        for match in words.SPACED_FORMULA.finditer(self.rest):
            self.chars[match.start() : match.end()] = match[0].replace(" ", "_")
        lower = lower_case(self.rest)
        for match in _MIXTURE.finditer(lower) if _AFTER_HYPHEN.search(lower) else ():
            self.blank(*match.span(1), "/")
        rest = self.rest
        lower = lower_case(rest)
        spans = [trim(rest, *run) for run in word_runs(rest)]
        spans += [part for tag in tags for part in _name_parts(rest, lower, *tag)]
        spans += [
            (match.start() - 1, match.end())
            for match in _JOINED.finditer(rest)
            if any(end == match.start() for _, end in spans)
        ]
        merged: list[list[int]] = []
        for start, end in sorted(span for span in spans if span[0] < span[1]):
            if merged and start < merged[-1][1]:
                merged[-1][1] = max(merged[-1][1], end)
            else:
                merged.append([start, end])
        for start, end in merged:
            self._add_name(start, end)

    def _add_name(self, start: int, end: int) -> None:
        # "X (7)" is a name and its number.
        if (
            (number := re.search(r" \((\S{1,8})\)$", self.text[start:end]))
            and _CODE.fullmatch(number[1])
            and not re.fullmatch("0|I+|IV", number[1])
            or (number := re.search(r"(?<=[a-z]{3}(?:de|ne|te|ol|er|id|nd|st)) \d{1,3}[a-z]?$", self.text[start:end]))
        ):
            end = start + number.start()
        name = self.text[start:end]
        if _VAGUE_ALONE.fullmatch(name.lower()):
            self.add(start, end, "vague")
        elif _CODE.fullmatch(name) and not re.fullmatch(
            r"[HNOI]2|[A-Z]{2,4}\d[A-Z]?|(?:[HKCP]|[CN]H)\d[A-Z][A-Za-z]?", name
        ):
            is_time = name.endswith("h") and self.text.endswith((" for ", "fter "), 0, start)
            if not (is_time or self.text.endswith((" form ", " Form "), 0, start)):
                self.add(start, end, "reference")
        elif (
            name.isalpha()
            and name.islower()
            and (name.endswith(("o", "oxy")) or not words.is_chemical(name))
            and _VAGUE.match(self.text[end : end + 40].lower(), 1)
        ):
            return  # an adjective
        elif name.lower() == "ice" and self.text.startswith((" cold", " cooled"), end):
            return
        elif name == "KF" and re.match(r" ?(?:[=:<]|titr|analy|value|test)", self.text[end : end + 8]):
            return  # Karl Fischer
        elif _SOMETHING_ELSE.search(name):
            return
        elif len(name) > 1 and name != "lead" and not _NOT_A_NAME.match(name) and not words.is_plain_english(name):
            self.add(start, end, "generic" if sorts.is_class(name) else "name")

    def add_measured_phrases(self) -> None:
        """Whatever an amount is given for is a substance, however it is called."""
        for match in _VAGUE.finditer(lower_case(self.rest)):
            self.add(*match.span(), "generic" if sorts.is_class(match[0]) else "vague")
        for pattern in (_MEASURED_PHRASE, _BEFORE_BRACKET):
            rest = self.rest
            for match in pattern.finditer(rest):
                if rest[match.end(1) : match.end(1) + 1] != "\t" and "\t" not in match[1]:
                    self._add_name(*trim(rest, *match.span(1)))


def _name_parts(text: str, lower: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A tagged span as whole words, without what cannot be part of a name."""
    while start > 0 and WORD.fullmatch(text, start - 1, start + 1):
        start -= 1
    if end < len(text) and (word := WORD.match(text, end - 1)):
        end = word.end()
    if text.startswith(":", end):  # the first half of a ratio
        end = start + len(re.sub(r" \d+$", "", text[start:end]))
    for gap in _NOT_IN_A_NAME.finditer(lower, start, end):
        yield trim(text, start, gap.start())
        start = gap.end()
    yield trim(text, start, end)


def find_items(text: str, start: int, end: int, quantities: list[Quantity], tags: Sequence[Mention]) -> list[Item]:
    """In order, not overlapping. Each has the label of the tagger's span that covers most of it."""
    finder = _Finder(text[start:end], [(each.start - start, each.end - start) for each in quantities])
    tags = [tag for tag in tags if tag.label in COMPOUND_LABELS]
    finder.add_pointers()
    finder.add_names([(max(tag.start, start) - start, min(tag.end, end) - start) for tag in tags])
    for each in quantities:
        if each.unit not in MEASURES:
            finder.blank(each.start - start, each.end - start, "\n")
    finder.add_measured_phrases()
    items, first = sorted(finder.items, key=lambda item: item.start), 0
    for item in items:
        item.start, item.end = item.start + start, item.end + start
        while first < len(tags) and tags[first].end <= item.start:
            first += 1
        near = [tag for tag in tags[first : first + 6] if tag.start < item.end]
        if near:
            item.tag = max(near, key=lambda tag: min(tag.end, item.end) - max(tag.start, item.start)).label
    return items
