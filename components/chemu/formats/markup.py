"""The walk through a tree of XML or HTML that finds its text."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from lxml import etree

from chemu.formats.builder import Builder, image, superscript
from chemu.formats.document import BlockKind

Element = Any
Role = Literal[
    "title", "heading", "paragraph", "claim", "table", "line", "break", "verbatim", "image", "sub", "sup", "skip"
]
_LINE_END = re.compile(r"[\t\r\n]")


def roles(**tags: str) -> dict[str, Any]:
    """From each role's tags, to each tag's role."""
    return {tag: role.rstrip("_") for role, names in tags.items() for tag in names.split()}


def whole_number(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch(r"\s*[0-9]{1,6}\s*", value) else default


@dataclass(frozen=True)
class Dialect:
    """What a format's elements mean. An element with no role is inline."""

    roles: Mapping[str, Role]
    label: Callable[[Element], str | None]
    table: Callable[[Element], str]


class _Walk:
    def __init__(self, dialect: Dialect, add: Callable[[BlockKind, str, str | None], None], kind: BlockKind) -> None:
        self.dialect, self.add = dialect, add
        self.open: list[tuple[BlockKind, str | None]] = [(kind, None)]
        self.parts: list[str] = []
        self.verbatim = 0

    def write(self, text: str | None) -> None:
        if text:
            self.parts.append(text if self.verbatim else _LINE_END.sub(" ", text))

    def flush(self) -> None:
        if self.parts:
            kind, label = self.open[-1]
            self.add(kind, "".join(self.parts), label)
            self.parts = []

    def start(self, element: Element, role: Role | None) -> bool:
        """Whether to go inside."""
        kind, label = self.open[-1]
        match role:
            case "skip":
                return False
            case "image":
                self.parts.append(image(self.dialect.label(element) or ""))
                return False
            case "table":
                self.flush()
                self.add("table", self.dialect.table(element), self.dialect.label(element) or label)
                return False
            case "title" | "heading" | "claim" | "paragraph":
                self.flush()
                if kind in ("title", "heading", "claim"):
                    self.open.append((kind, label or self.dialect.label(element)))
                else:
                    self.open.append((role, self.dialect.label(element) or label))
            case "line" | "break" | "verbatim":
                self.parts.append("\n")
                self.verbatim += role == "verbatim"
            case "sub" if self.parts and not self.verbatim:
                self.parts[-1] = self.parts[-1].rstrip(" ")
            case "sup" if len(element) < 2:
                self.write(superscript("".join(self.parts[-2:]), "".join(element.itertext())))
                return False
        self.write(element.text)
        return True

    def end(self, role: Role | None) -> None:
        if role in ("title", "heading", "claim", "paragraph"):
            self.flush()
            self.open.pop()
        elif role in ("line", "verbatim"):
            self.parts.append("\n")
            self.verbatim -= role == "verbatim"

    def run(self, root: Element) -> None:
        events = etree.iterwalk(root, events=("start", "end"))
        for event, element in events:
            role = self.dialect.roles.get(element.tag)
            if event == "end":
                self.end(role)
                self.write(None if element is root else element.tail)
            elif not self.start(element, role):
                events.skip_subtree()
        self.flush()


def add_blocks(builder: Builder, root: Element, dialect: Dialect, kind: BlockKind = "paragraph") -> None:
    """The tree must hold no comments or processing instructions."""
    _Walk(dialect, builder.add, kind).run(root)


def cell_text(cell: Element, dialect: Dialect) -> str:
    if not len(cell):
        return cell.text or ""
    texts: list[str] = []
    _Walk(dialect, lambda kind, text, label: texts.append(text), "paragraph").run(cell)
    # A line that ends in a hyphen was broken inside a name.
    return re.sub(r"(?<=\S-) *\n\s*", "", "\n".join(texts))
