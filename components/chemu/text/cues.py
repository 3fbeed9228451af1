"""Words and patterns that tell what a paragraph of a patent is about."""

import re
import string
from typing import NamedTuple


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_OPERATIONS = _words("""
    added add adding addition dissolved dissolve dissolving suspended stirred stir stirring heated heat heating cooled
    cool cooling warmed refluxed refluxing boiled treated reacted reacting charged mixed combined poured quenched
    diluted extracted washed wash dried filtered filter filtration concentrated evaporated evaporation removed distilled
    distillation purified purification chromatographed chromatography recrystallized recrystallised crystallized
    crystallised recrystallization recrystallisation crystallization crystallisation triturated partitioned acidified
    basified neutralized neutralised hydrogenated degassed purged dropwise collected precipitated separated introduced
    placed agitated shaken irradiated bubbled eluted eluting lyophilized sealed extraction charge pour quench dilute
    extract evaporate distil distill purify
""")
_TRANSFORMATIONS = _words("""
    prepared synthesized synthesised obtained produced made converted coupled reduced oxidized oxidised hydrolyzed
    hydrolysed saponified alkylated acylated acetylated methylated esterified brominated chlorinated nitrated cyclized
    cyclised condensed deprotected protected reacted treated hydrogenated isolated repeated subjected polymerized give
    gave gives giving given afford afforded affords affording yielded yields yielding furnish furnished furnishes obtain
    provided
""")
_CHEMISTRY = _words("""
    mmol mmole mmoles mol mole moles equiv eq reflux refluxed refluxing vacuo title titled subtitle nmr lcms yield
    silica evaporated residue filtrate crude dropwise brine anhydrous thf dmf dcm etoac meoh dichloromethane
    tetrahydrofuran toluene ether hexane hexanes dioxane chloroform mgso recrystallized recrystallised flask mp
    distilled autoclave reactor theory theoretical
""")
_HEDGES = _words("""
    may can could might should would preferably preferred preferable typically generally usually optionally suitable
    suitably conveniently advantageously desirable embodiment embodiments aspect invention disclosure wherein comprising
    comprises comprise skilled art known conventional limited include includes exemplary illustrates illustrated
    depicted depicts scheme schemes formula formulae discloses disclosed such range inert said mechanism believed
""")
_OTHER_FIELDS = _words("""
    assay assays assayed cells cell incubated incubation incubating mice mouse rats rat animals animal patients patient
    subjects wells plates serum plasma antibody antibodies protein proteins dna rna cdna pcr plasmid gene primer
    transfected cultured culture cultures inoculated receptor receptors kinase inhibition inhibitory binding tumor
    tumour blood tissue administered administration dose doses dosed orally pbs bsa dmem fbs hepes edta tween
    luminescence fluorescence absorbance tablet tablets capsule capsules lactose starch stearate talc excipient
    excipients ointment cream suppository suppositories ampoules ampules ingredient ingredients formulation formulations
    granules granulated sterile gelatin plants sprayed seeds larvae infected electrode anode cathode wafer device toner
    photoresist activity hair shampoo skin enzyme enzymes oligonucleotide
""")
_VERBS = _words("was were is are be been has have had gave gives afforded affords yielded furnished furnishes provided")

_LETTERS_ONLY = bytes(ord(c.lower()) if c in string.ascii_letters else 32 for c in map(chr, range(256)))
_QUANTITY = re.compile(
    r"\d ?(?:[mkμu]?g|gms?|gr|(?:milli|kilo)?gram(?:me)?s?|[mμu]?l|cc|cm3|(?:milli)?lit(?:er|re)s?"
    r"|(?:m|μ|u|milli)?mol(?:e?s)?|parts?|eq|equiv|equivalents?)\b(?! ?(?:%|/ ?(?:kg|well|day|min|ha)))"
)
_PROPORTION = re.compile(
    r"\d ?(?:-|to) ?(?:about )?[\d.]+ ?(?:mol(?:e?s)?|parts|equivalents?)\b|\bper (?:1 |one )?mole?\b"
)
MARKUSH = re.compile(r"\bformulae? [(\[]?(?:[ivx]+|\d+)[a-z]?\b|\bwherein\b|as defined|\balkyl\b")
ANALYSIS = re.compile(
    r"nmr\b|\bm/[ze]\b|\b(?:lc|gc|hr|lr|es|esi|fab|ei|fd|uplc|hplc)?ms\b|\b[mb]\. ?p\b|\bmp\b|\bbp ?[:=\d]"
    r"|(?:melting|boiling) (?:point|at)|\bcalcd?\b|\bcalculated(?: for|:)|\bfound ?[:(,]|\banal\.|elemental analysis"
    r"|mass spec|[(\[]m ?[+-] ?(?:h|1|na)|\bmh ?\+|δ ?[:=(\d]|\[α\]"
    r"|\bir ?(?::|\((?:kbr|neat|film|nujol|atr|cm|ch|ν))|\brf\b|retention time|\brt ?[=:]"
)
YIELD = re.compile(
    r"\byield(?: of| was| is)?[ :=(]*(?:about )?\d|% ?\)|g, [\d.]+ ?%|%,? (?:yield|of (?:the )?theor)"
    r"|quantitative|\bquant\b"
)
ANALOGY = re.compile(
    r"analog(?:ous|y)|\bsimilar(?:ly| (?:manner|way|fashion|procedure|method|to))|\b(?:same|like) (?:manner|way|"
    r"procedure|method|reaction|operation|process|condition)|(?:procedures?|methods?|process|conditions|manner|route) "
    r"(?:as |of |in |for |from )?(?:described|outlined|used|set forth|given|example|step|part|preparation)|general "
    r"(?:procedure|method)|\b(?:as|to|in|of|per|for|by|using|following) (?:in )?(?:reference )?(?:example|ex\.|method"
    r"|procedure|preparation|step|intermediate) ?\(?(?:\d|[a-z]\b|[ivx]+\b)|\b(?:was|is) (?:repeated|run again)"
    r"|as (?:described )?above|in place of|instead of"
)
_SYSTEMATIC = re.compile(r"\d-[(\[]?[a-z]{4}|[a-z]yl[a-z-]{5}")
_NAME = re.compile(
    r"[a-z]yl|\d-[a-z(\[]|(?:chlor|brom|fluor|amin|nitr|hydr|benz|phen|pyri|meth[oa]|eth[oa])[a-z]"
    r"|\bacid\b|[a-z]{3}(?:ine|ide|ate|ol)\b"
)


class Cues(NamedTuple):
    """How many different words of each sort a paragraph has, and how many quantities."""

    words: int
    verbs: int
    operations: int
    transformations: int
    chemistry: int
    hedges: int
    other_fields: int
    quantities: int


def count_cues(text: str) -> Cues:
    """`text` is in normal form and lower case."""
    words = text.encode("ascii", "replace").translate(_LETTERS_ONLY).decode().split()
    distinct = set(words)
    sorts = (_VERBS, _OPERATIONS, _TRANSFORMATIONS, _CHEMISTRY, _HEDGES, _OTHER_FIELDS)
    verbs, operations, transformations, chemistry, hedges, other_fields = (len(distinct & sort) for sort in sorts)
    quantities = len(_QUANTITY.findall(text))
    if hedges and quantities and (proportions := len(_PROPORTION.findall(text))):
        # "0.5 to 2 moles per mole of amine" is advice; nobody weighed it.
        hedges, quantities = hedges + 1, max(0, quantities - proportions)
    return Cues(text.count(" ") + 1, verbs, operations, transformations, chemistry, hedges, other_fields, quantities)


def names_a_chemical(text: str) -> bool:
    return bool(_NAME.search(text))


def count_systematic_names(text: str) -> int:
    """Roughly: the words that have a locant or a substituent."""
    return sum(bool(_SYSTEMATIC.search(word)) for word in text.split())
