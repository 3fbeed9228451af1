"""The labels by which a patent names its examples and steps: "Example 12", "Step (a)", "Intermediate 7", "(b)"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chemu.text.normal_form import normal_form

STEP = "step"
PARAGRAPH_NUMBER = re.compile(r"\s*(?:[\[【]\d{4,5}[\]】]|\[0\d\d\]|\(0\d{3}\)|0\d{3}\.?(?=\s))\s*")

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SHORT_FORMS = {"ex": "example", "prep": "preparation", "int": "intermediate", "cpd": "compound"}
_SHORT_FORMS |= {"ref": "reference", "comp": "comparative", "stage": STEP, "part": STEP}
_QUALIFIER = (
    r"reference|referential|ref\.|comparative|comparison|comp\.|preparation|preparative|preparatory|prep\.|production"
    r"|synthesis|synthetic|manufacturing|working|intermediate|prophetic|experimental|general|typical|reaction|test"
    r"|standard|formulation|biological|application|inventive|example|starting|process"
)
_NOUN = (
    r"example|preparation|intermediate|compound|step|stage|part|method|procedure|embodiment|description|synthesis"
    r"|experiment|reference|scheme|route|run|material|precursor|protocol"
)
_DASH = r"[-‐‑–−]"
_ROMAN = r"(?:[IVX]{1,6}|[XLC]{2}[IVXL]{0,5}|[ivx]{1,5})"
# The N of "compound N-(2-hydroxyethyl)amide" is a locant.
_LETTERS = rf"(?![NOSnop](?:{_DASH}|,[NOS])(?:[(\[{{]|[A-Za-z]{{3}}|['′,]))(?:[A-Z]{{1,2}}|[a-z])"
_PART = rf"(?:[A-Z]{{0,3}}\d{{1,4}}[A-Za-z]{{0,2}}|{_ROMAN}[a-z]?|{_LETTERS})['′]?(?![^\W_])"
# A hyphen and a word after a number belong to a name, as in "Example 5-2-chloropyridine".
_NUMBER = (
    rf"(?:{_PART}|\({_PART}(?:{_DASH}{_PART})?\))"
    rf"(?:(?:\.|{_DASH}){_PART}(?!{_DASH}[(\[]?[A-Za-z]{{3}}|,\d)|{_DASH}?\({_PART}\)(?!{_DASH})){{0,3}}"
)
_NAMED = (
    rf"(?P<kind>(?i:(?:(?:{_QUALIFIER})\s+){{0,2}}(?:(?:{_NOUN})s?|(?:ex|prep|int|cpd)\b(?:\.|(?=[ -]\d)))))"
    rf"(?:\s*(?i:nos?\b\.?|#)\s*|\s*{_DASH}\s*|\s+|(?=[\d(]))(?!a\s+[a-z]{{3}})(?P<number>{_NUMBER})"
)
_ORDINAL = rf"(?i:(?:the\s+)?(?P<ordinal>{'|'.join(_ORDINALS)}|\d\d?(?:st|nd|rd|th))\s+(?:step|stage))\b"
_ITEM = r"(?:\d{1,3}[A-Za-z]?(?:[-.]\d{1,2}[a-z]?){0,2}|[A-Za-z](?:-?\d\d?)?|[ivx]{2,5}|[IVX]{2,5})"
_MARKER = (
    rf"(?:[(\[](?P<closed>{_ITEM})[)\]](?:[.:]?(?=\s|$)|(?=[A-Z][a-z]))"
    rf"|(?P<open>{_ITEM})(?:\.?\)|:|\.(?=\s|$|[A-Z][a-z]{{2}})))"
)
_OPENING = re.compile(rf"[\[(<【]?\s*(?:{_NAMED}|{_ORDINAL})(?:\s*[\])>】])?|{_MARKER}")
_MENTION = re.compile(rf"\b(?=\w)(?:{_NAMED}|{_ORDINAL})")
_ANY_NOUN = re.compile(rf"{_NOUN}|ex\b|prep\b|int\b(?<!\wint)|cpd\b")
_LONGEST_QUALIFIERS = 60


class Label(NamedTuple):
    """A label at `text[start:end]`.

    `kind` is in lower case, singular and spelled out: "example", "reference example", "intermediate". Stages, parts
    and bare markers such as "(a)" are all of the kind "step". `number` has no outer brackets: "12", "1-2", "a".
    """

    kind: str
    number: str
    start: int
    end: int
    is_bare: bool = False

    @property
    def is_step(self) -> bool:
        return self.kind == STEP

    @property
    def key(self) -> tuple[str, str]:
        """Equal for labels that differ only in typing, such as "EXAMPLE 3(a)" and "Ex. 3a"."""
        return self.kind, re.sub(r"[()]|(?<=\d)[-.](?=\(?[a-z])", "", self.number.lower())


def _label(match: re.Match[str]) -> Label:
    if ordinal := (match["ordinal"] or "").lower():
        return Label(STEP, str(_ORDINALS.index(ordinal) + 1) if ordinal in _ORDINALS else ordinal[:-2], *match.span())
    if not match["kind"]:
        return Label(STEP, match["closed"] or match["open"], *match.span(), is_bare=True)
    *qualifiers, noun = match["kind"].lower().replace(".", "").split()
    words = [_SHORT_FORMS.get(word, word) for word in (*qualifiers, re.sub("(?<!i)s$", "", noun))]
    number = re.sub(r"^\(([^()]*)\)$", r"\1", normal_form(match["number"]))
    return Label(STEP if words[-1] == STEP else " ".join(words), number, *match.span())


def opening_label(line: str) -> Label | None:
    """The label that a line begins with, after any paragraph number. It may be a sentence's subject: see `heading`."""
    number = PARAGRAPH_NUMBER.match(line)
    match = _OPENING.match(line, number.end() if number else len(line) - len(line.lstrip()))
    return _label(match) if match else None


_SENTENCE_GOES_ON = re.compile(
    r"\s*(?:\(\s*(?:[^()]{0,40}[,;]\s*)?[\d.,]+\s*[mkμµu]?(?:g|[lL]|mol)\b|[,;]\s+(?:[Ss]tep|and|the|which)\b|\)"
    r"|(?:,\s\d\w{0,3}){1,9},?\s(?:and|were)\b"
    r"|(?:was|were|is|are|has|had|can|may|of|in|from|and|or|to|as|above|below|with|using|applied|for|shows?|gave)"
    r"\b(?!\s+\w{1,4}\s*(?:$|:)))"
)


_CITATION_ENDS = re.compile(r"\)[.,;]|.[,;]")


def heading(line: str) -> tuple[Label, str] | None:
    """The label that heads a line, and the rest of the line.

    "Example 2: Aniline" and "(b) The ester was dissolved" have one; "Compound 2 (5 g) was dissolved" has none.
    """
    label = opening_label(line)
    if label is None or (not label.is_bare and _SENTENCE_GOES_ON.match(line, label.end)):
        return None
    if line[label.start] == "(" and not label.is_bare and _CITATION_ENDS.match(line, label.end - 1):
        return None
    return label, line[label.end :].lstrip(" \t\u00a0:.,;-–—").rstrip()


def mentioned_labels(text: str) -> Iterator[Label]:
    """Every label that has a word, anywhere in a text: two in "as in Example 3, step (b)"."""
    # Most procedures mention none, and their nouns are quicker to find.
    noun = _ANY_NOUN.search(lower_case(text))
    return map(_label, _MENTION.finditer(text, noun.start() - _LONGEST_QUALIFIERS) if noun else ())


def lower_case(text: str) -> str:
    """With the same offsets: the small form of "İ" alone has two characters."""
    return text.replace("İ", "i").lower()
