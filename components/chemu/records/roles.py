"""Whether an input is a reactant, a reagent, a solvent or part of the work-up. The tagger's label counts first."""

import re

from chemu.records import sorts
from chemu.records.drafts import Draft, Item
from chemu.records.passage import Passage
from chemu.records.types import Role

WORKUP_VERB = re.compile(
    r"\b(?:quench|pour|extract|wash|dilut(?:ed|ion|ing)|filt[er]|evaporat|purif|partition|chromatograph"
    r"|recrystalli|crystalli[sz]|tritura"
    r"|acidif|basif|neutrali[sz]|work(?:ed|ing)?[- ]?up|elut|dried (?:over|with|\()|concentrated(?= (?:in|under"
    r"|to|and|by|on)|[.,]))\w*"
)
TAGGED_ROLES: dict[str | None, Role] = {
    "STARTING_MATERIAL": "reactant",
    "REAGENT_CATALYST": "reagent",
    "SOLVENT": "solvent",
}
ROLE_WORDS: dict[str, Role] = {"solvent": "solvent", "base": "reagent", "catalyst": "reagent", "ligand": "reagent"}
_GIVES_CARBON = re.compile(
    r"(?i:^(?:\d-)?(?:iodo|bromo)\w+ane$|(?:[^r]|ar|ter)yl (?:chloride|bromide|iodide|chloroformate"
    r"|isocyanate)$|anhydride$|aldehyde$|(?:amine|aniline)(?: hydrochloride)?$|^chloromethyl|thiolate$"
    r"|boronic|boronate|borolan|stannan|ylmagnesium|ylzinc|diol$|glycol$|acetal$|orthoformate|ene oxide$|oxirane$"
    r"|malonate$|phosphonoacetate$)"
)
# Whatever the tagger says, these are there to hand on a group.
_GIVES_A_GROUP = re.compile(
    r"(?i:thiolate|thiomethoxide|mercaptide|^(?:m?ethyl|\w*propyl) iodide|^iodom?ethane)$|^(?:Na|K)S(?:Me|Et|Ph)$"
    r"|^(?:Me|Et|Bn|CH ?3|MOM|MEM|SEM|TBS|TBDMS|TBDPS|TIPS|Ms|Ts|Cbz|Fmoc)[ -]?(?:I|Br|Cl|[Cc]hloride)$"
    r"|^\(?(?:Boc|BOC)\)? ?2 ?O$|^Me ?2? ?NH ?2?$|^(?:Et|Bn)SH$|^di(?:m?ethyl|phenyl) ?disul(?:f|ph)ide$"
)
_PLAIN_REAGENT = re.compile(
    r"(?i:(?:di)?benzoyl peroxide|AIBN|\S*azobis\S*nitrile|triethyl ?amine|(?:n,n-)?diisopropyl ?ethyl ?amine"
    r"|4-\(?(?:n,n-)?dimethylamino\)?pyridine|1-hydroxy ?benzo?triazole(?: hydrate)?"
    r"|n-methyl ?morpholine|(?:n-)?ethyl-?(?:di|n-)isopropyl\S* ?amine|\S*crown-\d|oxalyl chloride"
    r"|tri-?(?:ethyl|isopropyl)silane|n-\w+succinimide(?<!xysuccinimide)|boron tri\w+ide"
    r"|(?:di)?methyl ?sul(?:f|ph)oxide|DMSO"
    r"|DIP?EA|TEA|Et ?3 ?N|NEt ?3|DMAP|NMM|H[AB]TU|HO[AB]t|EDCI?|DCC|DBU|CDI|(?:tetra|benzyltri)\S+ ?ammonium \w+ide)"
)
_ALSO_REACTS = re.compile("pyridine|acetic acid|acoh|water|h ?2 ?o|dmf|dmso|.*formamide|.*oxide")
_COMPLEX = re.compile(r"[A-Z(\[](?!.*[a-z]{4}).*\) ?\d")
_METAL_FIRST = re.compile(r"(?:Ru|Os|Rh|Ir|Pd|Pt|Ni|Fe|Co)[A-Z(\[]")
_LITHIUM_BASE = re.compile(r"(?i:butyl ?lithium|BuLi)$")
_HANDLING = re.compile(
    r"\b(?:(?P<purifies>(?<!pre-)wash(?:ed|ing) |extract(?:ed|ing|ion) |tritura|recrystalli|chromatograph|elut"
    r"|partition)"
    r"|add|dilut|dissol|suspen|treat|taken|react(?:ed|ing)|stir|heat|reflux|charg|plac|mix|cover|solution of"
    r"|hydrogenat|then in)"
)
_FARTHEST_VERB = 300
_MOST_CATALYST = 0.25
_MOST_TRACE = 0.02
_THEN_ADDED = re.compile(r"(?:(?:,| and| in) §)* (?:was|is|were|are) (?:added|introduced)")
_THEN_WASHED = re.compile(r",? (?:and )?(?:washed|extracted) with")


def _guess_role(item: Item) -> Role:
    if item.kind == "name" and sorts.is_solvent(item.name) and not (item.has("mmol") and not item.has("mL")):
        return "solvent"
    return "reagent" if item.kind == "name" and sorts.is_reagent(item.name) else "reactant"


def _serves_to_purify(passage: Passage, item: Item) -> bool:
    """Whether the last verb before it washes, extracts or elutes, at whatever stage of the procedure."""
    start = max(passage.sentence_at(item.start)[0], item.start - _FARTHEST_VERB)
    verbs = list(_HANDLING.finditer(passage.lower, start, item.start))
    if verbs and verbs[-1]["purifies"]:
        return not _THEN_ADDED.match(item.after) and not item.before.endswith(("washed ", "§ in "))
    return bool(_THEN_WASHED.match(item.after))


def _role(passage: Passage, item: Item, in_workup: bool, is_late: bool) -> Role:
    if item.kind == "generic" and (item.is_slot or item.name.lower() in ROLE_WORDS):
        return ROLE_WORDS.get(item.name.lower(), "reactant")
    if item.is_precursor:
        return "solvent" if sorts.is_solvent(item.name) else "reagent"
    is_common = sorts.is_common(item.name)
    if is_common and not item.has("mmol") and _serves_to_purify(passage, item):
        return "workup"
    if not in_workup and _GIVES_A_GROUP.search(item.name):
        return "reactant"
    if item.tag == "STARTING_MATERIAL" and sorts.is_workup_aid(item.name):
        return "workup" if in_workup or is_late else "reagent"
    if item.tag == "STARTING_MATERIAL" and _PLAIN_REAGENT.fullmatch(item.name):
        return "reagent"
    if item.tag in TAGGED_ROLES:
        is_medium = (
            item.has("mL")
            and item.before.endswith((" in ", " in § and "))
            or item.tag == "REAGENT_CATALYST"
            and (item.has("mL") or not item.is_measured)
        )
        if is_medium and sorts.is_solvent(item.name) and not _ALSO_REACTS.fullmatch(item.name.lower()):
            return "solvent"
        if item.tag == "SOLVENT" and not sorts.is_solvent(item.name) and item.has("mmol") and not item.has("mL"):
            return _guess_role(item)
        if item.tag == "SOLVENT" and item.has("equiv") and not item.has("mL"):
            return "reactant"
        if item.tag == "REAGENT_CATALYST" and not is_common and _GIVES_CARBON.search(item.name):
            return "reactant"
        return TAGGED_ROLES[item.tag]
    if in_workup:
        return _guess_role(item) if item.has("mmol") and not is_common else "workup"
    if item.tag == "OTHER_COMPOUND" and is_common and is_late and not item.has("mmol") and not item.has("equiv"):
        return "workup"
    return "workup" if sorts.is_workup_aid(item.name) else _guess_role(item)


def _workup_start(passage: Passage, draft: Draft, items: list[Item]) -> int:
    """The first word of work-up after the last reactant."""
    reactants = [item for item in items if item.tag == "STARTING_MATERIAL" and item.is_measured]
    first = next((item.end for item in items if not sorts.is_solvent(item.name) or item.is_measured), draft.start)
    verb = WORKUP_VERB.search(passage.lower, reactants[-1].end if reactants else first, draft.end)
    return verb.start() if verb else draft.end


def _moles(item: Item) -> float:
    return next(amount.value for amount in item.amounts if amount.unit == "mmol")


def is_catalytic(item: Item, inputs: list[Item]) -> bool:
    reactants = [_moles(each) for each in inputs if each.role == "reactant" and each.has("mmol")]
    return item.has("mmol") and bool(reactants) and _moles(item) <= _MOST_CATALYST * min(reactants)


def _traces(reactants: list[Item]) -> list[Item]:
    """A drop of acid beside something weighed, or a ligand beside two reactants."""
    drops = [item for item in reactants if [amount.unit for amount in item.amounts] == ["drops"]]
    found = drops if any(item.has("g") for item in reactants) else []
    counted = sorted((item for item in reactants if item.has("mmol")), key=_moles)
    return found + counted[:1] if len(counted) > 2 and _moles(counted[0]) <= _MOST_TRACE * _moles(counted[1]) else found


def give_roles(passage: Passage, draft: Draft, items: list[Item]) -> int:
    """Returns where the work-up begins."""
    if not items:
        return draft.end
    workup = _workup_start(passage, draft, items)
    weighed = [item for item in items if item.tag == "STARTING_MATERIAL" or item.has("mmol")] or items[:1]
    charged = passage.sentence_at(weighed[-1].start)[1]
    for item in items:
        item.role = _role(passage, item, item.start > workup, item.start >= charged)
        if item.key == "diisopropylamine" and any(_LITHIUM_BASE.search(each.name) for each in items):
            item.role = "reagent"
    reactants = [item for item in items if item.role == "reactant"]
    acids = [item for item in reactants if item.key in ("aceticacid", "acoh") and len(reactants) > 2]
    for item in (*acids, *_traces(reactants)):
        item.role = "reagent"
    for item in items:
        if item.role == "reagent" and item.kind == "reference" and item.has("mmol") and not is_catalytic(item, items):
            item.role = "reactant"
    return workup


def ensure_reactant(draft: Draft) -> None:
    """Something reacts, even where everything looks like a reagent."""
    metals = {each.origin.name[:2] for each in draft.products if _METAL_FIRST.match(each.origin.name)}
    for item in draft.with_role("reagent") if metals else ():
        if item.name[:2] in metals and item.is_measured:
            item.role = "reactant"  # One complex is made from another.
    if not draft.with_role("reactant"):
        candidates = [
            item for item in draft.with_role("reagent") if item.is_measured and not sorts.is_reagent(item.name)
        ]
        # A complex is made from another and a ligand, all written as formulas.
        formulas = [item for item in draft.with_role("reagent") if item.has("mmol") and _COMPLEX.match(item.name)]
        is_whole = not (draft.models or draft.follows_previous or draft.replaced)
        for item in candidates[:1] or (formulas if is_whole and len(formulas) > 1 else []):
            item.role = "reactant"
