"""The LLM annotator: is there anything here, of which categories, and then which spans."""

import json
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

import numpy
from tqdm import tqdm

from chemu.annotation.alignment import align
from chemu.annotation.encoding import FrozenEncoder
from chemu.annotation.endpoint import Endpoint, Reply
from chemu.annotation.sentences import Labelled
from chemu.annotation.settings import LlmOptions
from chemu.annotation.store import Answer, Labelling
from chemu.annotation.task import Task

Messages = list[dict[str, str]]

# Servers without structured output let a model put its JSON in a code block.
_CODE_BLOCK = re.compile(r"\A```(?:json)?|```\Z")


class _NoAnswer(Exception):
    def __init__(self, cause: str, replies: list[Reply], dropped: int = 0) -> None:
        super().__init__(cause)
        self.replies, self.dropped = replies, dropped


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _schema(stage: str, labels: Sequence[str]) -> dict[str, Any]:
    label = {"type": "string", "enum": list(labels)}
    return {
        "detect": _object(found={"type": "boolean"}),
        "classify": _object(categories={"type": "array", "items": label}),
        "extract": _object(entities={"type": "array", "items": _object(text={"type": "string"}, label=label)}),
    }[stage]


def _parsed(content: str) -> Any:
    try:
        return json.loads(_CODE_BLOCK.sub("", content.strip()))
    except (ValueError, RecursionError):
        return None


def _fits(value: Any, schema: dict[str, Any]) -> bool:
    """Not every server enforces the schema."""
    if schema["type"] == "object":
        parts = schema["properties"].items()
        return isinstance(value, dict) and all(_fits(value.get(name), part) for name, part in parts)
    if schema["type"] == "array":
        return isinstance(value, list) and all(_fits(each, schema["items"]) for each in value)
    return isinstance(value, bool if schema["type"] == "boolean" else str) and value in schema.get("enum", [value])


def _turn(role: str, content: Any) -> dict[str, str]:
    return {"role": role, "content": content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)}


def most_similar(encoder: FrozenEncoder, texts: Sequence[str], examples: Sequence[str], count: int) -> list[list[int]]:
    """For each text, indices of examples, the most similar last."""
    if not count or not examples:
        return [[] for _ in texts]
    known = encoder.directions(examples)
    return [numpy.argsort(known @ each, kind="stable")[-count:].tolist() for each in encoder.directions(texts)]


class LlmAnnotator:
    def __init__(self, task: Task, endpoint: Endpoint, encoder: FrozenEncoder, options: LlmOptions) -> None:
        self._task, self._endpoint, self._encoder, self._options = task, endpoint, encoder, options

    def _extract_prompt(self, categories: list[str]) -> str:
        return self._task.prompt("extract", categories=", ".join(categories))

    def _demonstration(self, example: Labelled) -> Messages:
        text, mentions = example
        turns = [self._task.prompt("detect", text=text), {"found": bool(mentions)}]
        if mentions:
            categories = [label for label in self._task.labels if any(each.label == label for each in mentions)]
            entities = [{"text": text[start:end], "label": label} for start, end, label in mentions]
            turns += [self._task.prompt("classify"), {"categories": categories}]
            turns += [self._extract_prompt(categories), {"entities": entities}]
        return [_turn("assistant" if number % 2 else "user", content) for number, content in enumerate(turns)]

    def _ask(self, messages: Messages, prompt: str, stage: str, labels: Sequence[str] = ()) -> tuple[Any, Reply]:
        """Adds the question and its answer to the conversation. Returns the answer's one value, and its reply."""
        schema = _schema(stage, labels)
        (name,) = schema["properties"]
        messages.append(_turn("user", prompt))
        question, replies = messages, []
        for _ in range(2):
            replies.append(reply := self._endpoint.ask(question, stage, schema))
            if reply.fault:
                raise _NoAnswer(reply.fault, replies)
            if _fits(answer := _parsed(reply.content), schema):
                messages.append(_turn("assistant", {name: answer[name]}))
                return answer[name], reply
            reminder = f"Answer again, only with JSON of this schema: {json.dumps(schema)}"
            question = [*messages, _turn("assistant", reply.content or "{}"), _turn("user", reminder)]
        raise _NoAnswer(f"the reply is not the JSON that was asked for: {reply.content[:80]!r}", replies)

    def _converse(self, text: str, examples: Sequence[Labelled]) -> Answer:
        task, entities = self._task, list[dict[str, str]]()
        messages = [_turn("system", task.prompt("system"))]
        messages += [turn for example in examples for turn in self._demonstration(example)]
        if not self._ask(messages, task.prompt("detect", text=text), "detect")[0]:
            return Answer(Labelling("model", self._options.llm, ()))
        named, reply = self._ask(messages, task.prompt("classify"), "classify", list(task.labels))
        if categories := [label for label in task.labels if label in named]:
            entities, reply = self._ask(messages, self._extract_prompt(categories), "extract", categories)
        mentions, dropped = align(text, ((entity["text"], entity["label"]) for entity in entities))
        if not mentions:
            raise _NoAnswer("the model saw entities, but named none that is in the text", [reply], dropped)
        return Answer(Labelling("model", self._options.llm, mentions), dropped=dropped)

    def _answer(self, text: str, examples: Sequence[Labelled]) -> Answer:
        try:
            return self._converse(text, examples)
        except _NoAnswer as error:
            for reply in error.replies:
                self._endpoint.reject(reply)
            return Answer(None, str(error), error.dropped)

    def __call__(self, texts: Sequence[str], examples: Sequence[Labelled]) -> Iterator[tuple[int, Answer]]:
        shown = most_similar(self._encoder, texts, [example.text for example in examples], self._options.examples)
        self._endpoint.stopped.clear()
        threads = ThreadPoolExecutor(self._options.concurrency)
        try:
            futures = {
                threads.submit(self._answer, text, [examples[each] for each in shown[index]]): index
                for index, text in enumerate(texts)
            }
            for future in tqdm(as_completed(futures), "asking", len(texts), disable=None, leave=False, delay=2):
                yield futures[future], future.result()
        finally:
            # Replies under way are paid for, so they are awaited and cached.
            self._endpoint.stopped.set()
            threads.shutdown(cancel_futures=True)
