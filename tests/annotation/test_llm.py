import json
import socket
import threading
from dataclasses import replace

import pytest

from chemu.annotation import endpoint
from chemu.annotation.conversation import LlmAnnotator
from chemu.annotation.encoding import FrozenEncoder
from chemu.annotation.endpoint import Endpoint, EndpointError
from chemu.annotation.sentences import Labelled
from chemu.annotation.settings import KEY_VARIABLE, LlmOptions
from chemu.annotation.spending import CapReachedError, spent
from chemu.annotation.store import Store
from chemu.annotation.task import Task
from chemu.schema import Mention

TEXT = "The solvent was removed on a rotary evaporator."
RIGHT = (Mention(29, 46, "EQUIPMENT"),)
PLAIN = "The mixture was filtered through Celite."


@pytest.fixture(scope="module")
def encoder(tiny_encoder, tmp_path_factory):
    return FrozenEncoder(tiny_encoder, "en", tmp_path_factory.mktemp("vectors") / "vectors.sqlite")


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path, create=True)


@pytest.fixture
def ask(server, store, encoder, monkeypatch):
    monkeypatch.setattr(endpoint, "_FIRST_WAIT", 0.001)
    task = Task({"EQUIPMENT": "apparatus", "COLOUR": "a colour"})

    def run(*texts, shown=(), **options):
        options = replace(LlmOptions(endpoint=server.url, llm="stand-in"), **options)
        answers = dict(LlmAnnotator(task, Endpoint(store, options), encoder, options)(texts or [TEXT], shown))
        return [answers[index] for index in sorted(answers)] if texts else answers[0]

    return run


def test_the_stages_are_one_conversation_with_structured_output(ask, server):
    assert ask().labelling == ("model", "stand-in", RIGHT)
    detect, classify, extract = server.requests
    assert "- EQUIPMENT: apparatus" in detect["messages"][0]["content"]
    assert extract["messages"][:4] == classify["messages"]
    assert classify["messages"][:3] == [*detect["messages"], {"role": "assistant", "content": '{"found": true}'}]
    shape = extract["response_format"]["json_schema"]
    assert shape["strict"]
    assert shape["schema"]["properties"]["entities"]["items"]["properties"]["label"]["enum"] == ["EQUIPMENT"]


def test_no_ends_the_conversation(ask, server):
    assert ask(PLAIN)[0].labelling.mentions == ()
    assert len(server.requests) == 1


def test_the_five_most_similar_examples_are_shown(ask, server):
    near = Labelled("The solvent was removed on a rotary evaporator at once.", RIGHT)
    ask(shown=[near, *(Labelled(f"{number} + {number} = ?") for number in range(9))])
    messages = [each["content"] for each in server.requests[0]["messages"]]
    *shown, asked = [content for content in messages if content.startswith("Sentence: ")]
    assert (len(shown), near.text in shown[-1], TEXT in asked) == (5, True, True)
    assert json.loads(messages[-2]) == {"entities": [{"text": "rotary evaporator", "label": "EQUIPMENT"}]}


def entities(*texts):
    return {"entities": [{"text": text, "label": "EQUIPMENT"} for text in texts]}


def test_a_span_that_is_not_there_is_counted_and_dropped(ask, server):
    server.will(server.right, server.right, server.completion(entities("rotary evaporator", "kettle")))
    answer = ask()
    assert (answer.labelling.mentions, answer.dropped) == (RIGHT, 1)


@pytest.mark.parametrize(
    ("stage", "reply", "cause"),
    [
        (0, {"content": {"found": False}, "finish_reason": "length"}, "cut off"),
        (0, {"content": {"found": False}, "finish_reason": None}, "ended with None"),
        (0, {"content": None, "finish_reason": "content_filter"}, "filtered"),
        (0, {"content": None, "refusal": "I will not"}, "refused: I will not"),
        (0, {"content": None}, "not the JSON"),
        (0, {"content": "No."}, "not the JSON"),
        (0, {"content": {}}, "not the JSON"),
        (0, {"content": {"found": 0}}, "not the JSON"),
        (0, {"content": "[" * 5000}, "not the JSON"),
        (1, {"content": {"categories": ["ANIMAL"]}}, "not the JSON"),
        (1, {"content": {"categories": []}}, "named none"),
        (2, {"content": '{"entities": [{"text": "rot'}, "not the JSON"),
        (2, {"content": entities()}, "named none"),
        (2, {"content": entities("kettle", "\ud800")}, "named none"),
    ],
)
def test_an_unusable_reply_is_a_failure_and_is_asked_again_only_on_request(ask, server, store, stage, reply, cause):
    server.will(*[server.right] * stage, *[server.completion(**reply)] * 2)
    answer = ask()
    assert answer.labelling is None
    assert cause in answer.failure
    server.faults.clear()
    server.requests.clear()
    assert (ask(), server.requests) == (answer, [])
    store.forget_failures()
    assert ask().labelling.mentions == RIGHT
    assert len(server.requests) == 3 - stage


def test_malformed_json_gets_a_second_chance_and_a_code_block_is_read(ask, server):
    server.will(server.completion("Yes!"), server.completion('```json\n{"found": true}\n```'))
    assert ask().labelling.mentions == RIGHT


def test_rate_limits_and_outages_are_retried(ask, server, store):
    server.will(
        (429, {}, ("Retry-After", "0.01")), (503, "<h1>Down</h1>"), (200, "<html>"), (200, {"choices": []}), None
    )
    assert ask().labelling.mentions == RIGHT
    assert len(server.requests) == 8


def test_a_silent_server_times_out_and_the_call_stays_booked(ask, server, store):
    over = threading.Event()
    server.will(lambda _: over.wait(60) and None)
    with pytest.raises(EndpointError, match="timed out"):
        ask(timeout=0.2, retries=0)
    over.set()
    assert spent(store)[1] > 1000


@pytest.mark.parametrize(
    ("reply", "calls", "message"),
    [
        ((500, {}), 3, "status 500"),
        ((429, {}, ("Retry-After", "3600")), 1, "a wait of 3600 s"),
        ((429, {"error": {"code": "insufficient_quota"}}), 1, "your account"),
        ((401, {}), 1, KEY_VARIABLE),
        ((404, {}), 1, "--llm"),
        ((307, {}, ("Location", "/elsewhere")), 1, "status 307"),
    ],
)
def test_a_lasting_fault_stops_the_run_and_costs_nothing(ask, server, store, reply, calls, message):
    server.will(*[reply] * 9)
    with pytest.raises(EndpointError, match=message):
        ask(retries=2)
    assert (len(server.requests), spent(store)[1]) == (calls, 0)


def test_keep_going_passes_a_sentence_on_which_the_server_always_breaks(ask, server):
    server.will((500, {}), (500, {}))
    first, second = ask(PLAIN, TEXT, concurrency=1, retries=1, keep_going=True)
    assert (first.labelling, "status 500" in first.failure, second.labelling.mentions) == (None, True, RIGHT)


def test_a_closed_port_costs_nothing(ask, store):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(EndpointError, match="Connection"):
            ask(endpoint=f"http://127.0.0.1:{closed.getsockname()[1]}/v1", retries=1)
    assert spent(store)[1] == 0


def test_a_refused_request_fails_only_its_sentence(ask, server):
    server.will((400, {"error": {"message": "too long"}}))
    first, second = ask(PLAIN, TEXT, concurrency=1)
    assert (first.labelling, "too long" in first.failure, second.labelling.mentions) == (None, True, RIGHT)


def test_calls_run_at_once(ask, server):
    together = threading.Barrier(3, timeout=60)
    server.will(*[lambda request: (together.wait(), server.right(request))[1]] * 3)
    assert all(answer.labelling for answer in ask(*list(server.gold)[:3], concurrency=3, retries=0))


@pytest.mark.parametrize("cap", [{"max_tokens": 3000}, {"max_cost": 0.003, "input_price": 1, "output_price": 1}])
def test_the_cap_holds_and_raising_it_pays_for_no_answer_twice(ask, server, store, cap):
    texts = list(server.gold)[:12]
    for _ in range(2):
        with pytest.raises(CapReachedError):
            ask(*texts, reply_tokens=100, **cap)
        assert 1000 < spent(store)[1] == 100 * len(server.requests) <= 3000
    assert all(answer.labelling for answer in ask(*texts))
    assert len({json.dumps(request["messages"]) for request in server.requests}) == len(server.requests)


def test_a_reply_without_usage_is_booked_at_its_most(ask, server, store):
    server.will(server.completion({"found": False}, usage=False))
    ask(PLAIN)
    assert spent(store)[1] > 1000


def test_a_reasoning_model_gets_its_own_parameters(ask, server):
    ask(PLAIN, reasoning_model=True)
    assert server.requests[0].keys() == {"model", "messages", "response_format", "max_completion_tokens"}


def test_the_key_for_openai_goes_to_no_other_server(ask, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-server")
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    ask(PLAIN)
    assert "meant-for" not in str(server.headers[0])
