"""Compact ways to write the tables that the readers of names work from."""

import re
from typing import TypeVar

T = TypeVar("T")
Rules = list[tuple[re.Pattern[str], str]]


def by_word(rows: dict[str, T]) -> dict[str, T]:
    """{"a b": 1} is {"a": 1, "b": 1}."""
    return {word: value for words, value in rows.items() for word in words.split()}


def rules(*pairs: tuple[str, str], flags: int = 0) -> Rules:
    return [(re.compile(pattern, flags), replacement) for pattern, replacement in pairs]


def rewritten(text: str, by: Rules) -> str:
    for pattern, replacement in by:
        text = pattern.sub(replacement, text)
    return text
