"""Whether a word looks like a chemical name, a formula or plain English."""

import re
from functools import lru_cache

from chemu.records.vocabulary import METALS, any_of

# The same few names come up again and again.
remembered = lru_cache(maxsize=1 << 14)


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
    r"|mercapt|alcohol|cillin|mycin"
    r"|(?:[a-z]{2}(?:ane|ene|yne|ol|ine|one|ide|ose|ium|ite)|\d-(?:ol|one|ene|al|di\w+))s?$"
    rf"|^(?:di|tri|tetra)?{METALS}\b|^(?:acids?|esters?|ethers?|water|brine|ice|oxygen|ozone|argon|oxone"
    r"|charcoal|celite)$"
    r"|phos$|^(?:h[uü]e?nig|lawesson|dess-martin|burgess|jones|grubbs|lindlar|pearlman|adams|meldrum|grignard)"
)
_ENGLISH = re.compile(
    r"[a-z-]*(?:ed|ing|tions?|sis|ly|ous|ment|ator|izer|lytic|metric|meter|olic|ility|able|ness|philic|phobic|ene?al"
    r"|ial|ical)$"
    r"|(?:re)?(?:"
    + any_of("""
        combine determine examine routine machine crystalline \\w+crystalline alkaline saline baseline online outline
        decline define fine line nine engine medicine genuine alone done none gone zone stone undergone provide divide
        side inside outside beside wide aside alongside guide decide slide reside those whose these close dose purpose
        propose suppose choose loose expose decompose dispose cool control protocol tool pool school wool symbol vol mol
        mmol medium equilibrium optimum white off-white quite despite opposite site composite definite requisite
        membrane plane scene gene intervene cylinder style their carbonless polymer phenomenon cyclone hydrolysate
        one acylate alkylate acetylate brominate chlorinate hydrogenate
        anhydrate prone clone unite write finite appropriate thin think third thick this thing within methods?
    """)
    + r")s?$"
)
_NOT_SUBSTANCES = re.compile(
    any_of("""
        A I II III IV VI VII VIII IX XI XII NMR HNMR MS LC LCMS GC GCMS HPLC UPLC TLC IR UV ESI ES EI CI FAB HRMS LRMS
        APCI RT MW MP BP FIG FIGS CAS WO EP US USA DE JP GB PCT SFC MPLC FCC RP ISCO SCX MDAP CV OF AND THE IN TO FOR
        BY WITH FROM EXAMPLE EXAMPLES STEP TABLE PREPARATION SYNTHESIS METHOD PROCEDURE GENERAL PART COMPOUND YIELD
        RBF DSC XRPD ODS PTFE MH SM NB TIF PNG OH NH CH ID AD OD OJ IC PSI HV AUC TOF API ISP ISN
    """)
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


@remembered
def is_chemical(word: str) -> bool:
    """Whether a word, without the punctuation around it, is a name or a part of one."""
    if _NOT_SUBSTANCES.fullmatch(word):
        return False
    lower = word.lower()
    if re.fullmatch(r"(?:cupr|ferr|stann|nitr|phosphor|mercur|sul\w+r|hypo\w+)(?:ous|ic)|glycolic", lower):
        return True
    return not _ENGLISH.match(lower) and (bool(_STEM.search(lower)) or is_shorthand(word))


def has_chemical_stem(name: str) -> bool:
    return bool(_STEM.search(name.lower()))


@remembered
def is_plain_english(word: str) -> bool:
    return bool(_NOT_SUBSTANCES.fullmatch(word) or _ENGLISH.match(word.lower()) and not is_chemical(word))


@remembered
def is_shorthand(word: str) -> bool:
    """A formula or an abbreviation."""
    return bool(_FORMULA.fullmatch(word) or _ABBREVIATION.fullmatch(word))
