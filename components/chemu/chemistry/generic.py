"""Names that stand for more than one compound."""

import re

from chemu.chemistry.dictionary import is_listed_ambiguous

_OPEN_OXIDATION_STATE = re.compile(
    r"(?:copper|iron|tin|mercury|titanium|chromium|vanadium|molybdenum|tungsten|platinum|gold|antimony|thallium"
    r"|phosphorus|sulfur|nitrogen|manganese(?= oxide)|lead(?= oxide)|ruthenium|osmium)"
    r" (?!mono|di|tri(?!fl)|tetra|penta|hexa|oxy|per)[a-z]+(?:ide|ate)|.+ (?:copper|iron|tin|mercury) salt",
    re.IGNORECASE,
)
_SUBSTITUTED_CLASS = re.compile(
    r"(?:di)?(?:amino|azido|bromo|chloro|cyano|fluoro|hydroxy|iodo|keto|nitro|oxo)[ -]?(.+)"
)
_SIMPLE_GROUP = r"(?!trifluoro)(?:di|tri)?(?:fluoro|chloro|bromo|iodo|hydroxy|m?ethoxy|cyano|nitro|azido|mercapto)"
_AMINO_GROUP = r"(?:di)?(?:m?ethyl)?amino"
_OPEN_CHAIN = r"(?:(?:prop|but|pent|hex|hept|oct)(?:yl|oxy|anoyl)|propionyl|butyryl|valeryl)"
_OPEN_RING = r"(?:benzyl|phenethyl|anilin|phenylhydrazin)"
# On silicon, phosphorus, tin or boron the groups stand side by side: "triphenylpropylphosphonium".
_UNPLACED_GROUP = re.compile(
    rf"(?:(?:^|(?<=[(\[{{]))(?:{_SIMPLE_GROUP}|{_AMINO_GROUP})(?:{_OPEN_CHAIN}|{_OPEN_RING})"
    rf"|(?:^|(?<=[(\[{{]))(?:di)?phenyl{_OPEN_CHAIN}|^N-(?:chloro|bromo|iodo|cyano){_OPEN_CHAIN}(?!amin))"
    r"(?!sil|phosph|stann|tin|bor)|(?<![\d)α]-)(?:\([RS+-]\)-){1,2}\(?phenylethyl",
    re.IGNORECASE,
)
# Mostly a Weinreb amide, N(OMe)Me, but to the letter NH-CH2OMe.
_METHOXY_METHYL = re.compile(r"methoxy ?methyl ?(?:carbamoyl|amide|amine|aminocarbonyl)", re.IGNORECASE)
_MOLECULAR_FORMULA = re.compile(r"C ?\d+ ?H ?\d*(?: ?[A-Z][a-z]? ?\d*)*")
_STANDS_FOR_ANOTHER = re.compile(
    r"\b(?:compound|product|intermediate|example|step|preparation|formula|material|isomer|derivative|analog(?:ue)?"
    r"|appropriate|corresponding|requisite|respective|suitable|substituted|mixture|and|or)s?\b"
    r"|(?<![a-z])(?:di|tri|hetero|cyclo)?(?:aryl|alkyl|acyl|halo)|\bhalide",
    re.IGNORECASE,
)
_WORD = re.compile(r"[a-z]{4}|[A-Z]{3}")
_ROMAN_LABEL = re.compile(r"[IVXLC]+[-\d]*[a-z]?")


def is_ambiguous(name: str) -> bool:
    """True of "xylene", "iron chloride", "amino ketone" and C2H6O, to all of which some source gives a structure."""
    substituted = _SUBSTITUTED_CLASS.fullmatch(name.lower())
    return bool(
        is_listed_ambiguous(name)
        or (substituted and is_listed_ambiguous(substituted[1]))
        or _OPEN_OXIDATION_STATE.fullmatch(name)
        or _MOLECULAR_FORMULA.fullmatch(name)
        or _METHOXY_METHYL.search(name)
    )


def lacks_a_locant(name: str) -> bool:
    """True of "chloropropylamine" and "chlorobenzylamine", for which OPSIN picks an isomer and gives no warning."""
    # EDC is often written without its 3, and has no isomer in use.
    return bool(_UNPLACED_GROUP.search(name)) and "carbodi" not in name.lower()


def is_no_name(text: str) -> bool:
    """True of "Compound 3", "7a" and "aryl bromide". PubChem holds many such strings as depositors' synonyms."""
    return bool(_STANDS_FOR_ANOTHER.search(text) or not _WORD.search(text) or _ROMAN_LABEL.fullmatch(text))
