"""A reaction's inputs, each once."""

import re

from chemu.chemistry.quantities import Quantity
from chemu.records import sorts, words
from chemu.records.drafts import Draft, Item, Section, head_of
from chemu.records.forms import is_salt_alone, note_form
from chemu.records.passage import Passage
from chemu.records.roles import ROLE_WORDS, TAGGED_ROLES, ensure_reactant, give_roles
from chemu.records.synonyms import common_key, is_trade_name
from chemu.records.vocabulary import CLASS_NOUNS

_ATMOSPHERE = re.compile(r"(?:di)?nitrogen|argon|helium|air|N ?2?|Ar|inert.*", re.IGNORECASE)
_NOT_PUT_IN = re.compile(
    r" (?:layers?|phases?|extracts?|fractions?|washings|bath|trap|separator|evolution|uptake|absorption|content|tube"
    r"|groups?|formed|liberated|evolved|condenser|aspirator|pump|jacket|(?:which|that) (?:had )?formed)\b|[ -]cool"
    r"|(?: ?[/-] ?§)+ (?:cooling |cold )?(?:bath|trap|condenser)"
    r"| (?:(?:was|were|is|are|had|has|been) )+(?:\w+ly )?(?:removed|evaporated|distilled|filtered|stripped"
    r"|consumed|evolved|absorbed|separated|disappeared)"
)
_TAKEN_OUT = re.compile(
    r"\b(?:remov\w+|evaporat\w+|evolution|distill(?:ing|ation)|filter\w+|consumption|disappearance|free|based|relative"
    r"|respect|purity|conversion|selectivity|ratio|bath)(?: (?:of|off|on|to))? (?:starting |§/)?$"
)
_HAS_VERB = re.compile(
    r"¶|\b(?:was|were|is|are|with|from|in|gave|gives?|produces|affords|yields|add|and|to|\w{2,}(?:ed|ing|tion|ment))\b"
)
_HANDLED = re.compile(r"\b(?:was|were|is|are|from|using|with|gave)\b")
_CARRIED = re.compile(
    r"(?i:\b(?:this|these|it|which|that|latter|above|the \w+ was (?:then )?(?:dissolved|taken|suspended|treated|heated)"
    r"|the (?:\w+ ){0,2}(?:crude|residue|solid|oil|product|intermediate|material|resulting|whole"
    rf"|{CLASS_NOUNS}))\b)"
)
# The clause has a subject, but it is not among the inputs.
_IS_DONE_TO_IT = re.compile(
    r"\b(?:was|is|were|are) (?!charg|load|fill|equip|fitt)[\w ]*(?:with|in|to|over|into)(?: \w+ of)? $"
)
_STARTS_AFRESH = re.compile(
    r"(?i:similar|analog|likewise|\bsame (?:way|manner|method|proc)|like manner|in place of|instead of|repeat)"
)


def _is_put_in(passage: Passage, item: Item, section: Section) -> bool:
    if f" {item.before}".endswith(" as ") and (
        item.kind == "vague" or is_salt_alone(item) or item.after.startswith(" ¤")
    ):
        return False  # it describes something else
    if item.after.startswith(" used:"):
        return False  # a field's name
    if item.is_measured or item.is_slot or item.citation and not item.aside:
        return not (item.kind == "vague" and item.aside)
    if passage.data and item.start > passage.data[0][0] and not _HANDLED.search(item.before + item.after):
        return False
    if (
        not item.is_specific
        and not item.aside
        and re.fullmatch(
            r"(?:to |whole of |all of )?(?:(?:stirred )?(?:solution|mixture|suspension) of )?", item.before
        )
    ):
        # "The residue was dissolved", as a step's first words, is what the step before it made.
        is_first = not any(each.use == "input" for each in passage.items_in(passage.start, item.start))
        is_other = item.name.lower() in (*ROLE_WORDS, "glass") or item.after.startswith(" was used")
        if is_first and not is_other:
            return True
    if item.kind == "vague" or _ATMOSPHERE.fullmatch(item.name) or is_salt_alone(item):
        return False
    if item.kind == "generic":
        return item.tag == "STARTING_MATERIAL" and not item.aside
    is_stray_number = (
        item.kind == "reference" and not item.labels and re.match(r" (?!and|w|in|is|to|gave)[a-z¤]", item.after)
    )
    if (
        is_stray_number
        or re.search(r" groups?$", item.name)
        or _NOT_PUT_IN.match(item.after)
        or _TAKEN_OUT.search(item.before)
        or item.name == "ice"
        and re.search(r"(?:cool|chill)\w+ (?:in|with|on) $", item.before)
        or re.search(r"Examples? \($", passage.text_before(item.start))
    ):
        return False
    if (
        item.aside
        and item.aside.owner
        and head_of(item.aside.owner).use == "input"
        and head_of(item.aside.owner).is_specific
    ):
        return sorts.is_solvent(item.name)
    if item.aside:
        return (
            item.tag in TAGGED_ROLES
            or section.is_entry
            and item.kind == "name"
            and not words.is_shorthand(item.name)
            or bool(re.search(r"\b(?:from|in|using|with) $", item.before))
            or sorts.is_workup_aid(item.name)
            or sorts.is_solvent(item.name)
        )
    if (
        item.tag is None
        and words.is_shorthand(item.name)
        and not re.search(r"\b(?:with|in|of|and|added|over|using|from|to|into|by) $|^$|§, $", item.before)
    ):
        return False
    return bool(_HAS_VERB.search(item.before + item.after)) or len(passage.outlines) < 3


def _is_strength(passage: Passage, item: Item, share: Quantity) -> bool:
    """An eluent's share is not, nor an ee, nor the strength of the medium in "X (15% in 20% HCl)"."""
    is_eluent = sorts.is_solvent(item.name) and (re.match(r" ?[:/] ?§| in §", item.after) or "gradient" in item.before)
    is_of_medium = (
        share.start > item.end
        and passage.text.endswith(" in ", 0, share.start)
        and passage.items_in(share.end, share.end + 2)
    )
    return not (is_eluent or is_of_medium or re.match(r" ?[de]\.? ?e\b", passage.text_after(share.end)))


def _remarks_start(passage: Passage, draft: Draft, items: list[Item]) -> int:
    """Once everything has been weighed in and the product weighed out, a new name is only spoken of."""
    charged = [item.start for item in items if item.is_measured and not sorts.is_solvent(item.name)]
    results = [each.start for product in draft.products for each in (*product.amounts, product.yield_percent) if each]
    is_complete = len(charged) > 0 and results and max(results) > charged[-1] and not draft.replaced
    if not is_complete:
        return draft.end
    end = passage.sentence_at(max(results))[1]
    clause_end = passage.text.find("); ", max(results), end)
    return end if clause_end < 0 else clause_end


def _merge(items: list[Item]) -> list[Item]:
    """What is used again in the work-up, with an amount of its own, stays apart."""
    kept: list[Item] = []
    by_key: dict[str, list[Item]] = {}
    for item in items:
        common = {common_key(item.name)} if item.kind == "name" else set()
        keys = (item.keys or {item.key}) | common
        twins = [
            twin
            for key in sorted(keys)
            for twin in by_key.get(key, ())
            if twin.kind != "name" or item.kind != "name" or key in (twin.key, item.key, *common)
        ]
        twin = next((each for each in twins if (each.role == "workup") == (item.role == "workup")), None)
        twin = twin or (twins[0] if twins and not item.is_measured and item.role == "workup" else None)
        if twin is None:
            kept.append(item)
            for key in keys:
                by_key.setdefault(key, []).append(item)
            continue
        twin.amounts += item.amounts
        item.merged_into = twin
        if item.role == "reactant" and item.is_measured:
            twin.role = "reactant"
    return kept


def _merge_back_references(passage: Passage, items: list[Item]) -> None:
    """ "This acid chloride (2 g)" weighs what was named before."""
    for i, item in enumerate(items):
        if (
            item.kind in ("generic", "vague")
            and not item.is_slot
            and re.search(r"(?:[Tt]his|[Tt]he|above) $", passage.text_before(item.start))
        ):
            # Once something has been obtained, "the above foam" is that.
            made = [each.start for each in passage.items_in(items[0].start, item.start) if each.use == "product"]
            named = [
                each
                for each in items[:i]
                if each.kind == "name"
                and each.role == "reactant"
                and not each.is_measured
                and each.start > max(made, default=-1)
            ]
            if twin := next(
                (each for each in reversed(named) if item.kind == "vague" or sorts.is_a(each.name, item.name)), None
            ):
                twin.amounts, item.merged_into = twin.amounts + item.amounts, twin


def find_inputs(passage: Passage, draft: Draft, earlier: Draft | None) -> None:
    """`earlier` is the reaction before this one in the same section."""
    items = [
        item
        for item in passage.items_in(draft.start, draft.end)
        if item.use == "input" and _is_put_in(passage, item, draft.section)
    ]
    remarks = _remarks_start(passage, draft, items)
    items = [item for item in items if item.start < remarks or not item.is_loose]
    workup = give_roles(passage, draft, items)
    items = [item for item in items if item.role != "workup" or item.is_measured or not is_trade_name(item.name)]
    for item in items:
        item.amounts = [each for each in item.amounts if each.unit != "%" or _is_strength(passage, item, each)]
        if item.role == "reactant":
            salt_remark = re.compile(r",? as (?:the|its|an?) [\w -]{1,30}").match(passage.text, item.reach, passage.end)
            note_form(passage, item, salt_remark.end() if salt_remark else item.reach)
    _merge_back_references(passage, items)
    items = [item for item in items if not item.merged_into]
    # "The residue (2 g) was dissolved" and "the ester was added" speak of what is already there.
    first = next((item for item in items if item.role == "reactant"), None)
    items = [
        item
        for item in items
        if item.is_specific
        or item.is_slot
        or item is first
        or item.start < workup
        and item.kind == "generic"
        and (item.is_measured or item.tag != "STARTING_MATERIAL")
        or item.start < workup
        and item.has("mmol")
        and passage.sentence_number(item.start) == passage.sentence_number(items[0].start)
    ]
    draft.inputs = _merge(items)
    if earlier and len(earlier.products) == 1 and not draft.is_parallel:
        _carry_over(passage, draft, earlier.products[0])
    ensure_reactant(draft)


def _carry_over(passage: Passage, draft: Draft, product: Item) -> None:
    if any(item.keys & product.keys for item in draft.inputs):
        for item in draft.inputs:
            if item.keys & product.keys:
                item.role, item.source = "reactant", product if item.kind != "name" else None
        return
    end = min(
        [
            draft.end,
            *(
                item.start
                for item in passage.items_in(draft.start, draft.end)
                if item.use == "product" and item.is_specific
            ),
        ]
    )
    if _STARTS_AFRESH.search(passage.text, draft.start, end):
        return
    unnamed = next((item for item in draft.inputs if item.kind in ("vague", "generic", "title")), None)
    if unnamed:
        unnamed.role, unnamed.source = "reactant", product
    elif (
        _CARRIED.search(passage.text, draft.start, end)
        or draft.inputs
        and _IS_DONE_TO_IT.search(draft.inputs[0].before)
        or not any(item.has("g") for item in draft.with_role("reactant"))
    ):
        draft.inputs.insert(0, Item(product.start, product.end, product.name, "reference", source=product))
