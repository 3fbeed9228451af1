"""Groups paragraphs into procedures, each from its headings to its analytical data."""

import re
from dataclasses import dataclass, field

from chemu.text.excerpts import is_excerpt, may_be_a_procedure
from chemu.text.headings import Label
from chemu.text.paragraph_roles import Reading, Role
from chemu.text.paragraphs import paragraphs
from chemu.text.procedure_headings import headings_of

_DESCRIPTION = re.compile(r"(?:detailed )?description\b|background\b|examples?$|technical field|field of")
_OTHER_EXAMPLE = re.compile(r"(?:test|formulation|biological|application) ")
_ISOMERS = re.compile(r"isomer|enantiomer|diastereomer|eluting (?:first|second)|\bpeak\b")
_TEMPLATE = re.compile(r"\b(?:appropriate|corresponding|respective|products|compounds|general)\b")
_ACTIVITY = re.compile(r"\b(?:[ie]c ?50|ki|mic)\b")
_RESULT_COLUMN = re.compile(r"\byield\b")
_MOST_STRAYS, _MOST_PENDING, _MOST_HEADER_ROWS = 2, 12, 3
_LONGEST_REMARK = 300


@dataclass
class _Procedure:
    parts: list[Reading] = field(default_factory=list)
    last_work: Reading | None = None
    has_data: bool = False  # after the last work
    has_quantities: bool = False
    has_steps: bool = False
    rows: int = 0  # of the table that it ends in

    def extend(self, parts: list[Reading]) -> None:
        self.parts += parts
        for part in parts:
            self.has_quantities |= part.cues.quantities > 0
            self.has_steps |= bool(part.label and part.label.is_step)
            self.has_data |= part.role in (Role.DATA, Role.ENTRY)
            self.rows += part.role is Role.TABLE
            if part.role is Role.WORK:
                self.last_work, self.has_data, self.rows = part, False, 0

    def drop_table(self) -> None:
        while len(self.parts) > 1 and self.parts[-1].role in (Role.TABLE, Role.FIGURE, Role.HEADING, Role.PROSE):
            self.parts.pop()

    @property
    def has_result(self) -> bool:
        return self.has_data or self.rows > 0 or (self.last_work is not None and self.last_work.has_result)

    @property
    def has_outcome(self) -> bool:
        return self.has_result or (self.last_work is not None and self.last_work.has_outcome)

    @property
    def only_introduces(self) -> bool:
        """As "The title compound was made by the route below" does."""
        return not (self.has_quantities or self.has_result or self.has_steps) and self.parts[0].role is Role.HEADING


class _Grouper:
    """Reads paragraphs in order. Those that may head the next procedure, or end this one, wait in `pending`."""

    def __init__(self, blank_lines_divide: bool) -> None:
        self.blank_lines_divide = blank_lines_divide
        self.procedures: list[_Procedure] = []
        self.current: _Procedure | None = None
        self.pending: list[Reading] = []
        self.in_claims = False
        self.in_other_field = False

    def read(self, part: Reading) -> None:
        self._follow_section(part)
        if self.in_claims:
            self._close()
            return
        if self._is_divided(part):
            self.end_block()
        match part.role:
            case _ if self._completes_a_sentence(part):
                self._place(part)
            case Role.WORK if not self.in_other_field or part.is_surely_work or part.has_result:
                self._place(part, anew=self._begins_anew(part))
            case Role.FOREIGN | Role.WORK:
                self._close()
            case Role.ENTRY:
                self._place(part, anew=not self._tells_the_product(part))
            case Role.DATA:
                self._read_data(part)
            case Role.TABLE:
                self._read_table(part)
            case Role.PROSE if self._goes_on(part):
                self._place(part)
            case _:
                self._hold(part)

    def end_block(self) -> None:
        """A stray line or two before a blank line, or the text's end, belong to the procedure before them."""
        if self.current is None or len(self.pending) > _MOST_STRAYS:
            return
        for part in self.pending:
            is_sibling = part.label and part.label.kind != "compound"
            if is_sibling or part.role is Role.GENERAL or self._is_divided(part):
                return
        self.current.extend(self.pending)
        self.pending = []

    def _is_divided(self, part: Reading) -> bool:
        return self.blank_lines_divide and part.paragraph.after_blank_line

    def _follow_section(self, part: Reading) -> None:
        kind = part.label.kind if part.label else ""
        if part.opens_claims:
            self.in_claims = True
        elif self.in_claims:
            self.in_claims = not ("example" in kind or (part.role is Role.HEADING and _DESCRIPTION.match(part.text)))
        if part.role is Role.FOREIGN:
            self.in_other_field |= part.cues.other_fields > 1 or not part.cues.verbs
        elif part.label and not part.label.is_step:
            self.in_other_field = bool(_OTHER_EXAMPLE.match(kind))
        elif part.role in (Role.HEADING, Role.LEAD_IN) and part.names_a_product:
            self.in_other_field = False

    def _close(self) -> None:
        self.current, self.pending = None, []

    def _hold(self, part: Reading) -> None:
        self.pending.append(part)
        prose = [i for i, held in enumerate(self.pending) if held.role in (Role.PROSE, Role.GENERAL)]
        if len(prose) > _MOST_STRAYS:
            self.current, self.pending = None, self.pending[prose[0] + 1 :]
        elif len(self.pending) > _MOST_PENDING:
            self.current, self.pending = None, self.pending[1:]

    def _place(self, part: Reading, *, anew: bool = False) -> None:
        if anew or self.current is None:
            self.current, self.pending = _Procedure(), headings_of(part, self.pending)
            self.procedures.append(self.current)
            self.in_other_field = False
        self.current.extend([*self.pending, part])
        self.pending = []

    @property
    def _is_titled(self) -> bool:
        return any(part.is_title for part in self.pending)

    def _labels(self, part: Reading) -> list[Label]:
        return [held.label for held in (*self.pending, part) if held.label]

    def _begins_anew(self, work: Reading) -> bool:
        current, divided = self.current, self._is_divided(work)
        if current is None:
            return True
        labels = self._labels(work)
        if current.only_introduces and work.cues.quantities and not divided:
            return not all(label.is_step for label in labels) or (self._is_titled and not labels)
        if self._is_titled:
            return True
        if work.label:
            # Numbered operations of one reaction have no outcome until the last.
            return not work.label.is_bare or current.has_outcome or divided or work.is_analogy
        if work.refers_back:
            return current.has_result and work.cues.quantities >= 3 and work.has_outcome
        if current.has_result or divided:
            return work.cues.quantities > 0 or work.is_analogy or (work.names_a_product and work.has_result)
        return current.has_outcome and (work.cues.quantities > 1 or work.is_analogy)

    def _completes_a_sentence(self, part: Reading) -> bool:
        """As after a page break, or a formula that was set apart."""
        if self.current is None or part.label or part.paragraph.is_row or self._is_titled:
            return False
        last = self.current.parts[-1]
        is_cut_off = last.role is Role.WORK and not last.text.endswith((".", ":", ";")) and not last.has_result
        return is_cut_off and part.role is not Role.HEADING and part.paragraph.text[:1].islower()

    def _goes_on(self, prose: Reading) -> bool:
        if self.current is None or prose.label or self._is_titled or prose.cues.hedges:
            return False
        acts = prose.cues.operations + prose.cues.transformations > 0
        if prose.has_yield or (acts and (prose.refers_back or not self.current.has_outcome)):
            return True
        # A remark such as "No reaction took place."
        is_adjacent = not (self.pending or self._is_divided(prose)) and self.current.parts[-1].role is not Role.PROSE
        return is_adjacent and len(prose.text) <= _LONGEST_REMARK and not prose.cues.other_fields

    def _tells_the_product(self, part: Reading) -> bool:
        """Whether a name with its data tells what the open procedure gave, as against another run."""
        if self.current is None or self._labels(part) or any(held.role is Role.LEAD_IN for held in self.pending):
            return False
        work = self.current.last_work
        if self.current.rows and self.current.parts[-1].role is Role.TABLE and not self.pending:
            return True
        if work is None or self._is_divided(part):
            return False
        if _ISOMERS.search(work.text) or _ISOMERS.match(part.text):
            return True
        return not (self.current.has_data or work.has_analysis or _TEMPLATE.search(work.text))

    def _read_data(self, data: Reading) -> None:
        if self.current and not self._is_titled and not data.label:
            self._place(data)
        elif data.has_result and (data.label or self._is_titled):
            self._place(data, anew=not self._tells_the_product(data))
        else:
            self._hold(data)

    def _read_table(self, row: Reading) -> None:
        current = self.current
        is_announced = any(part.role is Role.LEAD_IN for part in self.pending)
        has_results = row.has_result or bool(_RESULT_COLUMN.search(row.text))
        is_foreign = not has_results and bool(row.cues.other_fields or _ACTIVITY.search(row.text))
        if is_announced:
            self._place(row, anew=current is None or current.has_result or any(part.label for part in self.pending))
        elif current and is_foreign and current.rows < _MOST_HEADER_ROWS and current.last_work:
            current.drop_table()
            self._close()
        elif current and not any(part.label for part in self.pending):
            self._place(row)
        elif has_results and not self.in_other_field:
            self._place(row, anew=True)
        elif is_foreign:
            self._close()
        else:
            self._hold(row)


def find_procedures(text: str) -> list[tuple[int, int]]:
    """The start and end offsets of each procedure, in order and not overlapping."""
    parts = [Reading(paragraph) for paragraph in paragraphs(text)]
    # Blank lines say nothing where nearly every paragraph follows one.
    spaced = sum(part.paragraph.after_blank_line for part in parts[1:])
    grouper = _Grouper(blank_lines_divide=spaced < 0.85 * (len(parts) - 1))
    for part in parts:
        grouper.read(part)
    grouper.end_block()
    groups = [procedure.parts for procedure in grouper.procedures]
    if (len(groups) == 1 and is_excerpt(parts, groups[0])) or (not groups and may_be_a_procedure(parts)):
        groups = [parts]
    return [(group[0].paragraph.start, group[-1].paragraph.end) for group in groups]
