"""Groups paragraphs into procedures, each from its headings to its analytical data."""

import re
from dataclasses import dataclass, field

from chemu.text.paragraph_roles import Reading, Role
from chemu.text.paragraphs import paragraphs

_CLAIMS = re.compile(
    r"(?:(?:the |patent )?claims?(?: ?\(\d+\))?|(?:what|that which) (?:is|we|i) claim(?:ed)?(?: is)?|(?:we|i) claim"
    r"|(?:the invention|it is) claimed(?: is)?)[:.]?$"
)
_DESCRIPTION = re.compile(r"(?:detailed )?description\b|background\b|examples?$|technical field|field of")
_OTHER_EXAMPLE = re.compile(r"(?:test|formulation|biological|application) ")
_SEVERAL_PRODUCTS = re.compile(r"isomer|enantiomer|diastereomer|eluting|\bpeak\b")
_MOST_STRAY_PARAGRAPHS = 2
_LONGEST_INTRODUCTION = 500
_LONGEST_SENTENCE = 300


@dataclass
class _Procedure:
    parts: list[Reading] = field(default_factory=list)
    work: Reading | None = None
    has_data: bool = False

    def extend(self, parts: list[Reading]) -> None:
        self.parts += parts
        for part in parts:
            if part.role is Role.WORK:
                self.work, self.has_data = part, False
            elif part.role in (Role.DATA, Role.ENTRY):
                self.has_data = True

    @property
    def has_result(self) -> bool:
        return self.has_data or (self.work is not None and (self.work.has_yield or self.work.has_analysis))

    @property
    def has_outcome(self) -> bool:
        return self.has_result or (self.work is not None and self.work.has_outcome)


def _is_title(part: Reading) -> bool:
    """Whether it announces a procedure of its own, as "Work-up" or "HPLC conditions" do not."""
    return part.role is Role.LEAD_IN or part.label is not None or (part.role is Role.HEADING and part.names_a_product)


def _replaces(part: Reading, earlier: Reading) -> bool:
    """Whether `earlier` heads a sibling that had no body, or a section, and not a parent."""
    if part.label is None or earlier.role is Role.LEAD_IN:
        return False
    if earlier.label is None:
        return False
    if (part.label.kind, part.label.is_bare) != (earlier.label.kind, earlier.label.is_bare):
        return part.label.kind == "example" and not part.label.is_bare
    number, parent = part.label.number, earlier.label.number
    is_child = number.startswith(parent) and not number[len(parent) :][:1].isdigit()
    return not is_child and number[0].isdigit() == parent[0].isdigit()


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
        if self._is_in_claims(part):
            self._close()
            return
        divided = self.blank_lines_divide and part.paragraph.after_blank_line
        if divided:
            self.end_block()
        if part.label and not part.label.is_step:
            self.in_other_field = bool(_OTHER_EXAMPLE.match(part.label.kind))
        match part.role:
            case Role.WORK if part.is_surely_work or not self.in_other_field:
                self._place(part, self._begins_anew(part, divided))
            case Role.ENTRY:
                self._place(part, not self._is_one_of_the_products(part))
            case Role.DATA:
                self._read_data(part)
            case Role.TABLE:
                self._read_table(part)
            case Role.FOREIGN | Role.WORK:
                self._close()
                self.in_other_field |= part.cues.other_fields > 0 and part.cues.verbs == 0 and part.cues.words < 15
            case Role.PROSE if self._goes_on(part):
                self._place(part, False)
            case _:
                self._hold(part)

    def end_block(self) -> None:
        """A few stray lines before a blank line or the text's end belong to the procedure before them."""
        is_stray = len(self.pending) <= _MOST_STRAY_PARAGRAPHS and not any(part.label for part in self.pending)
        if self.current and is_stray and not any(self._is_divided(part) for part in self.pending):
            self._place(None, False)

    def _is_divided(self, part: Reading) -> bool:
        return self.blank_lines_divide and part.paragraph.after_blank_line

    def _is_in_claims(self, part: Reading) -> bool:
        if _CLAIMS.match(part.text):
            self.in_claims = True
        elif self.in_claims and part.role is Role.HEADING:
            self.in_claims = not (_DESCRIPTION.match(part.text) or (part.label and "example" in part.label.kind))
        return self.in_claims

    def _close(self) -> None:
        self.current, self.pending = None, []

    def _hold(self, part: Reading) -> None:
        if part.role is Role.PROSE:
            strays = sum(earlier.role is Role.PROSE for earlier in self.pending)
            if strays >= _MOST_STRAY_PARAGRAPHS:
                self._close()
        elif part.label:
            replaced = [i for i, earlier in enumerate(self.pending) if _replaces(part, earlier)]
            if replaced:
                self.current, self.pending = None, self.pending[: replaced[0]]
        if len(self.pending) >= 12:
            self._close()
        self.pending.append(part)

    def _headings(self, body: Reading) -> list[Reading]:
        """The pending paragraphs that lead up to `body`."""
        parts = [*self.pending, body]
        first = len(self.pending)
        for i in range(first - 1, -1, -1):
            part, later = parts[i], parts[i + 1 :]
            if part.role is Role.PROSE:
                if len(part.text) > _LONGEST_INTRODUCTION or any(map(_is_title, later)):
                    break
            elif any(_replaces(other, part) for other in later):
                break
            elif _is_title(part) or (part.role is Role.HEADING and not any(other.label for other in later)):
                first = i
        return self.pending[first:]

    def _place(self, part: Reading | None, anew: bool) -> None:
        if part and (anew or self.current is None):
            self.current, self.pending = _Procedure(), self._headings(part)
            self.procedures.append(self.current)
            self.in_other_field = False
        if self.current:
            self.current.extend([*self.pending, part] if part else self.pending)
        self.pending = []

    @property
    def _is_titled(self) -> bool:
        return any(map(_is_title, self.pending))

    def _begins_anew(self, work: Reading, divided: bool) -> bool:
        current = self.current
        if current is None or self._is_titled:
            return True
        if work.label:
            # Numbered operations of one reaction have no outcome until the last.
            return not work.label.is_bare or current.has_outcome or divided or work.is_analogy
        if work.refers_back:
            return current.has_result and work.cues.quantities >= 3 and work.has_yield
        if current.has_outcome or divided:
            return (
                work.cues.quantities > 0
                and (current.has_result or divided or work.cues.quantities > 1)
                or work.is_analogy
            )
        return False

    def _goes_on(self, prose: Reading) -> bool:
        if self.current is None or prose.label or self._is_titled:
            return False
        return (
            prose.cues.operations > 0 and not prose.cues.hedges and (prose.refers_back or not self.current.has_outcome)
        )

    def _is_one_of_the_products(self, part: Reading) -> bool:
        """Whether a name with its data tells what the open procedure gave."""
        work = self.current.work if self.current else None
        if work is None or any(p.role is Role.LEAD_IN or p.label for p in (*self.pending, part)):
            return False
        return bool(_SEVERAL_PRODUCTS.search(work.text)) or (not work.has_analysis and not self.current.has_data)

    def _read_data(self, data: Reading) -> None:
        if not self._is_titled:
            if self.current:
                self._place(data, False)
            else:
                self._hold(data)
        elif data.has_analysis or data.has_yield:
            self._place(data, not self._is_one_of_the_products(data))
        else:
            self._hold(data)

    def _read_table(self, row: Reading) -> None:
        if row.cues.other_fields or re.search(r"\b[ie]c ?50|\bki\b", row.text):
            if self.current:
                while self.current.parts[-1].role in (Role.TABLE, Role.FIGURE) and len(self.current.parts) > 1:
                    self.current.parts.pop()
            self._close()
        elif any(part.role is Role.LEAD_IN for part in self.pending):
            self._place(row, self.current is None or self.current.has_result or any(p.label for p in self.pending))
        elif self.current and not any(part.label for part in self.pending):
            self._place(row, False)
        else:
            self._close()


def _may_be_a_procedure(parts: list[Reading]) -> bool:
    """For a text in which no procedure stands out: only what clearly is none is skipped."""
    if len(parts) > 6 or any(part.is_foreign or _CLAIMS.match(part.text) for part in parts):
        return False
    if any(part.cues.operations + part.cues.transformations + part.cues.quantities for part in parts):
        return True
    return len(parts) == 1 and len(parts[0].text) <= _LONGEST_SENTENCE


def find_procedures(text: str) -> list[tuple[int, int]]:
    """The start and end offsets of each procedure, in order and not overlapping."""
    parts = [Reading(paragraph) for paragraph in paragraphs(text)]
    grouper = _Grouper(blank_lines_divide=not all(part.paragraph.after_blank_line for part in parts[1:]))
    for part in parts:
        grouper.read(part)
    grouper.end_block()
    groups = [procedure.parts for procedure in grouper.procedures]
    if not groups and parts and _may_be_a_procedure(parts):
        groups = [parts]
    return [(group[0].paragraph.start, group[-1].paragraph.end) for group in groups]
