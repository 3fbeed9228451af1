"""Short texts, which users pass because they want them read: there the benefit of the doubt goes to a procedure."""

from chemu.text.cues import MARKUSH, count_cues, count_systematic_names, names_a_chemical
from chemu.text.paragraph_roles import Reading, Role

_MOST_PARAGRAPHS, _MOST_LEFT_OVER = 6, 2
_LONGEST_SENTENCE = 300


def may_be_a_procedure(parts: list[Reading]) -> bool:
    """For a short text in which no procedure stands out: only what clearly is none is skipped."""
    if not 0 < len(parts) <= _MOST_PARAGRAPHS or any(part.is_claim or part.opens_claims for part in parts):
        return False
    text = " ".join(part.text for part in parts)
    cues = count_cues(text)
    actions = cues.operations + cues.transformations
    if any(part.role is Role.FOREIGN for part in parts):
        return cues.other_fields <= 1 + cues.chemistry and cues.quantities > 0 and actions > 0
    if any(part.role is Role.GENERAL for part in parts):
        is_specific = count_systematic_names(text) >= 2 or cues.quantities + cues.operations >= 7
        return actions >= 2 and is_specific and (cues.hedges < 4 or not MARKUSH.search(text))
    if len(parts) == 1 and len(text) <= _LONGEST_SENTENCE:
        return actions + cues.quantities > 0 or parts[0].is_analogy or not cues.hedges
    tells_of_work = actions > 0 or any(part.has_result or part.is_analogy for part in parts)
    return cues.quantities > 0 or (tells_of_work and names_a_chemical(text))


def is_excerpt(parts: list[Reading], procedure: list[Reading]) -> bool:
    """Whether the text is just this procedure, with a little around it that the rules could not place."""
    if len(parts) - len(procedure) > _MOST_LEFT_OVER:
        return False
    first = parts.index(procedure[0])
    rest = parts[:first] + parts[first + len(procedure) :]
    return not any(
        part.role in (Role.FOREIGN, Role.GENERAL) or (part.label and not part.label.is_bare) or part.opens_claims
        for part in rest
    )
