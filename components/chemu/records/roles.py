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
    r"|isocyanate)$|anhydride$|aldehyde$|(?:amine|aniline)(?: hydrochloride)?$|^chloromethyl|thiolate$)"
)
_NUCLEOPHILE = re.compile(r"(?i:thiolate|thiomethoxide|mercaptide)$|^(?:Na|K)S(?:Me|Et|Ph)$")
_PLAIN_REAGENT = re.compile(
    r"(?i:(?:di)?benzoyl peroxide|AIBN|\S*azobis\S*nitrile|triethyl ?amine|(?:n,n-)?diisopropyl ?ethyl ?amine"
    r"|4-\(?(?:n,n-)?dimethylamino\)?pyridine|1-hydroxy ?benzo?triazole(?: hydrate)?)"
)
_COMPLEX = re.compile(r"[A-Z(\[](?!.*[a-z]{4}).*\) ?\d")
_LITHIUM_BASE = re.compile(r"(?i:butyl ?lithium|BuLi)$")
_WASHED_WITH = re.compile(r"\b(?:(?:wash|extract|triturat)(?:ed|ing) with|recrystalli[sz]ed from) $")
_THEN_WASHED = re.compile(r",? (?:and )?(?:washed|extracted) with")


def _guess_role(item: Item) -> Role:
    if sorts.is_solvent(item.name) and not (item.has("mmol") and not item.has("mL")):
        return "solvent"
    return "reagent" if item.kind == "name" and sorts.is_reagent(item.name) else "reactant"


def _role(item: Item, in_workup: bool, is_late: bool) -> Role:
    if item.kind == "generic" and (item.is_slot or item.name.lower() in ROLE_WORDS):
        return ROLE_WORDS.get(item.name.lower(), "reactant")
    if item.is_precursor:
        return "solvent" if sorts.is_solvent(item.name) else "reagent"
    is_common = sorts.is_solvent(item.name) or sorts.is_reagent(item.name) or sorts.is_workup_aid(item.name)
    if in_workup and is_common and not item.has("mmol"):
        if _WASHED_WITH.search(item.before) or item.before.endswith("taken up in ") and _THEN_WASHED.match(item.after):
            return "workup"
    elif not in_workup and _NUCLEOPHILE.search(item.name):
        return "reactant"
    if item.tag == "STARTING_MATERIAL" and _PLAIN_REAGENT.fullmatch(item.name):
        return "reagent"
    if item.tag in TAGGED_ROLES:
        if item.tag == "SOLVENT" and not sorts.is_solvent(item.name) and item.has("mmol") and not item.has("mL"):
            return _guess_role(item)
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
    verb = WORKUP_VERB.search(passage.lower, (reactants or items)[-1 if reactants else 0].end, draft.end)
    return verb.start() if verb else draft.end


def give_roles(passage: Passage, draft: Draft, items: list[Item]) -> int:
    """Returns where the work-up begins."""
    if not items:
        return draft.end
    workup = _workup_start(passage, draft, items)
    weighed = [item for item in items if item.tag == "STARTING_MATERIAL" or item.has("mmol")] or items[:1]
    charged = passage.sentence_at(weighed[-1].start)[1]
    for item in items:
        item.role = _role(item, item.start > workup, item.start >= charged)
        if item.key == "diisopropylamine" and any(_LITHIUM_BASE.search(each.name) for each in items):
            item.role = "reagent"
    return workup


def ensure_reactant(draft: Draft) -> None:
    """Something reacts, even where everything looks like a reagent."""
    if not draft.with_role("reactant"):
        candidates = [
            item for item in draft.with_role("reagent") if item.is_measured and not sorts.is_reagent(item.name)
        ]
        # A complex is made from another and a ligand, all written as formulas.
        formulas = [item for item in draft.with_role("reagent") if item.has("mmol") and _COMPLEX.match(item.name)]
        is_whole = not (draft.models or draft.follows_previous or draft.replaced)
        for item in candidates[:1] or (formulas if is_whole and len(formulas) > 1 else []):
            item.role = "reactant"
