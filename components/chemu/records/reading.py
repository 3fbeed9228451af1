"""From a text and the model's findings to the drafts of all its reactions."""

import re
from typing import NamedTuple

from chemu.records import words
from chemu.records.drafts import Draft, Item, Section
from chemu.records.inheritance import follow_models
from chemu.records.normal_text import NormalText
from chemu.records.passage import Tagged
from chemu.records.procedure import read_section
from chemu.records.references import Index
from chemu.records.sections import find_sections
from chemu.records.tables import read_table
from chemu.schema import Link, Mention
from chemu.text.headings import lower_case

_LONGEST_OUTSIDE = 600
_BIOLOGY = re.compile(
    r"\b(?:[cm]?[DR]NA|antibod(?:y|ies)|antigens?|assay(?:s|ed)|absorbances?|electrophoresis|serum|plasmids?"
    r"|cell (?:lines?|cultures?)|culture medium|microtit(?:er|re)|mice|rats"
    r"|(?:reaction|dilution|lysis|binding) buffer)\b"
)


class Reading(NamedTuple):
    normal: NormalText
    drafts: list[Draft]
    skipped_rows: list[tuple[int, int]]


def _in_normal_text(normal: NormalText, mentions: list[Mention], links: list[Link]) -> Tagged:
    moved = {each: Mention(normal.from_given(each.start), normal.from_given(each.end), each.label) for each in mentions}
    by_argument: dict[Mention, list[Link]] = {}
    for trigger, argument, label in links:
        if trigger in moved and argument in moved:
            by_argument.setdefault(moved[argument], []).append(Link(moved[trigger], moved[argument], label))
    in_order = sorted(each for each in moved.values() if each.start < each.end)
    return Tagged(normal.text, lower_case(normal.text), in_order, by_argument)


def _is_unfinished(earlier: Section, section: Section) -> bool:
    """Whether both are numbered operations of one reaction, as in "(a) Dissolve... (b) Heat..."."""
    if not (earlier.label and section.label and earlier.label.is_bare and section.label.is_bare):
        return False
    is_open = any(draft.inputs and not draft.products and not draft.is_template for draft in earlier.drafts)
    return (
        is_open and earlier.procedure == section.procedure and earlier.parent is section.parent and not section.is_entry
    )


def _is_assay(text: str, draft: Draft) -> bool:
    """Biological work, unless it weighs, characterises or chemically names a product."""
    has_product = (
        bool(draft.peaks)
        or "NMR" in text[draft.start : draft.end]
        or any(
            each.yield_percent
            or each.is_measured
            and each.kind != "reference"
            or each.origin.kind == "name"
            and words.has_chemical_stem(each.origin.name)
            or each.kind == "reference"
            and each.labels
            for each in draft.products
        )
    )
    return not has_product and bool(_BIOLOGY.search(text, draft.start, draft.end))


def _is_procedure(model: Item) -> bool:
    """Discussion also says "as shown in Scheme 2" and "similar to that of the catalyst"."""
    return model.kind != "generic" and not any(label.kind.startswith("scheme") for label in model.labels)


def _is_reaction(text: str, draft: Draft) -> bool:
    section = draft.section
    if section.is_table:
        return True
    if _is_assay(text, draft):
        return False
    has_result = draft.has_data or any(
        each.yield_percent or each.is_measured or each.yield_qualifiers for each in draft.products
    )
    is_whole = any(each.kind == "name" for each in draft.products) and any(
        each.kind == "name" and not each.inherited for each in draft.inputs
    )
    is_discussion = len(section.drafts) > 1 and not any(
        each.is_measured for other in section.drafts for each in other.inputs
    )
    if is_discussion and not has_result and any(other.status == "prophetic" for other in section.drafts):
        return False
    if (
        draft.is_template
        or section.is_lead_in
        and not (has_result or is_whole)
        or section.procedure is None
        and not (section.is_entry and has_result)
    ):
        return False
    own = [item for item in draft.inputs if not item.inherited]
    if not own and draft.status == "performed":
        is_named = any(each.origin.is_specific for each in draft.products)
        return bool(draft.products) and (
            is_named
            and (has_result or bool(draft.models or draft.replaced))
            or bool(draft.inputs or draft.models)
            and has_result
        )
    is_weighed = any(amount.unit in ("g", "mL", "mmol", "equiv", "parts") for item in own for amount in item.amounts)
    has_steps = any(other.inputs for step in section.steps for other in step.all_drafts)
    if has_steps and not (is_weighed or has_result or any(each.kind == "citation" for each in draft.models)):
        return False  # only a heading, or a word on the route
    if not (
        is_weighed
        or has_result
        or any(map(_is_procedure, draft.models))
        or draft.status == "failed"
        and draft.end - draft.start < _LONGEST_OUTSIDE
        or any(each.origin.is_specific for each in draft.products)
    ):
        return False
    if draft.products or draft.status == "failed":
        return bool(draft.inputs or draft.models)
    return (
        any(item.is_measured for item in own)
        and bool(len(own) > 1 or draft.find_actions())
        or bool(draft.models)
        and any(item.is_measured or item.kind != "reference" or item.labels for item in own)
        or len(draft.with_role("reactant", "reagent")) > 1
        and not section.steps
    )


def read_reactions(text: str, procedures: list[tuple[int, int]], mentions: list[Mention], links: list[Link]) -> Reading:
    normal = NormalText(text)
    tagged = _in_normal_text(normal, mentions, links)
    bounds = [(normal.from_given(start), normal.from_given(end)) for start, end in procedures]
    sections: list[Section] = []
    skipped = []
    for section in find_sections(normal.text, bounds):
        if section.is_table:
            skipped += read_table(tagged, section)
        elif section.is_caption:
            continue
        elif section.procedure or section.is_entry or section.end - section.body < _LONGEST_OUTSIDE:
            if sections and _is_unfinished(sections[-1], section):
                if section.parent:
                    section.parent.steps.remove(section)
                sections[-1].end = section.end
                section = sections.pop()
            read_section(tagged, section)
        sections.append(section)
    index = Index(sections)
    drafts = [draft for section in sections for draft in section.drafts]
    for draft in drafts:
        for product in draft.products:
            index.resolve_product(product, draft)
        for item in draft.replaced:
            index.resolve_input(item, draft)
        draft.links.clear()  # what was replaced is no input
        for item in draft.inputs:
            index.resolve_input(item, draft)
    follow_models(index)
    return Reading(normal, [draft for draft in drafts if _is_reaction(normal.text, draft)], skipped)
