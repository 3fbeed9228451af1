"""Finds a section's title, and cuts the section where a second reaction begins."""

import re
from itertools import pairwise

from chemu.records import sorts
from chemu.records.drafts import Item, Section
from chemu.records.forms import is_salt_alone
from chemu.records.passage import Passage
from chemu.records.roles import WORKUP_VERB

_ANNOUNCED = re.compile(
    r"(?:[\w ]{0,30}\b(?:preparation|synthesis|production|manufacture|formation) of:? |[^a-z§¤]*(?:[§¶]:? )?)"
)
_STANDS_ALONE = re.compile(r"[^a-z§]*$|,? ?(?:§|¤|as [§¤ ]+|salt)[^a-z]*$|:| ?- |;")
_RESULT_FOLLOWS = re.compile(
    r"[,.:; ]*(?:as )?(?:¤[,.;: ]*)*(?:(?:was |is )?(?:prepared |made |obtained )?(?:starting )?(?:from|using"
    r"|via)\b|in yield|yield|[mb]\.? ?p|melting|ms\b|lc|m/z|1 ?h|nmr|esi|hrms|[(\[]m)"
)
_IS_PROSE = re.compile(r"\b(?:was|were|is|are|gave|gives|add|stir|heat|afforded|yielded|give|obtain|\w{3,}ed)\b")
_REACTS = re.compile(
    r"\b(?i:reflux(?:ed|ing)|hydrogenat|react(?:ed|ing|ion (?:with|of))|reduc(?:ed(?! pressure)|tion)"
    r"|oxid[ia][szt]|hydroly[sz]|saponif|cycli[sz]|heat(?:ed|ing)|treat|\w+ylat(?:ed|ion)|irradiat|deprotect"
    r"|rearrang|dehydrat|pyroly|thermoly|converted)"
)
_FROM = re.compile(r"(?: as ¤)?,? (?:was \w+ )?(?:starting )?(?:from|using) §")
SEPARATES = re.compile(
    r"(?i:(?:further|additional) elution|elut\w+ (?:next|second|later)|(?:second|later|next) (?:fraction|band"
    r"|peak|crop)|mother liquor|continued elution)"
)
_RERUN = re.compile(r"\b(?:The|This) (?:synthesis|reaction|preparation|experiment) was repeated (?:using|with|on)\b")
_SPECTRUM = re.compile(
    r"NMR(?: spectrum| analysis)? (?:show|indicat|confirm|reveal)|According to (?:the )?(?:1 ?H[- ]?)?NMR"
    r"|The (?:singlet|doublet|triplet|multiplet|signal) at"
)
_HANDLES = re.compile(r"\b(?:add|treat|dissolv|stir|heat|reflux|charg|react(?:ed|ing))")
_YIELD = re.compile(r"\b[Yy]ield\b|%\)")
_ALIQUOT = re.compile(r"\baliquot\b")
_ANALYSED = re.compile(r"\b(?:analy[sz]ed|assayed|to determine)\b")
_BORROWED = re.compile(
    r"(?i:\b(?:known|literature|previously|earlier|beforehand|had been|published|reported|elsewhere|starting"
    r"|used (?:above|here|as|in this)|itself|purchased|commercial\w*)\b|\b(?:WO|EP|U\.S\.|J\.) ?\w)"
)
_SHARED_ENDING = 12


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
            if _STANDS_ALONE.match(first.after) or has_result or is_heading and first.before[-3:] == "of ":
                titles.append(first)
            elif re.fullmatch(r"(?:(?:,| and|, and) §)+", first.after) and not any(item.is_measured for item in items):
                titles += items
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


def same_substance(first: Item, second: Item) -> bool:
    return bool(first.keys & second.keys)


def is_salt_of(salt: Item, base: Item) -> bool:
    if salt.kind != "name" or base.kind != "name":
        return False
    rest = salt.key.removeprefix(base.key)
    return (
        rest != salt.key
        and bool(re.fullmatch(r"\w{0,24}(?:ide|ate|salt|hcl)", rest))
        and not re.search("oxide|amide|azide", rest)
    )


def drop_borrowed_syntheses(passage: Passage) -> None:
    """ "The oxime used above was made from A and B in 95% yield" tells of an input, and is no reaction of ours."""
    for aside in passage.asides:
        if not aside.owner and re.search(
            r"\bhad (?:been|given)\b|\b(?:was|were) (?:prepared|made|obtained) (?:from|by)",
            passage.text[aside.start : aside.end],
        ):
            passage.unrelated.append((aside.start, aside.end))
            for each in passage.items_in(aside.start, aside.end):
                each.use = "ignored"
    products = [item for item in passage.items if item.use == "product"]
    subjects = [item for item in passage.items if item.use == "input" and item.is_loose and not item.previous]
    for item in (*products, *subjects):
        start, end = passage.sentence_at(item.start)
        others = [each for each in passage.items_in(start, end) if each is not item]
        is_made = re.match(
            r"[^§]{0,60}\b(?:prepared|made|obtained|synthesi[sz]ed|produced)\b", item.after
        ) or item.before.endswith("had given ")
        if not is_made or any(each.has("mmol") or each.has("g") for each in others):
            continue
        is_used = any(
            each.use == "input" and same_substance(each, item) and not start <= each.start < end
            for each in passage.items
        )
        has_rival = any(
            each.is_specific and not start <= each.start < end and not same_substance(each, item) for each in products
        )
        is_borrowed = item.use == "product" and item.kind != "title" and _BORROWED.search(passage.text, start, end)
        if has_rival and (is_used or is_borrowed):
            passage.unrelated.append((start, end))
            for each in others:
                each.use = "ignored"
            item.use = "ignored" if is_used or not item.is_specific else "input"
            item.tag, item.amounts = "STARTING_MATERIAL", []


def drop_rerun(passage: Passage) -> None:
    """A remark that the same was run on another scale must not mix its amounts and yield with the first run's."""
    rerun = _RERUN.search(passage.text, passage.start, passage.end)
    if not rerun or not any(each.unit == "%" for each in passage.quantities_in(passage.start, rerun.start())):
        return
    earlier, later = passage.items_in(passage.start, rerun.start()), passage.items_in(rerun.start(), passage.end)
    known = {key for item in earlier if item.is_measured for key in item.keys}
    weighed = [item for item in later if item.use == "input" and item.kind == "name" and item.is_measured]
    is_same = weighed and all(item.keys & known for item in weighed)
    if is_same and not any(item.use == "product" and item.is_specific for item in later):
        passage.unrelated.append((rerun.start(), passage.end))
        for item in later:
            item.use = "ignored"


def drop_analyses(passage: Passage) -> None:
    """What a remark on a spectrum names, or a test on an aliquot of the product uses, is not put in."""
    text = passage.text
    stretches = [
        bounds
        for bounds in passage.sentences
        if _SPECTRUM.search(text, *bounds)
        and not (_HANDLES.search(text, *bounds) or WORKUP_VERB.search(passage.lower, *bounds))
    ]
    result = _YIELD.search(text, passage.start, passage.end)
    if result and (aliquot := _ALIQUOT.search(text, result.end(), passage.end)):
        analysis = _ANALYSED.search(text, aliquot.end(), passage.end)
        goes_on = any(
            each.use == "product" and each.is_measured for each in passage.items_in(aliquot.end(), passage.end)
        )
        if analysis and not goes_on:
            stretches.append((aliquot.start(), passage.sentence_at(analysis.start())[1]))
    for bounds in stretches:
        for item in passage.items_in(*bounds):
            if item.use == "input":
                item.use = "ignored"


def _second_reaction_start(passage: Passage, first: Item, second: Item) -> int | None:
    if same_substance(first, second) or is_salt_of(second, first) or is_salt_alone(second):
        return None
    if all(
        _FROM.match(item.after) or re.match(r" \([^()]*\bfrom ", passage.text_after(item.end, 50))
        for item in (first, second)
    ):
        return min([second.start, *(amount.start for amount in second.amounts)])
    end = (
        passage.sentence_at(second.start)[1]
        if re.match(r" (?:was|is|were|are) (?:\w+ )?(?:prepared|made|obtained|synth)", second.after)
        else second.start
    )
    if SEPARATES.search(passage.text, first.reach, second.start):
        return None
    # What follows "X was prepared from" makes X, and so does the rest, unless it names something else.
    if re.match(r" (?:was|is) (?:\w+ )?(?:prepared|made|obtained|synth)\w* (?!as ¤|in yield)\w", first.after):
        is_next = second.kind == "name" and second.start > passage.sentence_at(first.start)[1]
        return passage.sentence_at(first.start)[1] if is_next and (first.is_measured or "§" in first.after) else None
    fresh = [
        item
        for item in passage.items_in(first.reach, end)
        if item.use == "input"
        and item.is_specific
        and not item.aside
        and not sorts.is_solvent(item.name)
        and not sorts.is_workup_aid(item.name)
        and (
            re.match(" (?:g[ia]ve|afford|yield|furnish|provid|produce)", item.after)
            or item.is_measured
            or item.tag in ("STARTING_MATERIAL", "REAGENT_CATALYST")
            or item.tag is None
            and not sorts.is_reagent(item.name)
        )
    ]
    verb = _REACTS.search(passage.text, first.reach, second.start)
    is_made_from_it = re.search(r"(?:reduc|oxidi[sz]|hydroly[sz]|cycli[sz]|hydrogenat)ed to $", second.before)
    if not fresh and not (verb and (second.kind == "name" or is_made_from_it and second.kind == "title")):
        return None
    if second.salt and second.kind == "title" and all(re.search(r"(?i)hcl|acid|hydrogen", item.name) for item in fresh):
        return None
    opening = min([second.start, *(item.start for item in fresh), *([verb.start()] if verb else [])])
    sentence_end = passage.sentence_at(first.start)[1]
    if opening >= sentence_end:
        carried = re.compile(
            r"(?:^|(?<=[.\n]) ?)(?:This|It|The (?:\w+ )?(?:\w+) was (?:dissolved|taken|suspended))\b"
        ).search(passage.text, sentence_end, opening)
        return min(passage.sentence_at(opening)[0], carried.start() if carried else opening)
    turn = re.compile(r",? (?:which|that|and this|this)\b|;|, and\b").search(passage.text, first.reach, opening)
    return turn.start() if turn else first.reach


def _last_step_start(passage: Passage, product: Item) -> int | None:
    """After the last product that the text names, more may be weighed in to make what only the heading names."""
    title = next((item for item in passage.items if item.use == "heading" and item.kind == "name"), None)
    if not title or product.kind != "name" or title.key[-_SHARED_ENDING:] in product.key or is_salt_of(title, product):
        return None
    later = passage.items_in(passage.sentence_at(product.start)[1], passage.end)
    fresh = [each for each in later if each.use == "input" and each.has("mmol") and not sorts.is_common(each.name)]
    return passage.sentence_at(fresh[0].start)[0] if fresh and any(each.kind == "name" for each in fresh) else None


def stage_bounds(passage: Passage) -> list[tuple[int, int]]:
    """A reaction ends at a named product if more is put in, and another product follows."""
    products = [item for item in passage.items if item.use == "product" and (item.is_specific or item.is_measured)]
    cuts, named = [passage.start], None
    for product in products:
        if named and (cut := _second_reaction_start(passage, named, product)):
            cuts.append(cut)
            named = None
        if product.is_specific and not is_salt_alone(product):
            named = product
    if named and (cut := _last_step_start(passage, named)):
        cuts.append(cut)
    return list(pairwise([*cuts, passage.end]))
