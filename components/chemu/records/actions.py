"""A reaction's steps in text order, with their substances and conditions."""

import re
from bisect import bisect_left

from chemu.chemistry import quantities
from chemu.chemistry.quantities import Quantity, Setting
from chemu.records.drafts import Action, Draft, head_of
from chemu.records.passage import Passage, within
from chemu.records.roles import WORKUP_VERB
from chemu.schema import TRIGGER_LABELS

_FINDERS = {
    "temperature": quantities.find_temperatures,
    "time": quantities.find_times,
    "atmosphere": quantities.find_atmospheres,
    "pressure": quantities.find_pressures,
    "ph": quantities.find_ph,
}
_VERB = re.compile(
    r"\b(?:added|dissolved|suspended|stirred|heated|cooled|warmed|refluxed|boiled|treated|reacted|kept"
    r"|maintained|hydrogenated|mixed|adjusted|poured|extracted|washed|dried)\b"
)
_IMPLIED = re.compile(
    r"\b(?:after(?! which)|then(?= at | for ))(?=(?P<rest> (?:(?!\b(?:was|were|is|are)\b)[^,;\n]){1,60}))"
)
_STIRS = re.compile("stir|reflux")
_WAITS = re.compile("stir|cool|warm|heat|chill")
_PROPERTY = re.compile(
    r"(?i:\b[mb]\. ?pt?\b|\b[mb]pt?\b|melt(?:ing|s|ed)|boil(?:ing|s) (?:point|range|at)|decomp|\bdec\b|softe"
    r"|\[α\]|rotation|retention|\brt ?[=:]|\btr\b|distill?(?:ed|ing|s) (?:over )?at)"
    r"(?:(?!\b(?:was|were|is|are) (?!about|\d)|[;)] )[^\n]){0,32}$"
)
_PEAK = re.compile(r"(?<![\w.])\d{2,4}(?:\.\d+)?(?![\w.]*\w| ?(?:%|°|min|nm|MHz|Hz|m?g\b))")
_SPECTRUM = re.compile(r"MS\b|[mM](?<!\w.)/[zeZ]\b|Mass spec|mass spec|\(M ?[+-]|\[M ?[+-]|M(?<!\wM)H? ?\+")
_INTENSITY = re.compile(r"(?:\d ?\([^()]{1,12}, |\()$")
_OTHER_DATA = re.compile(r"NMR|\bIR\b|\bUV\b|Anal|\b[Mm]\.? ?p\b|δ|\n")
_COMPUTED = re.compile(
    r"(?i:calc\w*|requires?|expected|theor\w*|exact mass)(?:(?![Ff]ound|obs|meas).){0,60}?(?<![\w.])\d{2,4}"
    r"(?:\.\d+)?(?!\w)"
)


def _triggers(passage: Passage, draft: Draft) -> list[Action]:
    """The tagger's, and plain verbs in sentences where it found none."""
    tags = [tag for tag in passage.tagged.between(draft.start, draft.end) if tag.label in TRIGGER_LABELS]
    actions = [Action(tag.start, tag.end, tag.label == "WORKUP", [], {}) for tag in tags]
    covered = {passage.sentence_number(tag.start) for tag in tags}
    workup = WORKUP_VERB.search(passage.lower, draft.start, draft.end)
    for verb in _VERB.finditer(passage.text, draft.start, draft.end):
        if passage.sentence_number(verb.start()) not in covered:
            actions.append(Action(*verb.span(), bool(workup and workup.start() <= verb.start()), [], {}))
    return sorted(actions, key=lambda action: action.start)


def _implied(passage: Passage, draft: Draft, actions: list[Action]) -> list[tuple[Action, int]]:
    """Steps without a verb, each with the end of its words: "After 2 h," and "then at 80 °C for 1 h"."""
    found = []
    for match in _IMPLIED.finditer(passage.lower, draft.start, draft.end):
        i, end = bisect_left(actions, match.start(), key=lambda action: action.start), match.end("rest")
        if i < len(actions) and actions[i].start < end:
            if passage.lower.endswith("ing", 0, actions[i].end):
                continue  # "After 1 h of stirring" has its verb.
            end = actions[i].start
        if i and next(quantities.find_times(passage.text, match.end(), end), None):
            found.append((Action(*match.span(), actions[i - 1].is_workup, [], {}), end))
    return found


def _with_true_kinds(passage: Passage, draft: Draft, actions: list[Action]) -> list[Action]:
    """Stirring on is no work-up before any has begun, and neither is cooling before more is put in to react."""
    charged = [
        each.start for item in draft.inputs if item.role != "workup" and item.has("mmol") for each in item.amounts
    ]
    last = max((start for start in charged if start < draft.end), default=draft.start)
    first_aid = min((item.start for item in draft.with_role("workup")), default=draft.end)
    for i, action in enumerate(actions):
        if action.is_workup:
            word = passage.lower[action.start : action.end]
            goes_on = i > 0 and _STIRS.match(word) and first_aid > (actions[i + 1 :] or [action])[0].end
            if not (goes_on or action.start < last and _WAITS.match(word)):
                break
            actions[i] = action._replace(is_workup=False)
    return actions


def find_actions(passage: Passage, draft: Draft) -> list[Action]:
    actions = _with_true_kinds(passage, draft, _triggers(passage, draft))
    by_start = {action.start: action for action in actions}
    by_sentence: dict[int, list[Action]] = {}
    for action in actions:
        by_sentence.setdefault(passage.sentence_number(action.start), []).append(action)

    implied = _implied(passage, draft, actions)

    def owners(start: int, end: int) -> list[Action]:
        sentence = passage.sentence_at(start)
        tags = [tag for tag in passage.tagged.between(max(sentence[0], start - 20), end) if tag.end > start]
        links = [link for tag in tags for link in passage.tagged.links.get(tag, ())]
        if linked := [by_start[link.trigger.start] for link in links if link.trigger.start in by_start]:
            return linked
        near = by_sentence.get(passage.sentence_number(start), [])
        return [action for action in near if action.start <= start][-1:] or near[:1]

    for item in passage.items_in(draft.start, draft.end):
        compound = head_of(item)
        if item.use in ("input", "product") and (compound in draft.inputs or compound in draft.products):
            for action in owners(item.start, item.end):
                if compound not in action.items:
                    action.items.append(compound)
    for name, find in _FINDERS.items():
        for setting in find(passage.text, draft.start, draft.end):
            if _is_condition(passage, setting):
                waits = [action for action, end in implied if action.start < setting.start < end]
                for action in waits[-1:] or owners(setting.start, setting.end):
                    known = action.settings.get(name)
                    if known is None or known.value is None and setting.value is not None and name == "time":
                        action.settings[name] = setting
    return sorted([*actions, *(action for action, _ in implied if action.settings)], key=lambda action: action.start)


def _is_condition(passage: Passage, setting: Setting) -> bool:
    if within(setting.start, passage.unrelated) or _PROPERTY.search(passage.text_before(setting.start, 50)):
        return False
    if (
        any(item.end > setting.start for item in passage.items_in(setting.start - 30, setting.end))
        and setting.unit == "h"
    ):
        return False  # "compound 5h"
    if "gradient" in passage.lower[max(passage.sentence_at(setting.start)[0], setting.start - 60) : setting.start]:
        return False
    return not re.match(r" condenser|\.? ?\(dec|\.?/ ?\d", passage.text_after(setting.end))


def find_peaks(text: str, start: int, end: int) -> list[Quantity]:
    """The m/z values reported as found."""
    peaks = []
    while cue := _SPECTRUM.search(text, start, end):
        other = _OTHER_DATA.search(text, cue.end(), min(end, cue.end() + 160))
        first, start = (
            max(start, cue.start() - (10 if cue[0][0] in "([M" and cue[0] != "MS" else 0)),
            other.start() if other else min(end, cue.end() + 160),
        )
        computed = [match.span() for match in _COMPUTED.finditer(text, first, start)]
        for number in _PEAK.finditer(text, first, start):
            is_intensity = text.startswith(")", number.end()) and _INTENSITY.search(text, first, number.start())
            if float(number[0]) >= 50 and not is_intensity and not within(number.start(), computed):
                peaks.append(Quantity(float(number[0]), "m/z", *number.span()))
    return peaks
