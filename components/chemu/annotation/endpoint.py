"""One question to an OpenAI-compatible server: from the cache, or within the budget and with retries."""

import hashlib
import json
import os
import random
import re
import threading
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openai

from chemu.annotation.settings import KEY_VARIABLE, LlmOptions
from chemu.annotation.spending import Budget, Usage
from chemu.annotation.store import Store

_FIRST_WAIT, _LONGEST_WAIT = 0.5, 120.0
# What a chat template may add to each message, in tokens.
_MESSAGE_OVERHEAD = 16
# These blame the one request, as when it overflows the model's context.
_REQUEST_REFUSED = (400, 413, 422)
_THIS_MACHINE = re.compile(r"(?:.+\.)?localhost\.?|127(?:\.\d+)+|0\.0\.0\.0|::1")
_HEADERS = (
    "host",
    "accept",
    "accept-encoding",
    "content-type",
    "content-length",
    "user-agent",
    "x-stainless-raw-response",
)
_CUT_OFF = {"length": "the reply was cut off: raise --reply-tokens", "content_filter": "the server filtered the reply"}


class EndpointError(ValueError):
    """No other question would fare better."""


class Reply(NamedTuple):
    """`fault` says why there is no whole answer. `request` is its key in the cache."""

    request: str
    content: str
    fault: str | None


class _Refused(Exception):
    """The server will not take this one request."""


class _Passing(Exception):
    """A rate limit, an outage or a timeout. `wait` is what the server asked for."""

    def __init__(self, cause: str, wait: float = 0.0) -> None:
        super().__init__(cause)
        self.wait = wait


def _asked_wait(error: openai.APIStatusError) -> float:
    seconds = error.response.headers.get("retry-after", "")
    return float(seconds) if seconds.replace(".", "", 1).isdecimal() else 0.0


def _read(body: bytes, usage: Usage) -> tuple[str, str | None]:
    """The client checks nothing in a reply, and hands over a proxy's error page as a string."""
    try:
        completion = json.loads(body)
        choice = completion["choices"][0]
        content, refusal = (choice["message"].get(key) for key in ("content", "refusal"))
        end = choice.get("finish_reason")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _Passing(f"its reply is no chat completion: {body.decode(errors='replace')}") from None
    stated = completion["usage"] if isinstance(completion.get("usage"), dict) else {}
    counts = stated.get("prompt_tokens"), stated.get("completion_tokens")
    if all(isinstance(count, int) and 0 <= count < 2**40 for count in counts) and any(counts):
        usage.prompt, usage.reply = counts  # type: ignore[assignment]
    if refusal:
        return "", f"the model refused: {refusal}"
    fault = None if end in ("stop", "eos") else _CUT_OFF.get(str(end), f"the reply ended with {end!r}")
    return content if isinstance(content, str) else "", fault


class Endpoint:
    """Threads may share it. Setting `stopped` ends their waits, and no further call is made."""

    def __init__(self, store: Store, options: LlmOptions) -> None:
        if not options.endpoint or not options.llm:
            raise ValueError("name a server and its model with --endpoint and --llm: there is no default")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not self._key.isascii() or not self._key.isprintable():
            raise ValueError(f"${KEY_VARIABLE} holds characters that no key has")
        self._store, self._options, self._budget = store, options, Budget(store, options)
        self.stopped = threading.Event()
        # The client's own retries would pass the budget by, and a redirect would take the text to another host.
        # Given no key, it would send $OPENAI_API_KEY to whatever server this is.
        self._client = openai.OpenAI(
            base_url=options.endpoint,
            api_key=self._key or "none",
            timeout=options.timeout,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                # A proxy would take text that is meant for this machine off it.
                trust_env=not _THIS_MACHINE.fullmatch(urlsplit(options.endpoint).hostname or ""),
                event_hooks={"request": [self._set_headers]},
            ),
        )

    def _set_headers(self, request: Any) -> None:
        """The client adds headers from $OPENAI_CUSTOM_HEADERS and the like, which may hold another server's secrets."""
        for name in set(request.headers) - set(_HEADERS):
            del request.headers[name]
        request.headers["Authorization"] = f"Bearer {self._key or 'none'}"

    def _without_key(self, text: str) -> str:
        """Servers quote a key that they refuse. Short ones are placeholders, which may well be words of the text."""
        text = text.encode(errors="replace").decode()
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

    def _message(self, cause: object) -> str:
        return self._without_key(str(cause))[:300]

    def _send(self, body: dict[str, Any], usage: Usage) -> tuple[str, str | None]:
        try:
            return _read(self._client.chat.completions.with_raw_response.create(**body).content, usage)
        except openai.APIStatusError as error:
            usage.prompt = usage.reply = 0
            status, cause = error.status_code, f"status {error.status_code}: {error.body or ''}"
            if status in _REQUEST_REFUSED:
                raise _Refused(cause) from None
            if (status in (408, 409, 429) or status >= 500) and error.code != "insufficient_quota":
                raise _Passing(cause, _asked_wait(error)) from None
            hint = f"check ${KEY_VARIABLE}" if status in (401, 403) else "check --endpoint, --llm and your account"
            raise EndpointError(f"{self._options.endpoint}: {self._message(cause)}; {hint}") from None
        except openai.APIConnectionError as error:
            # Once the request is sent it may be billed, whatever becomes of the reply.
            if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
                usage.prompt = usage.reply = 0
            raise _Passing(f"{error.message} {error.__cause__ or ''}") from None

    def _call(self, request: str, body: dict[str, Any]) -> Reply:
        # No token is shorter than a byte.
        size = len(json.dumps(body, ensure_ascii=False).encode()) + _MESSAGE_OVERHEAD * len(body["messages"])
        with self._budget.call(Usage(size, self._options.reply_tokens)) as usage:
            if self.stopped.is_set():
                usage.prompt = usage.reply = 0
                raise EndpointError("stopped")
            content, fault = self._send(body, usage)
            reply = Reply(request, self._without_key(content), fault and self._message(fault))
            self._store.query("INSERT OR REPLACE INTO replies (request, content, fault) VALUES (?, ?, ?)", *reply)
        return reply

    def ask(self, messages: list[dict[str, str]], name: str, schema: dict[str, Any]) -> Reply:
        options = self._options
        shape = {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": schema}}
        body: dict[str, Any] = {"model": options.llm, "messages": messages, "response_format": shape}
        # A model is known by its name, so that a server may move to another port.
        request = hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
        for cached in self._store.query("SELECT request, content, fault FROM replies WHERE request = ?", request):
            return Reply(*cached)
        if options.reasoning_model:
            body["max_completion_tokens"] = options.reply_tokens
        else:
            body |= {"max_tokens": options.reply_tokens, "temperature": 0}
        for attempt in range(options.retries + 1):
            try:
                return self._call(request, body)
            except _Refused as error:
                return Reply(request, "", self._message(error))
            except _Passing as error:
                cause = self._message(error)
                if error.wait > _LONGEST_WAIT:
                    cause += f"; it asks for a wait of {error.wait:.0f} s"
                    break
                if attempt < options.retries:
                    backoff = min(_FIRST_WAIT * 2**attempt, _LONGEST_WAIT) * random.uniform(0.75, 1)
                    self.stopped.wait(max(error.wait, backoff))
        if options.keep_going:
            return Reply(request, "", cause)
        raise EndpointError(
            f"{options.endpoint}: {cause}. The same command goes on from here, and --keep-going skips such a sentence"
        )

    def reject(self, reply: Reply) -> None:
        """It stays in the cache until `forget_failures`."""
        self._store.query("UPDATE replies SET usable = 0 WHERE request = ?", reply.request)
