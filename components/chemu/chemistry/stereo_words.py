"""What a name says about stereochemistry beyond absolute descriptors."""

import re
from typing import Literal, NamedTuple

from chemu.chemistry.tables import rewritten, rules

Mixture = Literal["racemic", "relative"]

_BLOCK = r"\((?:\d{0,2}[a-z]?'?[RS],?){1,12}\)"
_RACEMIC = re.compile(
    r"\((?:±|\+ ?[/,]? ?-|-/\+)\)[- ]?|(?<![^ (\[-])(?:±|\+/-)-?"
    r"|(?:,? as an?|,)? ?\(?(?<![a-z])(?:racemic (?:mixture|form)|racemate|mixture of enantiomers)\)?(?: of(?= ))?"
    r"|\((?:rac\.?|racemic)\)-?|(?<![a-z])(?:racemic|rac\.?)(?:[- ]|$|(?=[(,)]))"
    r"|^\(?(?-i:D[,/]?L|d[,/]?l)\)?[- ](?!.*(?-i:\b[DL]-))",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"\(rel\)-?|(?<![a-z])rel(?:[- ]|$|(?=\())"
    r"| \([^()]*(?:relative|arbitrar|(?:stereochemistry|configuration) (?:is |was )?(?:un|not)"
    r"|unknown (?:abs|stereo|conf))[^()]*\)",
    re.IGNORECASE,
)
# Without one of these, none of the patterns here can match.
_ANY_WORD_OR_MARK = re.compile(
    r"[±+RSZ]|D[,/]?L|d[,/]?l|\(1[rs]|[Rr](?:ac|el)|[Cc]is|[Tt](?:rans|hreo)|[Mm](?:eso|ixture)|rythro| \(|[A-Z]{3}"
)
_TWO_BLOCKS = re.compile(rf"({_BLOCK})-? ?(/|and|or|&) ?({_BLOCK})")
_MIRROR = str.maketrans("RS", "SR")
_AMINO_ACID = re.compile(
    r"(?:alan|argin|asparag|cyste|glutam|histid|leuc|lys|methion|ornith|prol|ser|threon|tyros|val)in|aspart|glutam[iay]"
    r"|tryptoph|(?:alan|leuc|lys|prol|ser|tyros|val)yl",
    re.IGNORECASE,
)
_NOTATION = rules(
    (r"(?<![A-Za-z])(?:D[,/]L|d[,/]?l)(?=-)", "DL"),
    (r"(?<![A-Za-z])(\d[a-z]?)(?:R[,/]S|S[,/]R)(?=[,)])", r"\1RS"),
    (r"\*([RS])(?=[,)])", r"\1*"),
    # Before an amino acid, Z is the protecting group.
    (rf"(?<![\w(,])Z-(?=(?:[DL]+-)?(?i:glyc|sarcos|phenylalan|isoleuc|{_AMINO_ACID.pattern}))", "Cbz-"),
    # Both forms are present, or OPSIN has no word for the one that is.
    (r"\((?:R[,/]S|S/R|E/Z|Z/E|EZ|cis[,/] ?trans|trans/cis)\)-?", ""),
    (r"(?<![A-Za-z\d,])(?:R[,/]?S|E/Z|cis[,/] ?trans|trans/cis|cis-?(?: ?and | ?or )trans)-", ""),
    (r"^\(?(?:[Mm]eso|[Tt]hreo|[Ee]rythro)\)?-", ""),
    (r"^([RS])-(?=\([+-]\)|\d)", r"(\1)-"),
    # Of a ring with a mirror plane: (1r,4r) is trans and (1s,4s) is cis.
    (r"\(1r,[34]r\)(?=-)", "trans"),
    (r"\(1s,[34]s\)(?=-)", "cis"),
    (r"^(.*) \(?(cis|trans)(?:[- ]isomer\)?|\))$", r"\2-\1"),
)
_CIS_TRANS = re.compile(r"\((?:cis|trans)\)-?|(?<![a-z])(?:cis|trans)(?:[- ]|(?=\())", re.IGNORECASE)
_EXO_ENDO = re.compile(r"(?<![a-z])(exo|endo)(?![a-z])", re.IGNORECASE)
_ROTATION = re.compile(r"\([+-]\)")
_DESCRIPTOR = re.compile(rf"{_BLOCK}|(?<![A-Za-z])[DL]-")
_AXIS_OR_PLANE = re.compile(
    r"bi-?[(\[\d]|bi(?:nap|nol|phen|pyr|benz|quin)|spiro|ocen|phan|helic|dien|yliden", re.IGNORECASE
)
_LEADING_WORD = r"\([RS+-]\)|[DLdl]|[Cc]is|[Tt]rans"
_LEADING_DESCRIPTORS = re.compile(rf"({_LEADING_WORD})-(?:(?:{_LEADING_WORD})-)?")
_ANY_STEREO_WORD = re.compile(r"(?<![A-Za-z])(?:[DLdl]|DL)[-()]|[(,]\d*[a-z]?'?[RS]{1,2}\*?[,)]|^[RS]-|osyl|oside")


class StereoWords(NamedTuple):
    name: str
    """Without the words that apply to the whole structure, and with the rest as OPSIN writes them."""
    mixture: Mixture | None
    scope_is_clear: bool
    """False where a "rac" inside the name may cover only some of its descriptors."""


def read_stereo_words(name: str) -> StereoWords:
    if not _ANY_WORD_OR_MARK.search(name):
        return StereoWords(name, None, True)
    mixture: Mixture | None = None
    scope_is_clear = True
    if pair := _TWO_BLOCKS.search(name):
        mirrored = pair[1].translate(_MIRROR) == pair[3]
        rest = name[pair.end() :]
        name = name[: pair.start()] + (pair[1] + rest if mirrored else rest.removeprefix("-"))
        if mirrored:
            mixture, scope_is_clear = "relative" if pair[2] == "or" else "racemic", len(_DESCRIPTOR.findall(name)) < 2
    markers: tuple[tuple[re.Pattern[str], Mixture], ...] = ((_RELATIVE, "relative"), (_RACEMIC, "racemic"))
    for pattern, kind in markers:
        if (marker := pattern.search(name)) and (rest := pattern.sub("", name).strip(" ,-")):
            is_inside = marker.start() > 0 and marker.end() < len(name)
            scope_is_clear &= not (is_inside and len(_DESCRIPTOR.findall(rest)) > 1)
            name, mixture = rest, kind
    return StereoWords(rewritten(name, _NOTATION), mixture, scope_is_clear)


def promises_a_centre(name: str) -> bool:
    """Whether it has R, S, D or L, and no axis or plane that these could describe."""
    return bool(_DESCRIPTOR.search(name)) and not may_have_an_axis(name)


def may_have_an_axis(name: str) -> bool:
    return bool(_AXIS_OR_PLANE.search(name))


def leading_descriptor(name: str) -> tuple[str, str]:
    """The first of the stereo words that a name begins with, without brackets, and the name without them all."""
    words = _LEADING_DESCRIPTORS.match(name)
    return (words[1].strip("()"), name[words.end() :]) if words else ("", name)


def has_bare_z(name: str) -> bool:
    return bool(re.search(r"(?<![\w(,])Z-", name))


def without_cis_trans(name: str) -> str:
    return _CIS_TRANS.sub("", name)


def exo_or_endo(name: str) -> str | None:
    words = _EXO_ENDO.findall(name)
    return words[0].lower() if len(words) == 1 else None


def relative_kind(name: str) -> Mixture:
    """A sign of rotation means one enantiomer, without saying which."""
    return "relative" if _ROTATION.search(name) else "racemic"


def is_bare_amino_acid(name: str) -> bool:
    """OPSIN reads "phenylalanine" as the L form, which the text does not say."""
    return bool(_AMINO_ACID.search(name)) and not _ANY_STEREO_WORD.search(name)
