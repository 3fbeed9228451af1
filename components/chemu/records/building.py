"""Turns drafts into the public records, with offsets into the text as given."""

from collections import Counter
from functools import partial

from spacy.tokens import Doc

from chemu.chemistry.quantities import Quantity, Setting
from chemu.records.checks import run_checks
from chemu.records.drafts import Action, Draft, Item, Link, Section
from chemu.records.reading import Reading
from chemu.records.structures import Structures
from chemu.records.types import Amount, Compound, Condition, ProcedureLink, Reaction, Step
from chemu.text.headings import Label


def _is_method(label: Label) -> bool:
    return label.kind.startswith(("general", "standard", "typical"))


class Builder:
    def __init__(self, doc: Doc, reading: Reading, structures: Structures) -> None:
        self.doc, self.normal, self.drafts, self.structures = doc, reading.normal, reading.drafts, structures
        sections = {draft.section for draft in self.drafts}
        self._sections_of_procedure = Counter(section.procedure for section in sections if not section.is_table)
        self._with_tables = {section.procedure for section in sections if section.is_table}
        self._with_records = sections

    def reactions(self) -> list[Reaction]:
        return [self._reaction(draft) for draft in self.drafts]

    def _bounds(self, section: Section) -> tuple[int, int]:
        """The whole procedure, unless it holds other sections with records."""
        procedure = section.procedure
        if (
            procedure
            and self._sections_of_procedure[procedure] == 1
            and procedure not in self._with_tables
            and section in self._with_records
            and not section.is_entry
        ):
            return procedure
        first = section
        while (
            first.parent
            and first.parent.steps[0] is first
            and first.parent.procedure == procedure
            and first.parent not in self._with_records
            and not any(draft.inputs for draft in first.parent.drafts)
        ):
            first = first.parent
        return first.start, section.end

    def _label(self, section: Section | None) -> list[str]:
        if section is None:
            return []
        own = (
            [self.normal.text[section.start + section.label.start : section.start + section.label.end].strip(" :.")]
            if section.label and not (section.steps and section.label.kind.startswith("scheme"))
            else []
        )
        # What merely comes after a general procedure is not called by its name.
        is_after_method = not own and section.parent and section.parent.label and _is_method(section.parent.label)
        return [] if is_after_method else self._label(section.parent) + own

    def _reaction(self, draft: Draft) -> Reaction:
        section = draft.section
        start, end = (draft.start, draft.end) if section.is_table else self._bounds(section)
        end = start + len(self.normal.text[start:end].rstrip())
        labels = (
            [draft.row_label]
            if (draft.row_label or "").lower().startswith("ex")
            else [*self._label(section), draft.row_label]
        )
        compounds = {item: self._compound(item) for item in (*draft.inputs, *draft.products)}
        return Reaction(
            self.doc,
            *self.normal.to_given(start, end),
            label=", ".join(filter(None, labels)) or None,
            status=draft.status,
            inputs=tuple(compounds[item] for item in draft.inputs),
            products=tuple(compounds[item] for item in draft.products),
            run_checks=run_checks,
            find_steps=lambda: tuple(self._step(action, compounds) for action in draft.find_actions()),
            links=tuple(map(self._link, draft.links)),
            peaks=tuple(map(self._amount, draft.peaks)),
        )

    def _written(self, part: Item | Action | Setting) -> tuple[str, int, int]:
        start, end = self.normal.to_given(part.start, part.end)
        return self.normal.given[start:end], start, end

    def _compound(self, item: Item) -> Compound:
        name, start, end = self._written(item)
        origin = self._written(item.origin) if item.origin.start != item.start and item.origin.key != item.key else None
        share = item.yield_percent
        return Compound(
            self.doc,
            start,
            end,
            name,
            item.role,
            find_structure=partial(self.structures.of, item) if item.origin.kind == "name" else None,
            amounts=tuple(map(self._amount, item.amounts)),
            inherited=item.inherited,
            refers_to=origin[0] if origin else None,
            refers_to_offsets=origin[1:] if origin else None,
            yield_percent=share.value if share else None,
            yield_offsets=self.normal.to_given(share.start, share.end) if share else None,
            yield_qualifiers=item.yield_qualifiers,
            ee=item.ee,
            dr=item.dr,
        )

    def _amount(self, quantity: Quantity) -> Amount:
        start, end = self.normal.to_given(quantity.start, quantity.end)
        return Amount(quantity.value, quantity.unit, start, end, quantity.upper, quantity.portions)

    def _step(self, action: Action, compounds: dict[Item, Compound]) -> Step:
        trigger, start, end = self._written(action)
        conditions = {
            name: Condition(*self._written(setting), setting.value, setting.upper, setting.unit)
            for name, setting in action.settings.items()
        }
        used = tuple(compounds[item] for item in action.items if item in compounds)
        return Step(self.doc, start, end, trigger, "workup" if action.is_workup else "reaction", used, **conditions)

    def _link(self, link: Link) -> ProcedureLink:
        target = link.target
        if target is None:
            return ProcedureLink(link.kind, *self._written(link.mention))
        last = (
            next((draft.section for draft in reversed(target.all_drafts) if draft.products), target)
            if target not in self._with_records and link.kind == "input"
            else target
        )
        start, end = self._bounds(last)
        return ProcedureLink(link.kind, *self._written(link.mention), self.normal.to_given(start, end))
