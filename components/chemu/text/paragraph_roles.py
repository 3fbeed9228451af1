"""What one paragraph is, judged by itself: a heading, bench work, analytical data or something else."""

import re
from enum import Enum, auto
from functools import cached_property

from chemu.text.cues import ANALOGY, ANALYSIS, MARKUSH, YIELD, count_cues, count_systematic_names, names_a_chemical
from chemu.text.headings import Label, heading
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
    GENERAL = auto()  # what may be done, as against what was
    FOREIGN = auto()  # an assay, a formulation or a claim


_PLACEHOLDER = re.compile(r"<img>[^<]*</img>|</?[a-z]+>|##\w+##|\[(?:chem|formula|image|figure)[^\]]{0,20}\]")
_CAPTION = re.compile(r"[\[(<]?table[ -]?(?:\d+|[ivx]+|[a-z])\b(?! (?:shows|lists|gives|below|above|summar))")
_CLAIMS_HEADING = re.compile(
    r"(?:(?:the |patent )?claims?(?: ?\(\d+\))?|(?:what|that which) (?:is|we|i) claim(?:ed)?(?: is)?|(?:we|i) claim"
    r"|(?:the invention|it is) claimed(?: is)?)[:.]?$"
)
_CLAIM = re.compile(
    r"\d+ ?\. (?:an?|the|use|process|method|compounds?)\b.*?"
    r"\b(?:claims? \d|preceding claims?|compris(?:ing|es)|wherein|characteri[sz]ed (?:in|by))"
)
_GENERAL_REMARK = re.compile(
    r"unless (?:\w+ )?otherwise|spectra (?:were|are) (?:recorded|obtained|measured|run)|(?:were|are) purchased"
    r"|following (?:\w+ )?(?:examples (?:are|illustrate|serve)|abbreviations)"
)
_MADE = r"\b(?:prepared|made|synthesi[sz]ed|obtained|produced)\b"
_LEAD_IN = re.compile(
    rf"\b(?:following (?!(?:the|an?|general)\b)|(?:compounds|examples)\b.{{0,60}}\b(?:below|table)\b).*?{_MADE}"
    rf"|{_MADE}.*?(?:the following (?:compound|example|product)|:$)"
)
_MADE_FROM = re.compile(
    rf"^starting (?:from|with)|(?:^|\b(?:was|were|is|are) )(?:\w+ )?"
    rf"(?:{_MADE} (?:from|by|using|via|starting|according|following|as)\b"
    r"|(?:reacted|treated|coupled|condensed|converted|reduced|hydrogenated|hydroly[sz]ed) (?:with|to|into|over)\b)"
)
_CITES_EXAMPLE = re.compile(r"(?<!for )\b(?:example|preparation|procedure|step) \(?(?:\d|[a-z]\b|[ivx]+\b|of\b)")
_DATA_OPENING = re.compile(
    r"[(\[]?(?:(?:\d{1,2} ?[hcfp][- {]?|the )?(?:(?:lc|gc|hr|lr|es|esi|fab|ei|fd|ft|h|chiral)[-/ ]?)?"
    r"(?:nmr|ms|hplc|uplc|ir|uv|tlc|dsc|xrpd|gc|lc)\b|δ|\[α"
    r"|(?:m\. ?p|b\. ?p|mp|bp|rf|m/z|esi?|apci|yield|purity|found|calcd?|calculated|theory|theoretical|required"
    r"|anal|analysis|elementa(?:l|ry)|microanalysis|melting|boiling|mass|optical|specific rotation|retention|infrared"
    r"|molecular|empirical|nuclear|spectr\w+|physical|appearance|c,? \d+\.\d+)\b|[\d.-]+ ?\((?:\d+ ?h|[sdtqm]c?\b|br))"
)
_FIELD = re.compile(r"[a-z][^:=]{0,45}[:=] ?\S")
_SUBJECT = re.compile(
    r"(?:preparation|synthesis|production|manufacture) of\b|\b(?:compound|intermediate) [\[(]?\w{1,4}\b"
    r"|(?:general|typical) (?:\w+ )?(?:procedure|method)"
)
_APPEARANCE = re.compile(r"(?:isolated|obtained) as\b|(?:[a-z-]+ ){0,3}(?:solid|oil|powder|crystals|foam|gum)\b")
_REFERS_BACK = re.compile(
    r"(?:then|next|after(?:wards?)?\b(?! (?:\w+ )?(?:dissolving|adding|\d[\d.]* ?m?g))|thereafter|subsequently|finally"
    r"|upon|once|when|while|meanwhile|separately|in (?:a separate|another|a second)|at (?:the end|this)|these|it"
    r"|this(?! (?:compound|example))|on (?:cooling|completion)|following (?:the )?(?:addition|completion|cooling)"
    r"|additional|further|continued|elution|work-?up|purification|evaporation|removal|recrystalli[sz]ation"
    r"|(?:to |into )?(?:the|this) (?:[a-z-]+ ){0,2}(?:reaction|mixture|solution|suspension|residue|filtrate|solvents?"
    r"|layers?|phases?|extracts?|precipitate|solids?|oil|cake|crystals|slurry|crude|resulting|resultant|contents"
    r"|mother|first|second)\b(?! of\b))\b"
)
_OUTCOME = re.compile(
    r"\b(?:g[ai]ve|giving|afford|yield|furnish|obtain|provid|leav[ei]|produc[ei]|prepared|synthesi[sz]ed|isolated)"
)
_MOST_HEADING_WORDS, _MOST_SUMMARY_WORDS = 30, 110
_WORDS_PER_OPERATION = 25
# Patterns that concern how a paragraph opens or ends read this many characters, so their cost has a bound.
_REACH = 400


class Reading:
    """A paragraph with what the rules make of it. Each finding is worked out when first needed.

    `text` is in lower case, without the label and without placeholders.
    """

    def __init__(self, paragraph: Paragraph) -> None:
        self.paragraph = paragraph
        found = None if paragraph.is_row else heading(paragraph.text)
        self.label: Label | None = found[0] if found else None
        self.text = _PLACEHOLDER.sub("", (found[1] if found else paragraph.text).lower()).strip()
        self.cues = count_cues(self.text)

    @cached_property
    def has_analysis(self) -> bool:
        return bool(ANALYSIS.search(self.text))

    @cached_property
    def has_yield(self) -> bool:
        return bool(YIELD.search(self.text))

    @property
    def has_result(self) -> bool:
        return self.has_yield or self.has_analysis

    @property
    def has_outcome(self) -> bool:
        """Whether it ends by telling what was made."""
        return bool(_OUTCOME.search(self.text, len(self.text) - _REACH))

    @cached_property
    def is_analogy(self) -> bool:
        return bool(ANALOGY.search(self.text, 0, 2 * _REACH))

    @property
    def refers_back(self) -> bool:
        return bool(_REFERS_BACK.match(self.text))

    @cached_property
    def names_a_product(self) -> bool:
        return bool(_SUBJECT.search(self.text, 0, _REACH)) or names_a_chemical(self.text[:_REACH])

    @property
    def is_title(self) -> bool:
        """Whether it announces a procedure of its own, as "Work-up" or "HPLC conditions" do not."""
        return bool(self.label) or self.role is Role.LEAD_IN or (self.role is Role.HEADING and self.names_a_product)

    @property
    def opens_claims(self) -> bool:
        return bool(_CLAIMS_HEADING.match(self.text))

    @property
    def is_claim(self) -> bool:
        return bool(self.label and self.label.is_bare and _CLAIM.match(self.paragraph.text[:_REACH].lower()))

    @property
    def is_surely_work(self) -> bool:
        cues = self.cues
        return cues.quantities >= 2 and cues.operations >= 2 and cues.chemistry >= 2 + cues.other_fields + cues.hedges

    @cached_property
    def role(self) -> Role:
        if not self.text:
            return Role.HEADING if self.label else Role.FIGURE
        if self.is_claim:
            return Role.FOREIGN
        if self.is_surely_work:
            return Role.WORK
        if self._is_table:
            return Role.TABLE
        if self._is_data:
            return Role.DATA
        if self._is_foreign:
            return Role.FOREIGN
        if self._is_general:
            return Role.GENERAL
        if self._is_lead_in:
            return Role.LEAD_IN
        if self._is_work:
            return Role.WORK
        return self._role_without_work()

    @property
    def _is_table(self) -> bool:
        return self.paragraph.is_row or bool(_CAPTION.match(self.text))

    @property
    def _is_foreign(self) -> bool:
        cues = self.cues
        # Enzymes and cells make compounds too.
        if cues.other_fields <= cues.chemistry or self.has_result or "title compound" in self.text:
            return False
        is_heading = not cues.verbs and cues.words <= _MOST_HEADING_WORDS
        return not (is_heading and cues.other_fields == 1 and self.names_a_product)

    @property
    def _is_data(self) -> bool:
        cues = self.cues
        is_work = cues.operations > 2 or (cues.operations and cues.verbs and cues.quantities > 1)
        if is_work or (cues.transformations and self.is_analogy):
            return False
        if _DATA_OPENING.match(self.text):
            return self.has_result or not (cues.hedges or cues.other_fields)
        return bool(_APPEARANCE.match(self.text)) and cues.operations < 2 and self.has_result

    @property
    def _is_general(self) -> bool:
        cues = self.cues
        if cues.hedges >= 2 + min(cues.quantities, 3) + cues.chemistry // 3:
            is_heading = self.label and not cues.verbs and cues.words <= _MOST_HEADING_WORDS
            return not (is_heading or self._is_lead_in or (self.has_analysis and self.has_yield))
        return cues.quantities < 2 and bool(_GENERAL_REMARK.search(self.text, 0, _REACH))

    @property
    def _is_lead_in(self) -> bool:
        if self.cues.quantities or self.cues.hedges > 2 or len(self.text) > _REACH or not self.cues.transformations:
            return False
        return bool(_LEAD_IN.search(self.text)) and not self.has_result

    @cached_property
    def _is_work(self) -> bool:
        cues = self.cues
        actions = cues.operations + cues.transformations
        if cues.operations >= 3 and cues.operations * _WORDS_PER_OPERATION >= cues.words:
            return cues.quantities + cues.chemistry > 0
        if cues.quantities > 1:
            return actions > 0 or cues.chemistry > 0 and cues.verbs > 0 or self.is_analogy
        if cues.words > _MOST_SUMMARY_WORDS and cues.operations < 2 and not (self.is_analogy and self.has_analysis):
            return False
        if cues.quantities:
            return actions + bool(cues.chemistry) >= 2 or (actions + cues.verbs > 0 and self.is_analogy)
        if cues.hedges > 1 or not (cues.transformations or cues.verbs):
            return False
        return self._is_summary

    @property
    def _is_summary(self) -> bool:
        """Whether it tells of one reaction without a quantity, as "The amide was made as in Example 3" does."""
        cues = self.cues
        if self.has_result:
            return cues.transformations > 0 or (self.is_analogy and self.names_a_product)
        if MARKUSH.search(self.text) and not _CITES_EXAMPLE.search(self.text):
            return False
        if self.is_analogy:
            return cues.transformations > 0 or (bool(_CITES_EXAMPLE.search(self.text)) and " shown " not in self.text)
        is_specific = "title" in self.text or count_systematic_names(self.text) > 0 or " is " not in self.text
        return is_specific and not cues.hedges and bool(_MADE_FROM.search(self.text))

    def _role_without_work(self) -> Role:
        cues, text = self.cues, self.text
        if result := ANALYSIS.search(text) or (None if cues.verbs else YIELD.search(text)):
            before = text[: result.start()]
            is_named = not count_cues(before).verbs and (names_a_chemical(before) or _SUBJECT.match(before))
            if self.label or is_named:
                return Role.ENTRY
            return Role.DATA if not cues.verbs or cues.words <= _MOST_SUMMARY_WORDS else Role.PROSE
        if cues.verbs or cues.words > _MOST_HEADING_WORDS:
            return Role.PROSE
        field = None if self.label else _FIELD.match(text)
        is_field = (
            field and not _SUBJECT.search(text) and not names_a_chemical(field[0]) and not count_systematic_names(text)
        )
        return Role.DATA if is_field else Role.HEADING
