import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from chemu.annotation.sentences import sentences_of
from chemu.cli.main import main
from chemu.formats.brat import read_brat

EXAMPLES = Path(__file__).parents[2] / "corpus/annotation"


class StandIn(ThreadingHTTPServer):
    """An OpenAI-compatible server that knows the examples' labels. Each function in `faults` answers one request."""

    gold = {sentence.text: sentence for annotation in read_brat(EXAMPLES) for sentence in sentences_of(annotation)}

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.headers, self.faults = [], [], deque()

    @staticmethod
    def completion(content, finish_reason="stop", usage=True, **message):
        content = content if isinstance(content, str | None) else json.dumps(content)
        choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
        return 200, {"choices": [choice], "usage": {"prompt_tokens": 90, "completion_tokens": 10} if usage else None}

    def sentence(self, request):
        asked = (message["content"] for message in reversed(request["messages"]) if message["role"] == "user")
        return next(self.gold[text] for content in asked for text in self.gold if text in content)

    def right(self, request):
        text, mentions = self.sentence(request)
        answers = {
            "detect": {"found": bool(mentions)},
            "classify": {"categories": [mention.label for mention in mentions]},
            "extract": {"entities": [{"text": text[start:end], "label": label} for start, end, label in mentions]},
        }
        return self.completion(answers[request["response_format"]["json_schema"]["name"]])

    def will(self, *replies):
        """The next replies: each a function of the request, or a status, a body and perhaps headers."""
        self.faults.extend(reply if callable(reply) else lambda _, reply=reply: reply for reply in replies)

    def handle_error(self, request, address):
        """A client that has timed out or was killed has hung up."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        reply = (self.server.faults.popleft() if self.server.faults else self.server.right)(request)
        if reply is not None:
            status, body, *headers = reply
            data = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            for header in (("Content-Type", "application/json"), ("Content-Length", len(data)), *headers):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture
def annotate(capfd, tmp_path, monkeypatch):
    """Runs `chemu annotate` in an empty folder. Gives stdout and stderr together, and checks the exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        found = main(["annotate", *map(str, arguments)])
        output = "".join(capfd.readouterr())
        assert found == status, output
        return output

    return run


@pytest.fixture
def seeded(annotate, examples):
    """The folder `work`, with the equipment example's pool and ten seeds."""
    annotate("init", "work", examples / "equipment/labels.toml", examples / "equipment/pool")
    annotate("seed", "work", examples / "equipment/rules.jsonl", "--seeds", 10)
    return Path("work")


@pytest.fixture
def exported(annotate, tmp_path):
    """Gives the records of a folder's chosen sentences."""

    def export(work="work"):
        file = tmp_path / "labels.jsonl"
        file.unlink(missing_ok=True)
        annotate("export", work, file)
        return list(map(json.loads, file.read_text(encoding="utf-8").splitlines()))

    return export


@pytest.fixture(scope="session")
def quick(tiny_encoder):
    """Options for a student that trains in no time."""
    return ["--model", tiny_encoder, "--epochs", 1, "--min-steps", 0, "--lstm-width", 8]
