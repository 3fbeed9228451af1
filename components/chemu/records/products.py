"""A reaction's products, each once however often and however vaguely it is named."""

import re

from chemu.chemistry.quantities import Quantity
from chemu.records import sorts
from chemu.records.amounts import is_crop
from chemu.records.drafts import Draft, Item, head_of
from chemu.records.forms import is_salt_alone, note_form
from chemu.records.passage import Passage, within
from chemu.records.stages import SEPARATES, is_salt_of, same_substance
from chemu.records.yields import find_yields, give_yields

_OF_PRODUCT = re.compile(r"(?i:yield|weigh|amount|obtain|isolat|give|gave|afford)")
_FREED = re.compile(r"(?:to|gave|give|liberate|as) the free (?:base|amine|acid)")
_NUMBER = re.compile(r"(?:compound|cpd)?((?:[ivx]+[a-z]?)?\d+[a-z]?)")
_LONGEST_MENTION = 2000
_NEUTRALISED = re.compile(r"acidif|basif|neutrali|made (?:basic|alkaline|acid)")


def _identify(text: str, mentions: list[Item], titles: list[Item], inputs: list[Item], is_last: bool) -> list[Item]:
    """Merges the mentions of one substance into the one that names it best."""
    named: list[Item] = []
    for item in mentions:
        if item.kind not in ("name", "reference") or is_salt_alone(item):
            continue
        twin = next((each for each in named if same_substance(each, item) or is_salt_of(item, each)), None)
        if twin is None:
            named.append(item)
        elif item.kind == "name" and (twin.kind != "name" or is_salt_of(item, twin)):
            named[named.index(twin)] = twin.merged_into = item
        else:
            item.merged_into = twin
    # Starting material that turns up again beside a product has been recovered.
    fresh = [item for item in named if not any(same_substance(item, each) for each in inputs)]
    if fresh:
        for item in mentions:
            if head_of(item) in named and head_of(item) not in fresh:
                item.use = "recovered"
        named = fresh
    # "Compounds 32-37 were made alike" tells of other runs.
    for item in [each for each in named[1:] if each.name.startswith(("Compounds ", "Examples ")) and not each.amounts]:
        item.use = "ignored"
        named.remove(item)
    unnamed = [item for item in mentions if item.use == "product" and not item.merged_into and item not in named]
    pointer = next((item for item in reversed(unnamed) if item.kind == "title"), None)
    if (
        pointer
        and named
        and all(
            item.start > pointer.start
            and (re.search(r"(?:and|with|by) $", item.before) or SEPARATES.search(text, pointer.end, item.start))
            for item in named
        )
    ):
        named.insert(0, pointer)
    isomers = [item for item in unnamed if sorts.is_isomer(item.name) and re.match(r"[;:,] yield", item.after)]
    if not named and len(isomers) > 1:
        named = isomers
    elif not named and len(titles) > 1:
        named = list(titles)
    elif not named and (unnamed or titles and is_last):
        named = [
            pointer
            or (
                titles[0]
                if titles and is_last
                else next((each for each in reversed(unnamed) if each.is_measured), unnamed[-1])
            )
        ]
    for item in unnamed:
        if item not in named:
            earlier = [each for each in named if each.start < item.start]
            item.merged_into = earlier[-1] if earlier else named[0]
            if is_salt_alone(item):
                item.merged_into.salt = item.name
    return named


def _is_numbered_otherwise(product: Item, title: Item) -> bool:
    """Under the heading "4-Bromoaniline (9)", "compound 4" is only on the way there."""
    own, titled = ({match[1] for match in map(_NUMBER.fullmatch, each.keys) if match} for each in (product, title))
    return product.kind == "reference" and bool(own and titled) and own.isdisjoint(titled)


def _tie_to_title(product: Item, titles: list[Item], is_sole: bool) -> None:
    title = next((each for each in titles if same_substance(each, product) or is_salt_of(each, product)), None)
    if title is product:
        return
    if title is None and is_sole and len(titles) == 1 and not _is_numbered_otherwise(product, titles[0]):
        title = titles[0]
        if product.kind == "name":
            product.second_spelling = title
    if title:
        product.aliases |= title.aliases
        product.racemic |= title.racemic or bool(re.fullmatch("rac|rel|±|dl", title.key.removesuffix(product.key)))
        if product.kind != "name":
            product.refer_to(title)
        elif same_substance(title, product):
            product.salt = product.salt or title.salt


def _stray_mass(passage: Passage, start: int, end: int) -> list[Quantity]:
    """ "Yield: 2.5 g (10 mmol)"."""
    near = passage.items_in(start - _LONGEST_MENTION, end + _LONGEST_MENTION)
    taken = {amount for item in near if item.kind != "vague" or item.use == "recovered" for amount in item.amounts}
    for mass in reversed(passage.quantities_in(start, end)):
        if mass.unit == "g" and mass not in taken and not within(mass.start, passage.unrelated):
            sentence = passage.sentence_at(mass.start)
            if (
                _OF_PRODUCT.search(passage.text, *sentence)
                or "%" in passage.text_after(mass.end, 12)
                or is_crop(passage, mass)
            ):
                moles = [each for each in passage.quantities_in(mass.end, mass.end + 6) if each.unit == "mmol"]
                return [mass, *moles]
    return []


def _result_end(passage: Passage, mentions: list[Item], shares: list[Quantity], end: int) -> int | None:
    """The end of the sentence that names and weighs the product, if nothing is weighed or named after it."""
    last = next((item for item in reversed(mentions) if item.is_specific and not is_salt_alone(item)), None)
    if last is None:
        return None
    start, stop = passage.sentence_at(last.start)
    is_weighed = last.is_measured or any(start <= share.start < stop for share in shares)
    is_final = not any(share.start >= stop for share in shares) and not _stray_mass(passage, stop, end)
    return (
        stop
        if is_weighed and is_final and not any(each.is_measured and each.start >= stop for each in mentions)
        else None
    )


def _is_further_crop(passage: Passage, item: Item) -> bool:
    return item.name == "crop" and bool(re.search("second|third|further|additional", passage.text_before(item.start)))


def _is_passing_salt(passage: Passage, salt: Item, last: Item, end: int) -> bool:
    """Whether it is freed again, or reacted on, before the product is named for the last time."""
    if _FREED.search(passage.lower, salt.end, end):
        return True
    later = [each for each in passage.items_in(salt.reach, last.start) if each.use == "input" and each.kind == "name"]
    return (
        last.is_specific
        and not is_salt_alone(last)
        and (
            bool(_NEUTRALISED.search(passage.lower, salt.end, last.start))
            or any(not (sorts.is_solvent(each.name) or sorts.is_workup_aid(each.name)) for each in later)
        )
    )


def find_products(passage: Passage, draft: Draft, titles: list[Item], is_last: bool) -> None:
    items = passage.items_in(draft.start, draft.end)
    mentions = [item for item in items if item.use == "product"]
    for item in mentions:
        if is_salt_alone(item) and _is_passing_salt(passage, item, mentions[-1], draft.end):
            item.use = "ignored"
        elif item.salt and not item.is_specific and _is_passing_salt(passage, item, mentions[-1], draft.end):
            item.salt = None
    yields = find_yields(passage, draft.start, draft.end)
    result_end = _result_end(passage, mentions, [share for share, _ in yields], draft.end)
    for item in mentions:
        if result_end and item.start >= result_end and is_salt_alone(item):
            item.use = "ignored"
    mentions = [item for item in mentions if item.use == "product"]
    if not mentions and not (titles and is_last) and yields and yields[-1][0].value:
        # Only the yield tells that something was obtained.
        share, owner = yields[-1]
        word = re.compile(r"(?i:yield)").search(passage.text, *passage.sentence_at(share.start))
        start, end = word.span() if word else (share.start, share.end)
        mentions = [owner or Item(start, end, passage.text[start:end], "vague")]
        mentions[0].use = "product"
    inputs = [item for item in items if item.use == "input" and item.is_measured]
    draft.products = _identify(passage.text, mentions, titles if is_last else [], inputs, is_last)
    if not draft.products:
        return
    yields = [(share, owner) for share, owner in yields if not (owner and owner.use == "recovered")]
    mentions = [item for item in mentions if item.use == "product"]
    mentions = sorted({*mentions, *draft.products}, key=lambda item: item.start)
    for item, following in zip(mentions, [*mentions[1:], None], strict=True):
        product = head_of(item)
        stop = passage.sentence_at(item.start)[1] if item.use == "heading" else draft.end
        if item.start >= passage.start:
            stop = min(stop, following.start) if following and head_of(following) is not product else stop
            note_form(passage, item, stop, result_end)
        product.salt, product.racemic = item.salt or product.salt, item.racemic or product.racemic
        product.aliases |= item.aliases
    weighed = {
        head_of(item): list(item.amounts)
        for item in mentions
        if item.is_measured and not _is_further_crop(passage, item)
    }
    give_yields(passage, mentions, yields, draft.end)
    for product in draft.products:
        if len(draft.products) == 1:
            last = max(
                [
                    mentions[-1].reach if product in weighed else draft.start,
                    *(each.end for each in weighed.get(product, [])),
                    *(each.reach for each in mentions if _is_further_crop(passage, each) and product in weighed),
                ]
            )
            product.amounts = _stray_mass(passage, last, draft.end) or weighed.get(product, [])
        elif not product.amounts and product.yield_percent and re.match(r"[;:,] yield", product.after):
            product.amounts = _stray_mass(passage, product.reach, product.yield_percent.end)
        elif not product.amounts and product.yield_percent is None:
            product.amounts = weighed.get(product, [])
        product.amounts = [amount for amount in product.amounts if amount.unit != "%"]
        product.role = "product"
        _tie_to_title(product, titles, is_last and (len(draft.products) == 1 or product.kind == "title"))
