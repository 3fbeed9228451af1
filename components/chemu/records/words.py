"""What single words and short names tell about a substance, without its structure."""

import re
from functools import lru_cache


def any_of(words: str) -> str:
    """A pattern for any of these words or patterns; "_" stands for a space."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + ")"


METALS = any_of("""
    lithium sodium potassium c[ae]+sium magnesium calcium barium alumini?um titanium zirconium chromium manganese iron
    cobalt nickel copper zinc ruthenium rhodium palladium silver tin cerium osmium iridium platinum gold mercury lead
    indium bismuth selenium boron phosphorus sul(?:f|ph)ur ammonium hydrogen carbon raney
""")
_STEM = re.compile(
    r"yl|meth[aoi](?!d)|eth(?:[ao][nlx]|en|yn)|prop(?:an|ion|ox|en|yn|iol)|but(?:an|ox|en|yn|yr|ad)|pent[aeoy]"
    r"|hex[aeoy]"
    r"|hept[aeoy]|oct[aey]n|dec[ae]n[eo]|benz|phen(?!om)|tolu|phth|pyr(?!ex|oly)|piper|morphol|imid|azol|azin|azid|azep"
    r"|indol|indan|inden|quin[oau]|furan|furf|thi[oae]|sul(?:f|ph)|phosph|chlor|brom|(?<!per)iod|period(?:at|ic|in)"
    r"|fluor(?!esc)|nitr|(?<!ex)(?<!cont)amin|amid|anil|anis[oia]|cyan|hydr(?:ox|id|az|at|o[bcfiq])"
    r"|ox(?:id|im|al|az|ol|et|ir|an|o-)"
    r"|acet|form(?:ic|ate|am|al[di])|carb(?!oy)|sil(?:an|ox)|bor(?:on|an|at|ic|o[hl])|stann|aldehyd|ket[oa]"
    r"|gluc|pregn|andros|cholest|ammoni|glyc|succin"
    r"|malon|male[ia]|fumar|tart[ar]|citr|lact|cinnam|cresol|catechol|resorcin|styren|urea|guan|uracil|purin|adamant"
    r"|camph|pinacol|picol|lutid|collid|nicotin|coumar|anthr|triflat|pival|valer|stear|palmit|croton|cyclo"
    r"|mercapt|alcohol"
    r"|(?:[a-z]{2}(?:ane|ene|yne|ol|ine|one|ide|ose|ium|ite)|\d-(?:ol|one|ene|al|di\w+))s?$"
    rf"|^(?:di|tri|tetra)?{METALS}\b|^(?:acids?|esters?|ethers?|water|brine|ice|oxygen|ozone|argon|oxone"
    r"|charcoal|celite)$"
    r"|phos$|^(?:h[uü]e?nig|lawesson|dess-martin|burgess|jones|grubbs|lindlar|pearlman|adams|meldrum|grignard)"
)
_ENGLISH = re.compile(
    r"[a-z-]*(?:ed|ing|tions?|sis|ly|ous|ment|ator|izer|lytic|metric|meter|olic|ility|able|ness|philic|phobic|ene?al)$"
    r"|(?:re)?(?:"
    + any_of("""
        combine determine examine routine machine crystalline \\w+crystalline alkaline saline baseline online outline
        decline define fine line nine engine medicine genuine alone done none gone zone stone undergone provide divide
        side inside outside beside wide aside alongside guide decide slide reside those whose these close dose purpose
        propose suppose choose loose expose decompose dispose cool control protocol tool pool school wool symbol vol mol
        mmol medium equilibrium optimum white off-white quite despite opposite site composite definite requisite
        membrane plane scene gene intervene cylinder style their carbonless polymer phenomenon cyclone hydrolysate
        anhydrate prone clone unite write finite appropriate thin think third thick this thing within methods?
    """)
    + r")s?$"
)
_NOT_SUBSTANCES = frozenset(
    [
        "A",
        "I",
        "II",
        "III",
        "IV",
        "VI",
        "VII",
        "VIII",
        "IX",
        "XI",
        "XII",
        "NMR",
        "HNMR",
        "MS",
        "LC",
        "LCMS",
        "GC",
        "GCMS",
        "HPLC",
        "UPLC",
        "TLC",
        "IR",
        "UV",
        "ESI",
        "ES",
        "EI",
        "CI",
        "FAB",
        "HRMS",
        "LRMS",
        "APCI",
        "RT",
        "MW",
        "MP",
        "BP",
        "FIG",
        "FIGS",
        "CAS",
        "WO",
        "EP",
        "US",
        "USA",
        "DE",
        "JP",
        "GB",
        "PCT",
        "SFC",
        "MPLC",
        "FCC",
        "RP",
        "ISCO",
        "SCX",
        "MDAP",
        "CV",
        "OF",
        "AND",
        "THE",
        "IN",
        "TO",
        "FOR",
        "BY",
        "WITH",
        "FROM",
        "EXAMPLE",
        "EXAMPLES",
        "STEP",
        "TABLE",
        "PREPARATION",
        "SYNTHESIS",
        "METHOD",
        "PROCEDURE",
        "GENERAL",
        "PART",
        "COMPOUND",
        "YIELD",
        "RBF",
        "DSC",
        "XRPD",
        "ODS",
        "PTFE",
        "MH",
        "SM",
        "NB",
        "TIF",
        "PNG",
        "OH",
        "NH",
        "CH",
        "ID",
        "AD",
        "OD",
        "OJ",
        "IC",
        "PSI",
        "HV",
        "AUC",
        "KF",
        "TOF",
        "API",
        "ISP",
        "ISN",
    ]
)
_GROUP = (
    r"(?:Me|Et|Pr|Bu|Ph|Ac|Ts|Tf|Ms|Bn|Bz|Boc|Cbz|Cy|Li|Na|Cs|Mg|Ca|Ba|Al|Si|Ti|Cr|Mn|Fe|Co|Ni|Cu|Zn|Ru|Rh|Pd"
    r"|Ag|Sn|Ce|Os"
    r"|Ir|Pt|Hg|Pb|Se|As|Br|Cl|dba|dppf|[HBCNOFPSKI])"
)
# Subscripts that have come apart from their formula: "PdCl 2 (PPh 3 ) 2", "K2 CO3".
SPACED_FORMULA = re.compile(
    rf"(?<![\w)])(?:\((?={_GROUP}+ ?\d? ?\) ?\d))?{_GROUP}(?:{_GROUP}(?![a-z])|{_GROUP}(?=[A-Z])|\((?={_GROUP})"
    r"|(?<! )\)(?= ?\d|\()"
    rf"|(?<=[A-Za-z)]) ?\d\d?(?![\d°%a-z-]|[.,]\d| ?[°h]| min)|(?<=\d) (?={_GROUP}+(?![a-z-])"
    rf"|\({_GROUP}+ ?\d? ?\) ?\d|\) ?\d)"
    r"|(?<=\d )\))++"
)
_FORMULA = re.compile(rf"(?:[nsti]-?|sec-|tert-)?[(\[]?{_GROUP}(?:{_GROUP}|[\d()\[\]_.·/]|-?[ti]-?(?=Bu|Pr))+")
_ABBREVIATION = re.compile(
    r"(?:[a-z]-?)?[A-Z][A-Za-z]?\d?[A-Z][A-Za-z\d]{0,5}(?:[-.·][A-Za-z\d]{1,4})?|(?:Pd|Ni|Ru|Rh|Cu)\d?[(\[/]\S+"
)


@lru_cache(maxsize=1 << 15)
def is_chemical(word: str) -> bool:
    """Whether a word, without the punctuation around it, is a name or a part of one."""
    if word in _NOT_SUBSTANCES:
        return False
    lower = word.lower()
    if _ENGLISH.match(lower) and not re.fullmatch(
        r"(?:cupr|ferr|stann|nitr|phosphor|mercur|sul\w+r|hypo\w+)ous|glycolic", lower
    ):
        return False
    return bool(_STEM.search(lower)) or is_shorthand(word)


def has_chemical_stem(name: str) -> bool:
    return bool(_STEM.search(name.lower()))


def is_plain_english(word: str) -> bool:
    return word in _NOT_SUBSTANCES or bool(_ENGLISH.match(word.lower())) and not is_chemical(word)


def is_shorthand(word: str) -> bool:
    """A formula or an abbreviation."""
    return bool(_FORMULA.fullmatch(word) or _ABBREVIATION.fullmatch(word))


SOLVENTS = any_of(r"""
    water h2_?o (?:m?eth|(?:iso|[12n]-)?prop|(?:[12nt]-|tert-)?but)anol (?:me|et|i-?pr|t-?bu|n-?bu)oh ipa alcohol
    (?:m?ethyl|isopropyl)_alcohol (?:diethyl_|ethyl_|diisopropyl_|isopropyl_|petroleum_)?ether et2_?o mtbe thf
    tetrahydrofuran (?:1,4-|p-)?dioxane? dme (?:1,2-)?dimethoxyethane diglyme dcm ch2_?cl2 dichloromethane
    methylene_(?:di)?chloride chloroform chcl3 ccl4 carbon_tetrachloride dce (?:1,2-)?dichloroethane (?:chloro)?benzene
    toluene (?:[omp]-)?xylenes? (?:n-|cyclo|iso)?(?:hex|hept|pent)anes? ethyl_acetate etoac acoet ea pe acetone
    2-butanone acetonitrile mecn acn ch3_?cn ch3_?oh dmf (?:n,n-)?dimethyl_?(?:form|acet)amide dmac? nmp
    n-methyl(?:-2-)?pyrrolid(?:in)?one dmso dimethyl_?sul(?:f|ph)oxide
""")
_SOLVENT = re.compile(SOLVENTS + "|pyridine|acetic acid|acoh", re.IGNORECASE)
_AID = re.compile(
    r"brine|ice|(?:ice|dry)[ -](?:water|ice)|celite|silica.*|sio2|alumina|charcoal|(?:na ?2 ?|mg)so ?4"
    r"|(?:sodium|magnesium) (?:sul(?:f|ph)ate|chloride)|nacl",
    re.IGNORECASE,
)
_REAGENT = re.compile(
    rf"^(?:di|tri|tetra)?{METALS}\b(?!.*\d-)|pallad|phosphin|phos$|lithium$|hydride|carbodiimide|uronium|succinimide"
    r"|^(?:tri(?:m?ethyl|butyl)|(?:n,n-)?diisopropyl ?ethyl) ?amine|dimethylamino\)?pyridine|methyl ?morpholine"
    r"|^pyridine$|catalyst"
    r"|^(?:hydro\w+|sul\w+|nitric|\w*phosphoric|\w*acetic|\S*(?:toluene|methane) ?sul\w+) acid|^(?:thionyl"
    r"|oxalyl)|borane|reagent",
    re.IGNORECASE,
)
CLASS_NOUNS = any_of(r"""
    (?:di)?amines? amides? (?:di)?esters? acids? alcohols? aldehydes? ketones? nitriles? halides? chlorides? bromides?
    iodides? anhydride oximes? azide epoxide olefin alkenes? alkynes? (?:di|tri|thi)ols? imine carbamate
    sul(?:f|ph)on(?:amide|ate|e) mesylate tosylate triflate boronate isocyanate lactam lactone hydrazide hydrazone
    acetal base nucleophile electrophile substrates? reactants? ligand catalyst solvent carboxylate adduct
    dione diketone peptides?
""")
_CLASS = re.compile(
    r"(?:(?:(?:hetero)?aryl|alkyl|acyl|aroyl|acid|amino|nitro|bromo|chloro|iodo|hydroxy|keto|carboxylic|boronic"
    r"|sul(?:f|ph)onyl|free(?! base)|diacyl|primary|secondary"
    rf"|aromatic|grignard)[ -]?)*(?:{CLASS_NOUNS}|reagent)|(?:m?ethyl|benzyl|t(?:ert)?-butyl) ester"
    r"|.*(?:(?<!ste)(?<!glut)(?<!coum)aryl|alkyl|substituted|halo(?!n)|\bR\d?-|\bAr-).*",
    re.IGNORECASE,
)
_FAMILY = re.compile(
    r"aniline|phenol|benz(?:aldehyde|oic acid|ylamine|yl (?:alcohol|bromide|chloride)|oyl chloride|amide"
    r"|onitrile)|indole|urea"
    r"|acetophenone|phenylboronic acid|(?:pyr|imid|tri|ox|thi|ind|benzimid)azole|piper(?:id|az)ine|pyrimidine"
    r"|quinoline|hydrazine",
    re.IGNORECASE,
)


def is_solvent(name: str) -> bool:
    return bool(_SOLVENT.fullmatch(name))


def is_isomer(name: str) -> bool:
    """Such as "syn-isomer", which tells one product from another without naming either."""
    return bool(re.search(r"(?i)(?:iso|diastereo|enantio)mer$|-form$", name))


def is_workup_aid(name: str) -> bool:
    return bool(_AID.fullmatch(name))


def is_reagent(name: str) -> bool:
    """Whether it is of a sort that seldom gives the product its skeleton."""
    return bool(_REAGENT.search(name)) or is_shorthand(name.replace(" ", "_"))


def is_class(name: str) -> bool:
    """Such as "amine" or "aryl bromide"."""
    return bool(_CLASS.fullmatch(name))


def is_a(name: str, noun: str) -> bool:
    """Whether a class such as "ester" can mean the compound of this name."""
    endings = {
        "ester": "ate|ester",
        "alcohol": "ol|hydroxy",
        "amine": "amin|anilin|idine$|azine$|oline$",
        "ketone": "one",
        "aldehyde": "al$|aldehyde",
    }
    endings |= {
        "mesylate": "sulfonate",
        "tosylate": "sulfonate",
        "bromide": "brom",
        "chloride": "chlor",
        "iodide": "iod",
        "halide": "chlor|brom|iod",
    }
    noun = noun.lower().split()[-1].removesuffix("s")
    return bool(re.search(endings.get(noun, re.escape(noun)), name.lower()))


def is_family(name: str) -> bool:
    """Whether it names both one compound and its derivatives, as "aniline" does."""
    return bool(_FAMILY.fullmatch(name))


VAGUE_NOUNS = any_of(r"""
    products? compounds? materials? substances? intermediates? solids? oils? crystals? powders? foams? gums? liquids?
    syrup needles prisms plates platelets flakes leaflets residues? precipitates? glass wax resin crop free_base salts?
    (?:regio|stereo)?isomers? (?:cis|trans|syn|anti)-(?:form|isomer)s? (?:diastereo|enantio)mers? racemate crude
""")
# Words that may stand between a cue, or an amount, and a name.
FILLERS = any_of(r"""
    the an? its their this these said itself such crude pure purified desired expected required requisite target(?:ed)?
    objective sought intended wanted corresponding appropriate(?:ly)? suitable respective resulting resultant above
    known new novel final dry dried anhydrous anhyd\.? anh\.? abs\.? absolute glacial conc\.? concentrated dilute dil\.?
    sat\.? satd\.? saturated aq\.? aqueous (?:m?ethanol|alcohol)ic ethereal fresh(?:ly)? powdered finely fuming gaseous
    (?:ice[-_])?cold hot warm boiling racemic optically analytically essentially substantially almost nearly practically
    about approximately approx\.? ca\.
    (?:off-?|pale-?|light-?|dark-?)?(?:white|yellow|brown|orange|red|green|pink|grey|gray|black|purple|beige|tan|cream|amber)(?:ish)?
    off pale light dark bright colou?rless colou?red clear viscous viscose
    thick oily waxy sticky fluffy amorphous crystalline
    additional further excess more another total also then thus thereby finally successively first
""")
