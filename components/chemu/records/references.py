"""Follows "the title compound", "the product of step (a)" and "Intermediate 7" to the nearest scope that has them."""

import re
from bisect import bisect_right

from chemu.records import sorts
from chemu.records.drafts import Draft, Item, Link, Section, name_key
from chemu.text.headings import STEP, Label


def _last_product(section: Section) -> Item | None:
    """What a section is said to have made."""
    drafts = [draft for draft in section.all_drafts if draft.products and not draft.is_template]
    if section.title and section.title.kind == "name" and (section.steps or not drafts):
        return section.title
    own = [draft for draft in drafts if draft.section is section] or drafts
    return own[-1].products[0] if own and len(own[-1].products) == 1 else None


def _descendants(section: Section) -> list[Section]:
    return [each for step in section.steps for each in (step, *_descendants(step))]


class Index:
    """The labels of a document's sections, and the numbers and names of its compounds."""

    def __init__(self, sections: list[Section]) -> None:
        self.sections = sections
        self._starts = [section.start for section in sections]
        self._labelled: dict[tuple[str, str], list[Section]] = {}
        self._made: dict[str, list[tuple[Section, Item]]] = {}
        self._named: dict[str, list[tuple[Section, Item]]] = {}
        for section in sections:
            if section.label:
                self._labelled.setdefault(section.label.key, []).append(section)
            products = [product for draft in section.drafts for product in draft.products]
            for item in dict.fromkeys([*products, *([section.title] if section.title else [])]):
                for key in item.keys:
                    self._made.setdefault(key, []).append((section, item))
            for item in (item for draft in section.drafts for item in draft.inputs if item.kind == "name"):
                for key in item.aliases:
                    self._named.setdefault(key, []).append((section, item))

    def previous(self, section: Section) -> Section | None:
        """The nearest section before this one that describes a reaction."""
        i = bisect_right(self._starts, section.start) - 1
        earlier = (self.sections[j] for j in range(i - 1, max(-1, i - 6), -1))
        return next((each for each in earlier if any(draft.inputs for draft in each.drafts)), None)

    def _find_label(self, label: Label, here: Section) -> Section | None:
        found = [each for each in self._labelled.get(label.key, ()) if each is not here]
        if label.is_step:
            # Outside examples, a run of steps is its own scope.
            found = [each for each in found if each.example is here.example or not (each.parent or here.parent)]
            steps = [each for each in here.example.steps if each.label and each.label.number.isalpha()]
            if not found and label.number.isdigit() and not label.is_bare:  # "the first step" of A, B and C
                found = steps[int(label.number) - 1 :][:1]
        elif not found and label.kind in ("procedure", "method"):
            found = [
                each
                for word in ("general", "standard")
                for each in self._labelled.get((f"{word} {label.kind}", label.key[1]), ())
            ]
        elif not found and (
            parts := re.fullmatch(r"(\d+)[-.]?([a-z]|(?<=[-.])\d+)", label.key[1])
            or re.fullmatch(r"(\d+)\((\d+)\)", label.number)
        ):
            example = self._find_label(label._replace(number=parts[1]), here)
            return example and (_step_of(example, parts[2]) or _step_of(example, label.number))
        earlier = [each for each in found if each.start < here.start]
        return earlier[-1] if earlier else found[0] if len(found) == 1 and not label.is_step else None

    def find_section(self, mention: Item, here: Section) -> Section | None:
        if mention.kind == "name":
            made = [section for section, _ in self._made.get(mention.key, ()) if section is not here]
            return made[0] if made else None
        if mention.citation and mention.citation is not mention:
            cited = self.find_section(mention.citation, here)
            if cited or not mention.labels:
                return cited
        if not mention.labels:
            return self.previous(here) if mention.kind == "citation" or mention.citation is mention else None
        outer, *inner = sorted(mention.labels, key=lambda label: label.is_step)
        section = self._find_label(outer, here)
        if section is None and outer.is_bare:  # "from (3)" may mean a compound
            return next(
                (each for each, _ in reversed(self._made.get(outer.key[1], ())) if each.start < here.start), None
            )
        if (
            section is None
            and mention.kind == "reference"
            and (found := self._find_compound(mention, here, self._made))
        ):
            return found[0]
        if section is None and len(makers := {each for each, _ in self._made.get(mention.key, ())} - {here}) == 1:
            return makers.pop()
        return _step_of(section, inner[0].key[1]) if section and inner else section

    def _find_compound(
        self, item: Item, here: Section, table: dict[str, list[tuple[Section, Item]]]
    ) -> tuple[Section, Item] | None:
        for key in sorted(item.keys, key=len, reverse=True):
            found = [pair for pair in table.get(key, ()) if pair[1].origin.kind == "name" and _same_noun(item, pair[1])]
            near = [pair for pair in found if pair[0].example is here.example and pair[1].start < item.start]
            if near:
                return near[-1]
            if len({pair[1].origin.key for pair in found}) == 1:
                return found[0]
        return None

    def resolve_product(self, product: Item, draft: Draft) -> None:
        section = draft.section
        if product.source or product.kind == "name" or draft is not section.drafts[-1] or section.is_table:
            return
        if product.kind == "reference":
            if found := self._find_compound(product, section, self._made):
                product.refer_to(found[1])
            elif product.labels and (example := self._find_label(product.labels[0], section)) and example.title:
                product.refer_to(example.title)
            return
        # A step without a title of its own ends in its example's title compound only if it is the last.
        while (
            section.parent
            and not section.title
            and len(draft.products) == 1
            and not re.search(r"(?i)\bsub(?!stance)", product.name)
        ):
            later = section.parent.steps[section.parent.steps.index(section) + 1 :]
            is_variant = section.label and not section.label.is_step
            if (
                any(
                    each.products and not step.is_table and not step.is_entry
                    for step in later
                    for each in step.all_drafts
                )
                and not is_variant
            ):
                return
            if (
                section.is_entry
                and product.kind != "title"
                or section.parent.drafts
                and any(each.inputs for each in section.parent.drafts)
            ):
                return
            section = section.parent
        if section is not draft.section and section.title:
            product.refer_to(section.title)

    def resolve_input(self, item: Item, draft: Draft) -> None:
        here = draft.section
        target = None
        if item.citation:
            target = self.find_section(item.citation, here)
            draft.links.append(Link("input", item.citation, target))
        elif item.kind == "reference" and not item.source:
            target = self._find_label(item.labels[0], here) if item.labels else None
            found = (
                None
                if target and _last_product(target)
                else self._find_compound(item, here, self._made) or self._find_compound(item, here, self._named)
            )
            if found:
                target = found[0]
                item.refer_to(found[1])
            elif not target and item.labels and re.fullmatch(r"\d+[a-z]", item.labels[0].number, re.IGNORECASE):
                # "Compound 6a" is what step "6a)" made.
                target = self._find_label(item.labels[0]._replace(kind=STEP), here)
            draft.links.append(Link("input", item, target))
        elif item.kind in ("vague", "generic", "title") and not item.is_slot and item in draft.inputs:
            is_next_step = (
                here.label
                and here.label.is_step
                and not draft.is_template
                and draft is here.drafts[0]
                and not item.source
            )
            if (
                is_next_step
                and (earlier := self.previous(here))
                and earlier.parent is here.parent
                and item.role == "reactant"
            ):
                made = _last_product(earlier)
                target = (
                    earlier if made and (item.kind != "generic" or sorts.is_a(made.origin.name, item.name)) else None
                )
        if target and item.kind != "name" and not item.source and (product := _last_product(target)):
            item.refer_to(product)


def _same_noun(item: Item, other: Item) -> bool:
    """ "Intermediate 7" is not "Compound 7"."""
    nouns = [
        {match[0] for key in each.keys if (match := re.match("compound|intermediate", key))} for each in (item, other)
    ]
    return not (nouns[0] and nouns[1]) or bool(nouns[0] & nouns[1])


def _step_of(example: Section, number: str) -> Section | None:
    return next(
        (step for step in _descendants(example) if step.label and name_key(step.label.number) == name_key(number)), None
    )
