"""Which of the paragraphs before a procedure's first one head it."""

from chemu.text.paragraph_roles import Reading, Role

_LONGEST_INTRODUCTION = 700


def _replaces(later: Reading, earlier: Reading) -> bool:
    """Whether `earlier` heads a sibling of `later` that had no body, as against a parent."""
    new, old = later.label, earlier.label
    if new is None or old is None or earlier.role is Role.LEAD_IN:
        return False
    if (new.kind, new.is_bare) != (old.kind, old.is_bare):
        is_remark = later.paragraph.text.startswith("(")  # "(Example 3)" after a step's title
        return (
            new.kind == "example"
            and not is_remark
            and (old.kind.endswith("example") or old.is_step and not old.is_bare)
        )
    is_child = new.number.startswith(old.number) and not new.number[len(old.number) :][:1].isdigit()
    return not is_child and new.number[0].isdigit() == old.number[0].isdigit()


def _is_section_or_name(part: Reading, previous: Reading | None, later: list[Reading]) -> bool:
    """Whether a heading without a label belongs to what follows it."""
    if previous and any(_replaces(other, previous) for other in later):
        return False
    if part.text.lstrip("([<").startswith(("preparation", "synthesis", "general")):
        return True
    if any(other.role in (Role.PROSE, Role.GENERAL) for other in later):
        return False
    # A name before an example's label is the end of a list.
    return not (part.names_a_product and any(other.label and not other.label.is_step for other in later))


def headings_of(body: Reading, before: list[Reading]) -> list[Reading]:
    """The last paragraphs of `before`: headings, with any figures and short introductions between them."""
    first, later = len(before), [body]
    for i, part in reversed(list(enumerate(before))):
        if any(_replaces(other, part) for other in later) or len(part.text) > _LONGEST_INTRODUCTION:
            break
        if part.label or part.role is Role.LEAD_IN:
            first = i
        elif part.role is Role.HEADING:
            is_next_to_it = part.is_title or all(other.role is Role.FIGURE for other in before[i + 1 : first])
            if is_next_to_it and _is_section_or_name(part, before[i - 1] if i else None, later):
                first = i
        elif part.role is not Role.FIGURE and any(other.label and other.label.kind == "example" for other in later):
            break
        later.append(part)
    return before[first:]
