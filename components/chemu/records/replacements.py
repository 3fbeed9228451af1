"""Which of a model procedure's inputs a later run does without."""

import re
from os.path import commonprefix

from chemu.records import sorts
from chemu.records.drafts import Draft, Item, name_key
from chemu.records.roles import ROLE_WORDS, is_catalytic

_SHORTEST_SHARED_ENDING = 5
_USED_TOGETHER = re.compile(
    r"\b(?:and|with|in|into|plus|using|from|over|as|(?:add\w+|run) (?:\w+ )?to)\b(?: \w+ of)? $|, $|^$"
)
_SWAPS = re.compile(
    r"\b(?:where(?:as)?|replac|substitut|instead|place|lieu|rather|swap|exchang|chang|switch|formerly|not\b)"
)


def _shared_ending(first: Item, second: Item) -> int:
    return len(commonprefix([first.origin.key[::-1], second.origin.key[::-1]]))


def counterpart(item: Item, candidates: list[Item]) -> Item | None:
    """The one whose name ends most alike, as "4-bromobenzoyl chloride" and "benzoyl chloride" do."""
    ranked = sorted(((_shared_ending(item, each), each) for each in candidates), key=lambda pair: -pair[0])
    is_clear = (
        ranked
        and ranked[0][0] >= min(_SHORTEST_SHARED_ENDING, len(item.key))
        and not (ranked[1:] and ranked[1][0] == ranked[0][0])
    )
    return ranked[0][1] if is_clear else None


def drop_replaced(draft: Draft, offered: list[Item]) -> tuple[list[Item], set[Item]]:
    """What is left of the model's inputs, and the new inputs whose place among them is known."""
    placed = set()
    for old in draft.replaced:
        noun = old.noun or old.name
        twins = [each for each in offered if (old.keys | {name_key(noun)}) & each.keys]
        if not twins and old.kind == "name":  # perhaps with a strength or a grade before it
            twins = [each for each in offered if each.key.endswith(old.key) and len(each.key) <= len(old.key) + 3]
        if not twins and (old.noun or not old.is_specific):
            by_role = ROLE_WORDS.get(noun.lower())
            pool = [each for each in offered if each.role == (by_role or "reactant")]
            pool = [each for each in pool if sorts.is_a(each.origin.name, noun)] or pool
            twin = pool[0] if len(pool) == 1 else counterpart(old, pool)
            twins = [twin] if twin else []
        if twins and not old.replacement:
            new = [
                each for each in draft.with_role(twins[0].role) if not any(each.keys & other.keys for other in offered)
            ]
            old.replacement = new[0] if len(new) == 1 else None
        if twins and old.replacement:
            is_reactant = old.replacement.role == "reactant" and not is_catalytic(twins[0], offered)
            old.replacement.role = "reactant" if is_reactant else twins[0].role
            placed.add(old.replacement)
        elif not twins:
            # It may be there under another name.
            role = old.replacement.role if old.replacement else None
            twins = [each for each in offered if each.role == role and role != "reactant"]
        offered = [each for each in offered if each not in twins]
    return offered, placed


def _is_set_against(old: Item, new: list[Item]) -> bool:
    """Whether it stands next to a new input, but not in any of the ways in which inputs are used together."""
    if _SWAPS.search(old.before + old.after) or old.citation and not sorts.is_solvent(old.name):
        return True
    later = next((each for each in new if each.previous is old), old if old.previous in new else None)
    return later is not None and old.role == "reactant" and not _USED_TOGETHER.search(later.before.rpartition("§")[2])


def notice_replaced(draft: Draft, model: Draft) -> None:
    """Whatever the wording of a replacement, what goes is something that the model has and this run does not weigh."""
    known = {key for item in model.inputs for key in item.keys}
    new = [item for item in draft.inputs if item.is_specific and not item.keys & known and item.role != "workup"]
    old = [item for item in draft.inputs if item.keys & known and not item.is_measured and _is_set_against(item, new)]
    if not draft.replaced and new and len(old) == 1:
        old[0].replacement = min(new, key=lambda item: abs(item.start - old[0].start))
        draft.inputs.remove(old[0])
        draft.replaced.append(old[0])
