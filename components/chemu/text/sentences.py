"""Sentence boundaries in patent text, where most stops end no sentence."""

import re

from chemu.text.normal_form import SPELLED_SYMBOL, normal_form

_GAP = re.compile(r"(?<=[.!?])\s+(?=\S)|(?<=[。！？])\s*(?=\S)|(?<=\S)[^\S\n\r]*+[\n\r]\s*+(?=\S)")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r")
_NEVER_LAST = re.compile(
    r"(?:(?<![^\W\d_])(?:(?i:aq|sat|satd|sat'd|conc|concd|dil|anh|anhyd|abs|approx|ca|cat|cf|vs|viz|et al|resp|soln"
    r"|e\.g|i\.e|[mb]\. ?p|[mb]\.?pt|[mb]p|no|nos|fig|figs|ex|prep|cpd|calc|calcd|anal|lit|ref|pat|ser|appl|pp|p|vol"
    r"|wt|gr|sp|mol\. wt|temp|sec|tert|st|dr|inc|ltd|corp)|Co|U\.S|[A-Z]\. ?[A-Z]|J"
    r"|Chem|Org|Med|Am|Soc|Lett|Synth|Biol|Bioorg|Pharm|Bull|Angew|Int|Ed|Eur|Helv|Chim|Ber|Commun|Res|Rev)\."
    rf"|\[[\d., ]+\.|{SPELLED_SYMBOL})$"
)
_UNIT = re.compile(r"[\d°] ?(?i:[mkμ]?g|gms?|[mμ]?l|cc|m?mol|eq|equiv|mm)\.$")
_CAPITALISED_WORD = re.compile(r"[A-Z][a-z]+\b|A ")
# "4-Bromophenol" and "(S)-Proline" are capitalised too.
_CAPITALISED_NAME = re.compile(r"(?:[\d,'()\[\]{}±RSEZNOHαβ-]|tert-|cis-|trans-|rac-|[nopmt]-)+[A-Z][a-z]{2}")
_SHORTEST_WRAPPED_LINE = 40
_LOOK_AROUND = 40


def _stop_ends_sentence(before: str, after: str) -> bool:
    if _NEVER_LAST.search(before) or before.endswith((" eq.", " equiv.")):
        return False
    if _CAPITALISED_WORD.match(after) or _CAPITALISED_NAME.match(after):
        return True
    if _UNIT.search(before):
        return False
    if before.endswith(("C.", "F.", " h.", " min.", " hr.", " hrs.", "r.t.", "R.T.")):
        return after[:1].isupper()
    return not after[:1].islower()


def _line_ends_sentence(line: str, before: str, after: str) -> bool:
    """A heading ends at its line's end; a wrapped line does not."""
    if before.endswith(("-", ",", "(")):
        return False
    if len(line) < _SHORTEST_WRAPPED_LINE:
        return not after[:1].islower()
    ends_in_small_word = re.search(r"\b(?:[a-z]{1,4}|through|using|under)$", before)
    return not ends_in_small_word and bool(_CAPITALISED_WORD.match(after) or _CAPITALISED_NAME.match(after))


def sentence_starts(text: str) -> list[int]:
    """Character offsets, beginning with 0."""
    starts = [0]
    for gap in _GAP.finditer(text):
        raw_before = text[max(0, gap.start() - _LOOK_AROUND) : gap.start()]
        before, after = normal_form(raw_before), normal_form(text[gap.end() : gap.end() + _LOOK_AROUND])
        if raw_before.endswith(("。", "！", "？")) or _BLANK_LINE.search(gap[0]):
            ends = True
        elif raw_before.endswith((".", "!", "?")):
            ends = _stop_ends_sentence(normal_form(raw_before[:-1]) + raw_before[-1], after)
        else:
            ends = not raw_before.endswith("\u00ad") and _line_ends_sentence(raw_before.splitlines()[-1], before, after)
        if ends:
            starts.append(gap.end())
    return starts
