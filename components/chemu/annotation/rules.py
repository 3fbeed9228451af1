"""Token, phrase and dependency patterns on spaCy's matchers, which propose the first labels."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.matcher import DependencyMatcher, Matcher, PhraseMatcher
from spacy.tokens import Doc, Span

from chemu.annotation.sentences import Labelled, tidied, tokenize, without_overlaps
from chemu.annotation.user_files import text_of
from chemu.schema import Mention
from chemu.text.normal_form import normal_form

_KINDS = ("pattern", "phrases", "dependency")
_PARSED = {"POS", "TAG", "DEP", "LEMMA", "MORPH", "ENT_TYPE", "ENT_IOB"}
_GAP = re.compile(r"[\s,]*")


class Rule(NamedTuple):
    """`span` names the nodes of a dependency pattern that make the span, and `extend` their modifiers' kinds."""

    where: str
    label: str
    kind: str
    pattern: list[Any]
    span: list[str]
    extend: list[str]

    @property
    def needs_parser(self) -> bool:
        tokens = self.pattern if self.kind == "pattern" else ()
        return self.kind == "dependency" or any(str(key).upper() in _PARSED for token in tokens for key in token)


def _list_of(kind: type, value: Any, name: str) -> list[Any]:
    if not isinstance(value, list) or not all(isinstance(each, kind) and str(each).strip() for each in value):
        raise ValueError(f'"{name}" must be a list of {"objects" if kind is dict else "texts"}')
    return value


def _rule(entry: Any, where: str, labels: Collection[str]) -> Rule:
    kinds = [kind for kind in _KINDS if isinstance(entry, dict) and kind in entry]
    if len(kinds) != 1:
        raise ValueError(f'a rule is an object with a "label" and one of {", ".join(map(json.dumps, _KINDS))}')
    kind, pattern = kinds[0], entry[kinds[0]]
    if unknown := entry.keys() - {"label", "id", kind, *(("span", "extend") if kind == "dependency" else ())}:
        raise ValueError(f'a rule with "{kind}" has no "{min(unknown)}"')
    if not isinstance(entry.get("label"), str) or entry["label"] not in labels:
        raise ValueError(f"the label {entry.get('label')!r} is not one of {', '.join(labels)}")
    if isinstance(pattern, str) and kind != "dependency":
        kind, pattern = "phrases", [pattern]
    if not _list_of(str if kind == "phrases" else dict, pattern, kind):
        raise ValueError(f'"{kind}" is empty')
    span, extend = (_list_of(str, entry.get(name, []), name) for name in ("span", "extend"))
    if unknown := {name for name in span if all(node.get("RIGHT_ID") != name for node in pattern)}:
        raise ValueError(f'"span" names {min(unknown)!r}, which is no RIGHT_ID of the pattern')
    return Rule(where, entry["label"], kind, pattern, span, extend)


def read_rules(path: Path, labels: Collection[str]) -> list[Rule]:
    """JSON objects, one after another. Each may take several lines."""
    text, decoder, rules = text_of(path), json.JSONDecoder(), []
    position, line = 0, 1
    while (start := _GAP.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            entry, position = decoder.raw_decode(text, start)
            rules += [_rule(each, f"{path.name}, line {line}", labels) for each in _entries(entry)]
        except json.JSONDecodeError as error:
            raise ValueError(f"{path}, line {error.lineno}: not JSON: {error.msg} at column {error.colno}") from None
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path}, line {line}: {error}") from None
        line += text.count("\n", start, position)
    if not rules:
        raise ValueError(f"{path}: no rules")
    return rules


def _entries(entry: Any) -> list[Any]:
    return entry if isinstance(entry, list) else [entry]


def _parser(name: str | None, language: str) -> Language:
    try:
        return spacy.load(name) if name else spacy.blank(language)
    except (OSError, ImportError) as error:
        raise ValueError(f"--parser {name or language}: {error}") from None


class RuleAnnotator:
    """Token patterns see the parser's tokens, or without one those of spaCy's blank pipeline for the language."""

    def __init__(self, name: str, rules: list[Rule], parser: str | None, language: str) -> None:
        self.name, self.rules, self._nlp = name, rules, _parser(parser, language)
        vocab = self._nlp.vocab
        self._tokens, self._trees = Matcher(vocab, validate=True), DependencyMatcher(vocab, validate=True)
        self._phrases = PhraseMatcher(vocab)
        for number, rule in enumerate(rules):
            if rule.needs_parser and not parser:
                raise ValueError(f"{rule.where}: this rule needs a parser: name one, as in --parser en_core_web_sm")
            try:
                self._add(str(number), rule)
            except (ValueError, KeyError, TypeError, re.error) as error:
                raise ValueError(f"{rule.where}: {error}") from None
        self._parses = any(rule.needs_parser for rule in rules)

    def _folded(self, doc: Doc) -> Doc:
        """Phrases match the student's tokens: a parser's segmenter cuts one differently alone and in a sentence."""
        return Doc(self._nlp.vocab, [normal_form(token.text.lower()) or token.text for token in doc])

    def _add(self, name: str, rule: Rule) -> None:
        if rule.kind == "phrases":
            self._phrases.add(name, [self._folded(tokenize(tidied(phrase, []).text)) for phrase in rule.pattern])
        elif rule.kind == "pattern":
            self._tokens.add(name, [rule.pattern])
        else:
            self._trees.add(name, [rule.pattern])

    def _tree_spans(self, doc: Doc) -> Iterator[Span]:
        if not doc.has_annotation("DEP"):
            raise ValueError("--parser: this pipeline has no dependency parser, which the dependency rules need")
        for name, indices in self._trees(doc):
            rule = self.rules[int(doc.vocab.strings[name])]
            nodes = zip(rule.pattern, indices, strict=True)
            tokens = [doc[index] for node, index in nodes if not rule.span or node["RIGHT_ID"] in rule.span]
            for token in tokens:
                tokens.extend(child for child in token.children if child.dep_ in rule.extend)
            yield Span(doc, min(tokens).i, max(tokens).i + 1, name)

    def _mentions(self, text: str, doc: Doc) -> tuple[Mention, ...]:
        spans = list(self._tree_spans(doc)) if len(self._trees) else []
        if len(self._tokens):
            spans += self._tokens(doc, as_spans=True)
        numbered = [(int(span.label_), span.start_char, span.end_char) for span in spans]
        if len(self._phrases):
            tokens = tokenize(text)
            for match in self._phrases(self._folded(tokens), as_spans=True):
                span = tokens[match.start : match.end]
                numbered.append((int(match.label_), span.start_char, span.end_char))
        numbered.sort()
        return without_overlaps([Mention(start, end, self.rules[number].label) for number, start, end in numbered])

    def __call__(self, texts: Iterable[str]) -> Iterator[Labelled]:
        docs = self._nlp.pipe(texts, batch_size=32) if self._parses else map(self._nlp.make_doc, texts)
        for doc in docs:
            yield Labelled(doc.text, self._mentions(doc.text, doc))
