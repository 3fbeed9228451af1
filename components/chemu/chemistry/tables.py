"""Compact ways to write the tables that the readers of names work from."""

import re
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
Replacement = str | Callable[[re.Match[str]], str]
Rules = list[tuple[re.Pattern[str], Replacement]]


def by_word(rows: dict[str, T]) -> dict[str, T]:
    """{"a b": 1} is {"a": 1, "b": 1}."""
    return {word: value for words, value in rows.items() for word in words.split()}


def rules(*pairs: tuple[str, Replacement], flags: int = 0) -> Rules:
    return [(re.compile(pattern, flags), replacement) for pattern, replacement in pairs]


def rewritten(text: str, by: Rules) -> str:
    for pattern, replacement in by:
        if pattern.search(text):  # Much quicker than a `sub` that finds nothing.
            text = pattern.sub(replacement, text)
    return text
