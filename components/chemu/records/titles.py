"""The names that head a section."""

import re

from chemu.records.drafts import Item, Section
from chemu.records.passage import Passage

_ANNOUNCED = re.compile(
    r"(?:[\w ]{0,30}\b(?:preparation|synthesis|production|manufacture|formation) of:? |[^a-z§¤]*(?:[§¶]:? )?)"
)
_STANDS_ALONE = re.compile(r"[^a-z§]*$|,? ?(?:§|¤|as [§¤ ]+|salt)[^a-z]*$|:| ?- |;")
_LISTED = re.compile(r"(?:(?:,|[,;]? and) §)+")
# In "Triethylamine (TEA) salt of compound 6" the first name is only the counter-ion's.
_NAMES_A_SALT = re.compile(r"(?: \(\w+\))?(?: and \w+)? salts? of ")
_RESULT_FOLLOWS = re.compile(
    r"[,.:; ]*(?:as )?(?:¤[,.;: ]*)*(?:(?:was |is )?(?:prepared |made |obtained )?(?:starting )?(?:from|using"
    r"|via)\b|in yield|yield|[mb]\.? ?p|melting|ms\b|lc|m/z|1 ?h|nmr|esi|hrms|[(\[]m)"
)
_IS_PROSE = re.compile(r"\b(?:was|were|is|are|gave|gives|add|stir|heat|afforded|yielded|give|obtain|\w{3,}ed)\b")


def _is_looser(title: Item, name: Item) -> bool:
    """Whether a heading such as "Compound 7" or "Preparation of the amino acid" gives way to the name below it."""
    is_topic = title.before.endswith("of ") and not re.search(r"\d", title.name) and re.search(r"\d", name.name)
    return title.kind == "reference" or bool(
        title.kind == "generic" and title.aliases or is_topic and name.kind == "name"
    )


def find_title(passage: Passage, section: Section) -> list[Item]:
    """The names that head the section. Other substances in its heading are not part of the reaction."""
    titles: list[Item] = []
    for (start, end), outline in list(zip(passage.sentences, passage.outlines, strict=True))[:4]:
        items = [item for item in passage.items_in(start, end) if item.use == "input" and not item.aside]
        is_heading = not _IS_PROSE.search(outline)
        first = next((item for item in items if item.kind in ("name", "reference", "generic")), None)
        if first and is_heading and _NAMES_A_SALT.match(passage.lower, first.end, end):
            first.use, first = "ignored", None
        if (
            first
            and not titles
            and _ANNOUNCED.fullmatch(first.before)
            and not first.has("mmol")
            and not first.has("mL")
        ):
            has_result = _RESULT_FOLLOWS.match(first.after) and not re.search(
                r"\b(?:was|were|is|are)\b|gave|give", first.after
            )
            is_list = _LISTED.fullmatch(first.after) and first.after != ", §"
            if is_list and not any(item.is_measured for item in items):
                titles += items
            elif _STANDS_ALONE.match(first.after) or has_result or is_heading and first.before[-3:] == "of ":
                titles.append(first)
        elif (
            first
            and len(titles) == 1
            and outline in ("§", "§:")
            and not first.is_measured
            and _is_looser(titles[0], first)
        ):
            first.aliases |= titles.pop().aliases
            titles.append(first)
        for item in items:
            if item in titles:
                item.use = "heading"
            elif (
                is_heading
                and not section.is_entry
                and "¶;" not in outline
                and not item.is_measured
                and end < passage.end
                and passage.text[end - 1] == "\n"
                and not re.search(r"(?:from|using|with|§ and) $", item.before)
            ):
                item.use = "ignored"
        awaits_name = start == passage.start and len(titles) == 1 and titles[0].kind != "name"
        if not (is_heading or awaits_name):
            break
    return titles
