"""The cap on spending, which holds across threads, runs and kills."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from chemu.annotation.settings import LlmOptions
from chemu.annotation.store import Store


class CapReachedError(ValueError):
    """The next call might cost more than is left."""


@dataclass
class Usage:
    prompt: int
    reply: int


def spent(store: Store) -> tuple[int, int, float]:
    """Calls, tokens and cost."""
    return store.query("SELECT count(*), coalesce(sum(tokens), 0), total(cost) FROM calls")[0]


class Budget:
    def __init__(self, store: Store, options: LlmOptions) -> None:
        if options.max_cost >= 0 and not (options.input_price or options.output_price):
            raise ValueError("--max-cost needs --input-price and --output-price")
        self._store, self._options = store, options
        self._changed, self._under_way = threading.Condition(), 0

    def _amounts(self, usage: Usage) -> tuple[int, float]:
        cost = (usage.prompt * self._options.input_price + usage.reply * self._options.output_price) / 1e6
        return usage.prompt + usage.reply, cost

    def _objection(self, most: Usage) -> str | None:
        (_, tokens, cost), (more_tokens, more_cost) = spent(self._store), self._amounts(most)
        if tokens + more_tokens > self._options.max_tokens:
            return f"{tokens:,} tokens are spent, and the next call might take {more_tokens:,}: raise --max-tokens"
        if 0 <= self._options.max_cost < cost + more_cost:
            return f"{cost:.4f} is spent, and the next call might cost {more_cost:.4f}: raise --max-cost"
        return None

    @contextmanager
    def call(self, most: Usage) -> Iterator[Usage]:
        """Books the most that a call can cost before it is made. The caller puts the true usage in, if it learns it."""
        with self._changed:
            # Calls under way will give back most of what they booked.
            self._changed.wait_for(lambda: not self._under_way or not self._objection(most))
            if objection := self._objection(most):
                raise CapReachedError(f"stopped at the cap on spending. {objection} to go on")
            id = self._store.insert("INSERT INTO calls (tokens, cost) VALUES (?, ?)", *self._amounts(most))
            self._under_way += 1
        usage = Usage(most.prompt, most.reply)
        try:
            yield usage
        finally:
            with self._changed:
                self._under_way -= 1
                self._changed.notify_all()
                self._store.query("UPDATE calls SET tokens = ?, cost = ? WHERE id = ?", *self._amounts(usage), id)
