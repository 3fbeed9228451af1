"""What one paragraph is, judged by itself: a heading, bench work, analytical data or something else."""

import re
from enum import Enum, auto
from functools import cached_property

from chemu.text.cues import ANALOGY, ANALYSIS, YIELD, count_cues, names_a_chemical
from chemu.text.headings import heading
from chemu.text.paragraphs import Paragraph


class Role(Enum):
    FIGURE = auto()  # a placeholder for a picture, or markup
    HEADING = auto()
    LEAD_IN = auto()  # "The following were made in the same way:"
    WORK = auto()  # a reaction, or a part of one
    ENTRY = auto()  # a name with only a yield or analytical data
    DATA = auto()
    TABLE = auto()
    PROSE = auto()
    FOREIGN = auto()  # an assay, a formulation, a claim or general description


_PLACEHOLDER = re.compile(r"<img>[^<]*</img>|</?[a-z]+>|##\w+##|\[(?:chem|formula|image|figure)[^\]]{0,20}\]")
_CAPTION = re.compile(r"[\[(<]?table[ -]?(?:\d+|[ivx]+|[a-z])\b(?! (?:shows|lists|gives|below|above|summar))")
_CLAIM = re.compile(
    r"\d+ ?\. (?:an?|the|use|process|method|compounds?)\b.{0,300}?"
    r"\b(?:claims? \d|preceding claims?|compris(?:ing|es)|wherein|characteri[sz]ed)"
)
_LEAD_IN = re.compile(
    r"\b(?:following|these|below|table)\b.{0,200}?\b(?:prepared|made|synthesi[sz]ed|obtained|produced)\b"
    r"|\b(?:prepared|made|synthesi[sz]ed|obtained|produced)\b.{0,200}?(?:the following \w+|:$)"
)
_DATA_OPENING = re.compile(
    r"[(\[]?(?:(?:\d{1,2} ?[hcfp][- {]|the )?(?:[a-z]{0,5}[-/ ]?)?(?:nmr|ms|hplc|uplc|ir|uv|tlc|dsc|xrpd|gc|lc)\b|δ|\[α"
    r"|(?:m\. ?p|b\. ?p|mp|bp|rf|rt|tr|m/z|esi?|apci|hrms|yield|purity|found|calcd?|calculated|theory|theoretical|required"
    r"|anal|analysis|elementa(?:l|ry)|microanalysis|melting|boiling|mass|optical|specific rotation|retention|infrared"
    r"|molecular|empirical|nuclear|spectr\w+|physical|ee|appearance|c,? \d+\.\d+)\b|[\d.-]+ ?\((?:\d+ ?h|[sdtqm]\b|br))"
)
_FIELD = re.compile(r"[a-z][^:=]{0,45}[:=] ?\S")
_SUBJECT = re.compile(
    r"(?:preparation|synthesis|production|manufacture) of\b|\b(?:compound|intermediate) [\[(]?\w{1,4}\b"
)
_RESULT = re.compile(r"(?:isolated|obtained) as\b|(?:[a-z-]+ ){0,3}(?:solid|oil|powder|crystals|foam|gum)\b")
_REFERS_BACK = re.compile(
    r"(?:then|next|after(?:wards?)?\b(?! (?:\w+ )?(?:dissolving|adding|\d[\d.]* ?m?g))|thereafter|subsequently|finally|upon|once|when"
    r"|while|meanwhile|separately|in (?:a separate|another|a second)|at (?:the end|this)|on (?:cooling|completion)|this|these|it"
    r"|following (?:the )?(?:addition|completion|cooling)|work-?up|purification|evaporation|removal|recrystalli[sz]ation"
    r"|(?:to |into )?(?:the|this) (?:[a-z-]+ ){0,2}(?:reaction|mixture|solution|suspension|residue|filtrate|solvents?|layers?"
    r"|phases?|extracts?|precipitate|solids?|oil|cake|crystals|slurry|crude|resulting|resultant|contents)\b(?! of\b))\b"
)
_OUTCOME = re.compile(
    r"\b(?:g[ai]ve[sn]?|giving|afford|yield|furnish|obtain|provid|leav[ei]|produc[ei]|prepared|synthesi[sz]ed|isolated)"
)
_LONGEST_HEADING_WORDS = 30
_OPENING, _ENDING = 400, 350


class Reading:
    """A paragraph with what the rules make of it. Each finding is worked out when first needed."""

    def __init__(self, paragraph: Paragraph) -> None:
        self.paragraph = paragraph
        self.label, rest = heading(paragraph.text) or (None, paragraph.text)
        self.text = _PLACEHOLDER.sub("", rest.lower()).strip()
        self.cues = count_cues(self.text)

    @cached_property
    def has_analysis(self) -> bool:
        return bool(ANALYSIS.search(self.text))

    @cached_property
    def has_yield(self) -> bool:
        return bool(YIELD.search(self.text))

    @cached_property
    def is_analogy(self) -> bool:
        return bool(ANALOGY.search(self.text, 0, 2 * _OPENING))

    @property
    def has_outcome(self) -> bool:
        return bool(_OUTCOME.search(self.text, max(0, len(self.text) - _ENDING)))

    @property
    def refers_back(self) -> bool:
        return bool(_REFERS_BACK.match(self.text))

    @property
    def names_a_product(self) -> bool:
        return bool(_SUBJECT.search(self.text, 0, _OPENING)) or names_a_chemical(self.text[:_OPENING])

    @property
    def is_claim(self) -> bool:
        return bool(self.label and self.label.is_bare and _CLAIM.match(self.paragraph.text[:_OPENING].lower()))

    @property
    def is_surely_work(self) -> bool:
        cues = self.cues
        return cues.quantities >= 2 and cues.operations >= 2 and cues.chemistry >= 2 + cues.other_fields + cues.hedges

    @property
    def is_foreign(self) -> bool:
        cues = self.cues
        if cues.other_fields > cues.chemistry + (cues.quantities > 0 and cues.operations > 0):
            return True
        if cues.hedges >= 2 + min(cues.quantities, 3) + cues.chemistry // 3:
            return not (self.has_analysis and self.has_yield)
        return self.is_claim

    @property
    def _is_work(self) -> bool:
        cues = self.cues
        actions = cues.operations + cues.transformations
        if cues.quantities:
            return (actions >= 2 and cues.chemistry + cues.verbs > 0) or (
                actions + cues.verbs > 0
                and (cues.chemistry > 0 or self.is_analogy or cues.quantities > 1 and actions > 0)
            )
        if cues.hedges > 1 or not actions:
            return False
        if cues.transformations and (self.is_analogy or self.has_yield or self.has_analysis):
            return True
        return cues.operations >= 3 and cues.chemistry > 0

    @cached_property
    def role(self) -> Role:
        cues, text = self.cues, self.text
        if not text:
            return Role.HEADING if self.label else Role.FIGURE
        if self.is_surely_work and not self.is_claim:
            return Role.WORK
        if (self.paragraph.is_row and (not self.label or self.label.is_bare)) or _CAPTION.match(text):
            return Role.TABLE
        if not cues.operations > 2 and _DATA_OPENING.match(text) and not (cues.transformations and self.is_analogy):
            return Role.DATA
        if self.is_foreign:
            return Role.FOREIGN
        if not cues.quantities and cues.hedges < 3 and len(text) < _OPENING and _LEAD_IN.search(text):
            return (
                Role.PROSE
                if self.has_analysis and not self._is_work
                else Role.WORK
                if self.has_analysis
                else Role.LEAD_IN
            )
        if _RESULT.match(text) and cues.operations < 2 and (self.has_yield or self.has_analysis):
            return Role.DATA
        if self._is_work:
            return Role.WORK
        if self.has_analysis or (self.has_yield and not cues.verbs):
            first = ANALYSIS.search(text) or YIELD.search(text)
            before = text[: first.start()] if first else ""
            is_named = not count_cues(before).verbs and (names_a_chemical(before) or _SUBJECT.match(before))
            return Role.ENTRY if self.label or is_named else Role.DATA
        if not cues.verbs and cues.words <= _LONGEST_HEADING_WORDS:
            is_field = not self.label and _FIELD.match(text) and not _SUBJECT.match(text) and cues.words < 15
            return Role.DATA if is_field and not names_a_chemical(text) else Role.HEADING
        return Role.PROSE
