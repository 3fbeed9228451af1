"""The volume of a mixture of solvents, which is not that of the one named next to it."""

import re
from collections.abc import Iterator

from chemu.chemistry.quantities import Quantity
from chemu.records.drafts import Item
from chemu.records.passage import Passage
from chemu.records.sorts import is_solvent

_MARK = re.compile(r"§ ?[/:-] ?(?:distilled )?$")
_LISTED = re.compile(r"(?:mixture|mix|solvent) of (?:§, )*§(?:,|,? and) $")
_PART = r"\d{1,3}(?:\.\d{1,2})?"
_RATIO = re.compile(rf"(?<![\d./:]){_PART}(?: ?[:/] ?{_PART}){{1,3}}(?![\d%])")
_FARTHEST_RATIO = 30


def _mixtures(items: list[Item]) -> Iterator[list[Item]]:
    group: list[Item] = []
    for item in items:
        if not (group and item.previous is group[-1] and (_MARK.search(item.before) or _LISTED.search(item.before))):
            if len(group) > 1:
                yield group
            group = []
        group.append(item)
    if len(group) > 1:
        yield group


def _volumes(passage: Passage, group: list[Item], whole: Quantity) -> list[float] | None:
    """By the ratio that stands with the names. In "(20/2/2 mL)" the ratio is itself the volumes."""
    sentence = passage.sentence_at(group[0].start)
    start = max(sentence[0], group[0].start - _FARTHEST_RATIO, group[0].previous.reach if group[0].previous else 0)
    end = min(sentence[1], max(group[-1].reach, group[-1].end + _FARTHEST_RATIO // 2))
    for ratio in _RATIO.finditer(passage.text, start, end):
        parts = [float(part) for part in re.split("[:/]", ratio[0])]
        if len(parts) == len(group) and all(parts):
            is_volumes = ratio.start() < whole.start < ratio.end()
            return [whole.value * part / (parts[-1] if is_volumes else sum(parts)) for part in parts]
    return None


def share_volumes(passage: Passage, items: list[Item]) -> None:
    """ "THF/water (3:1, 20 mL)" is 15 mL and 5 mL. Without a ratio, neither has a known volume."""
    for group in _mixtures(items):
        owners = [item for item in group if item.is_measured]
        if len(owners) != 1 or owners[0].has("mmol") or not any(is_solvent(item.name) for item in group):
            continue
        found = [each for each in owners[0].amounts if each.unit == "mL"]
        if len(found) == len(group):  # "(5 mL/1 mL)"
            shares = found
        elif len(found) != 1:
            continue
        elif found[0].upper is None and (volumes := _volumes(passage, group, found[0])):
            shares = [found[0]._replace(value=float(f"{volume:.4g}")) for volume in volumes]
        elif all(is_solvent(item.name) for item in group) and _MARK.search(group[-1].before):
            shares = []
        else:
            continue
        owners[0].amounts = [each for each in owners[0].amounts if each not in found]
        for item, share in zip(group, shares, strict=False):
            item.amounts.append(share)
