"""Reads one section into drafts of its reactions."""

import re
from functools import partial

from chemu.records.actions import find_actions, find_peaks
from chemu.records.amounts import attach_amounts
from chemu.records.drafts import Draft, Item, Section, head_of
from chemu.records.folding import fold
from chemu.records.forms import note_form
from chemu.records.inputs import find_inputs
from chemu.records.passage import Passage, Tagged
from chemu.records.products import find_products
from chemu.records.remarks import drop_remarks
from chemu.records.sections import line_above
from chemu.records.stages import stage_bounds
from chemu.records.status import AIM, find_status, is_declared_prophetic
from chemu.records.titles import find_title
from chemu.records.uses import mark_uses

_MELTS = re.compile(r"\b[MmBb]\.? ?[Pp]t?\b\.?[ :=,]*\(?\d|(?i:(?:melting|boiling) (?:point|at))")
_AS_BEFORE = re.compile(
    r"\b(?:similarly|likewise|analogously)\b|\b(?:same|similar|like|analogous|identical|this|above"
    r"|foregoing|preceding|previous) (?:general )?"
    r"(?:way|manner|method|procedure|fashion|process|conditions|route|experiment)|as (?:described )?(?:above"
    r"|before)|\b(?:was|is) (?:repeated|run again)|general (?:procedure|method)"
)
_REPEATED = re.compile(r"repeat|repetition|run again|re-?run|duplicated|except|but\b(?<!\wbut)")
_SIDE_BY_SIDE = re.compile(
    r"(?:from|§ and) §|§ (?:and §|gave|gives|afford|yield|furnish|provid|produc|was converted|→|->)"
)
_WANTED = re.compile(r"\b(?:convert\w* § (?:in)?to|conversion (?:in)?to|prepare|obtain\w*|make|formation of) $")
_GENERAL = re.compile(r"(?i:(?:general|typical|standard|common|representative) (?:\w+ )?(?:procedure|method|protocol))")
_ANY_OF = re.compile("appropriate|requisite")
_ANY_AMOUNT = re.compile(r"\b[Tt]he (?:required|desired) amounts? of (?:the )?(?:catalyst|base|substrate)")
_LOOKS_AHEAD = re.compile(r"(?i:\btable\b|\bbelow\b|\bfollowing\b|\beach\b|\bvarious\b)")


def _pair_replacements(items: list[Item], passage: Passage) -> None:
    """Tells each replaced substance what came in its place, where the sentence makes that plain."""
    for old in items:
        if old.use == "replaced":
            near = [
                each
                for each in passage.items_in(*passage.sentence_at(old.start))
                if each.use == "input" and each.is_specific
            ]
            comes_after = not re.search(
                r"§(?:(?!\bexcept|\bbut\b)[^§]){0,40}(?:of|to|than|for|replacing|replaced|not) $",
                old.before,
            ) or re.match(r" (?:by|with) §", old.after)
            later = [each for each in near if each.start > old.start]
            earlier = [each for each in near if each.start < old.start]
            choices = later[:1] if comes_after else earlier[-1:] or later[:1]
            if (
                choices
                and not re.search(r"(?:without|no|omitting|omission of|absence of) $", old.before)
                and not re.search(r"^[^§]*(?:omitted|left out)(?! in favo)", old.after)
            ):
                old.replacement = head_of(choices[0])


def _is_aim(item: Item) -> bool:
    return bool(_WANTED.search(item.before) or AIM.search(item.before))


def _only_locates(model: Item) -> bool:
    """As the second label of "Scheme 1-2 of Example 1"."""
    return model.before.endswith(("¶ of ", "¶ in ")) and model.previous is not None and model.previous.use == "model"


def _is_template(text: str, draft: Draft) -> bool:
    """Whether it tells what is done with any of several compounds, and reports no run of its own."""
    if any(item.is_measured or item.yield_percent and item.yield_percent.upper is None for item in draft.products):
        return False
    section, is_named = draft.section, any(item.origin.kind in ("name", "reference") for item in draft.products)
    vague = [item for item in draft.with_role("reactant") if item.kind == "generic" and not item.source]
    has_slot = any(item.is_slot for item in vague)
    is_general = bool(
        _GENERAL.search(text, section.start, min(section.end, section.body + 60))
        and (vague or not draft.models)
        or section.label
        and section.label.kind in ("method", "procedure")
        and any(not item.has("g") for item in vague)
    )
    if is_named:
        is_open = (
            has_slot
            and any(item.amounts for item in vague)
            or vague
            and (is_general or _ANY_OF.search(text, draft.start, draft.end))
        )
        return bool(is_open) and not (draft.has_data or draft.models)
    return bool(
        is_general
        and not draft.has_data
        or has_slot
        or not (draft.products or draft.models)
        and any(item.has("equiv") and not item.has("g") for item in vague)
        or not draft.products
        and _ANY_AMOUNT.search(text, draft.start, draft.end)
        or vague
        and _LOOKS_AHEAD.search(text, draft.start, draft.end)
    )


def _take_name_above(tagged: Tagged, section: Section) -> None:
    """Some patents print the product's name above the example's label."""
    products = section.drafts[-1].products
    if section.steps or not section.label or section.label.is_step or len(products) != 1:
        return
    if products[0].kind in ("title", "vague", "generic") and (line := line_above(tagged.text, section)):
        above = Passage(tagged, *line)
        if [(item.kind, item.start, item.end) for item in above.items] == [("name", *line)]:
            products[0].refer_to(above.items[0])


def read_section(tagged: Tagged, section: Section) -> None:
    """Sets the section's title and drafts."""
    text, passage = tagged.text, Passage(tagged, section.body, section.end)
    attach_amounts(passage)
    fold(passage)
    titles = find_title(passage, section)
    for title in titles:
        note_form(passage, title, passage.sentence_at(title.start)[1])
    section.title = titles[0] if len(titles) == 1 else None
    mark_uses(passage)
    drop_remarks(passage)
    section.is_prophetic = is_declared_prophetic(passage, section)
    section.drafts = []
    for start, end in stage_bounds(passage):
        draft = Draft(section, start, end)
        items = passage.items_in(start, end)
        draft.models = [item for item in items if item.use == "model" and not _only_locates(item)]
        draft.replaced = [item for item in items if item.use == "replaced"]
        draft.models += [item.citation for item in draft.replaced if item.citation and not draft.models]
        draft.has_data = any(start <= at < end for at, _ in passage.data) or bool(_MELTS.search(text, start, end))
        draft.follows_previous = bool(_AS_BEFORE.search(tagged.lower, start, end))
        draft.is_repeat = bool(_REPEATED.search(tagged.lower, start, end))
        # "A gave B, and C gave D" and "B from A, D from C" are runs side by side, not one after the other.
        outlines = [item.before[-6:] + "§" + item.after[:14] for item in items if item.use == "input"]
        draft.is_parallel = (
            bool(section.drafts and outlines)
            and all(item.is_specific or not item.is_measured for item in items if item.use == "input")
            and all(map(_SIDE_BY_SIDE.search, outlines))
        )
        if draft.is_parallel and not draft.models:
            draft.models, draft.follows_previous = section.drafts[-1].models, section.drafts[-1].follows_previous
        find_products(passage, draft, titles, is_last=end == passage.end)
        find_inputs(passage, draft, section.drafts[-1] if section.drafts else None)
        _pair_replacements(items, passage)
        draft.status = find_status(passage, draft)
        if draft.status == "failed":
            draft.products = []
            draft.inputs = [item for item in draft.inputs if item.is_measured or not _is_aim(item)]
        for product in draft.products if draft.status == "prophetic" else ():
            product.yield_percent, product.yield_qualifiers = None, ()
        draft.is_template = draft.status != "failed" and _is_template(text, draft)
        draft.find_actions = partial(find_actions, passage, draft)
        draft.peaks = find_peaks(text, start, end)
        section.drafts.append(draft)
    if not titles:
        _take_name_above(tagged, section)
