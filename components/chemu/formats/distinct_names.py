"""Ids and file names that do not repeat."""

from collections import Counter
from collections.abc import Callable


class DistinctNames:
    """Numbers a name that comes again: "a", "a#2". Names count as the same where `key` makes them so."""

    def __init__(self, mark: str = "#", key: Callable[[str], str] = str) -> None:
        self.mark, self.key, self.uses = mark, key, Counter[str]()

    def __call__(self, wanted: str) -> str:
        name = wanted
        while self.uses[self.key(name)]:
            self.uses[self.key(wanted)] += 1
            name = f"{wanted}{self.mark}{self.uses[self.key(wanted)]}"
        self.uses[self.key(name)] += 1
        return name
