"""What a reaction takes over from the procedure that it follows: never its product, its yield, or what was replaced."""

import re
from dataclasses import replace
from math import isclose

from chemu.records import sorts
from chemu.records.drafts import Draft, Item, Link, Section, head_of
from chemu.records.references import Index
from chemu.records.replacements import counterpart, drop_replaced, notice_replaced

_FARTHEST_CITATION = 50
_SAME_MOLES = 0.05
_AS_MUCH = re.compile(r"\b(?:equimol\w+|equivalent|equal|same|like) (?:\w+ ){1,2}of $")


def _model_of(section: Section | None) -> Draft | None:
    """The one reaction that a section stands for."""
    drafts = [draft for draft in section.all_drafts if draft.inputs and not draft.section.is_table] if section else []
    own = [draft for draft in drafts if draft.section is section]
    return own[0] if len(own) == 1 else drafts[0] if len(drafts) == 1 else None


def _keeps_scale(draft: Draft, model: Draft) -> bool:
    """A rerun with another reactant is often on another scale, so its moles have to be one of the model's."""
    stated = [amount.value for item in model.inputs for amount in item.amounts if amount.unit == "mmol"]
    own = [item for item in draft.with_role("reactant") if not item.inherited]
    moles = [amount.value for item in own for amount in item.amounts if amount.unit == "mmol"]
    if moles and stated:
        return all(any(isclose(each, other, rel_tol=_SAME_MOLES) for other in stated) for each in moles)
    return not own or any(_AS_MUCH.search(item.before) for item in own)


def _inherit(draft: Draft, model: Draft) -> None:
    notice_replaced(draft, model)
    offered, placed = drop_replaced(draft, list(model.inputs))
    is_replacement = len(offered) < len(model.inputs) and (bool(placed) or draft.section.is_lead_in)
    for item in draft.inputs:
        twins = [
            each
            for each in offered
            if item.keys & each.keys and not any(key.startswith("column ") for key in item.keys & each.keys)
        ]
        if twins:
            item.role = twins[0].role if item.role != "workup" else item.role
            placed.add(item)
            offered = [each for each in offered if each not in twins]
    slots = [each for each in offered if not each.origin.is_specific]
    offered = [each for each in offered if each not in slots]
    new = [item for item in draft.inputs if item not in placed and item.role != "workup" and item.origin.is_specific]
    open_slots = [each for each in slots if each.role == "reactant"]
    for item in new if open_slots else ():
        if re.search(r"\bfrom (?:§ and )?$", item.before):
            item.role = "reactant"
    if open_slots and not any(item.role == "reactant" for item in new):
        for item in [each for each in new if not sorts.is_solvent(each.name) and not sorts.is_reagent(each.name)]:
            item.role = "reactant"
    reactants = [item for item in new if item.role == "reactant"]
    if len(reactants) == len(open_slots) == 1 and not reactants[0].is_measured:
        reactants[0].amounts = [amount for amount in open_slots[0].amounts if amount.unit in ("mmol", "equiv")]
    unplaced: set[str] = {
        item.role for item in new if item.role != "reactant" and not any(slot.role == item.role for slot in slots)
    }
    is_bare_method = not any(product.origin.is_specific for product in model.products) and (
        model.is_template or draft.section.is_table
    )
    for item in reactants if len(reactants) > len(open_slots) and not (is_bare_method and not open_slots) else ():
        if twin := counterpart(item, [each for each in offered if each.role == "reactant"]):
            offered.remove(twin)
        else:
            unplaced.add("reactant")
    if not draft.with_role("reactant") and not is_replacement and not _makes_the_same(draft, model):
        unplaced.add("reactant")
    if len(reactants) < len(open_slots) and not any(sorts.is_solvent(item.name) for item in new):
        draft.inputs += [replace(slot, inherited=True) for slot in open_slots[len(reactants) :]]
    is_same_scale = model.is_template or draft.section.is_table or draft.is_repeat and _keeps_scale(draft, model)
    for item in offered:
        if item.role not in unplaced and (item.role != "workup" or not draft.with_role("workup")):
            draft.inputs.append(replace(item, inherited=True, amounts=item.amounts if is_same_scale else []))


def _makes_the_same(draft: Draft, model: Draft) -> bool:
    made = [product for product in draft.products if product.origin.is_specific]
    return (
        not made
        and (draft.is_repeat or draft.section.is_table)
        or any(each.keys & other.keys for each in made for other in model.products)
    )


def _share_product(draft: Draft, model: Draft) -> None:
    """Rows that vary only the conditions all make what the procedure above them names."""
    varies_reactant = any(not item.inherited for item in draft.with_role("reactant"))
    if draft.products and draft.products[0].kind == "vague" and len(model.products) == 1 and not varies_reactant:
        draft.products[0].source = model.products[0]


def _sort_citations(index: Index, draft: Draft) -> None:
    """What the cited procedure makes and uses tells, better than any wording, what it is cited for."""
    for mention in list(draft.models):
        named = mention.previous and head_of(mention.previous)
        target = index.find_section(mention, draft.section) if mention.kind == "citation" else None
        made = [product for other in target.all_drafts for product in other.products] if target else []
        is_beside = named in draft.inputs and named and named.reach + _FARTHEST_CITATION > mention.start
        if named and is_beside and any(named.keys & product.keys for product in made):
            draft.models.remove(mention)
            draft.links.append(Link("input", mention, target))
    for link in list(draft.links):
        named = next((item for item in draft.inputs if item.citation is link.mention and item.kind == "name"), None)
        model = _model_of(link.target)
        if named and model and not named.is_measured and any(named.keys & each.keys for each in model.inputs):
            draft.links.remove(link)
            draft.models = draft.models or [link.mention]


def follow_models(index: Index) -> None:
    """In text order, so that what a model itself inherited is handed on."""
    standing: tuple[Item | None, Section | None] | None = None
    for section in index.sections:
        for i, draft in enumerate(section.drafts):
            _sort_citations(index, draft)
            targets = [(mention, index.find_section(mention, section)) for mention in draft.models]
            draft.links += [Link("analogy", mention, target) for mention, target in targets]
            is_brief = not any(item.role == "solvent" and item.is_measured for item in draft.inputs) or section.is_table
            is_bare = not any(item.is_measured for item in draft.inputs)
            model = (
                next(filter(None, (_model_of(target) for _, target in targets)), None)
                if len({target for _, target in targets} - {None}) == 1
                else None
            )
            if (
                not targets
                and i
                and (draft.follows_previous or draft.replaced)
                and not section.is_table
                and not draft.is_parallel
            ):
                model = section.drafts[0]
            elif (
                not targets
                and standing
                and is_brief
                and (
                    section.is_entry
                    or section.is_table
                    or draft.follows_previous
                    or draft.is_parallel
                    or is_bare
                    and standing[1] is index.previous(section)
                )
            ):
                mention, target = standing
                model = _model_of(target)
                draft.links += [Link("analogy", mention, target)] if mention else []
            elif not targets and (
                section.is_table
                or draft.follows_previous
                and is_brief
                or draft.replaced
                and (draft.is_repeat or is_brief)
            ):
                earlier = index.previous(section)
                model = (
                    _model_of(earlier)
                    if earlier
                    and (not section.is_table or earlier.example is section.example or not earlier.example.label)
                    else None
                )
            if model and model is not draft and (draft.inputs or draft.replaced or draft.is_repeat and targets):
                is_open = any(item.origin.kind == "generic" for item in model.with_role("reactant"))
                model.is_template |= is_open and not any(
                    each.origin.is_specific or each.is_measured for each in model.products
                )
                _inherit(draft, model)
                if model.status == "prophetic" and section.is_table:
                    draft.status = "prophetic"
                if section.is_table:
                    _share_product(draft, model)
                    model.is_template |= not any(each.yield_percent or each.is_measured for each in model.products)
            if section.is_table:
                continue
            if section.is_lead_in and targets:
                standing = (targets[0][0], section) if draft.replaced and draft.inputs else targets[0]
                draft.is_template |= bool(draft.replaced) and not draft.products
            elif draft.is_template and any(item.amounts or item.is_slot for item in draft.inputs):
                standing = None, section
            elif section.is_lead_in:
                standing = standing or (None, section if draft.inputs else index.previous(section))
            elif not is_brief and not section.is_entry or not is_brief and not model:
                standing = None
