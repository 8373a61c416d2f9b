"""The vendors' own SDKs read our sample streams from a mock on loopback, and must find our calls."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import anthropic
import botocore.session
import ollama
import openai
from botocore.config import Config
from google import genai

# Each is an id, a name and the arguments.
Calls = list[list[Any]]

CONTENT_TYPES = {"bedrock": "application/vnd.amazon.eventstream", "ollama": "application/x-ndjson"}


def read_anthropic(url: str) -> Calls:
    client = anthropic.Anthropic(base_url=url, api_key="unused")
    with client.messages.stream(model="m", max_tokens=9, messages=[{"role": "user", "content": "Draw."}]) as stream:
        content = stream.get_final_message().content
    return [[block.id, block.name, block.input] for block in content if block.type == "tool_use"]


def read_chat(url: str) -> Calls:
    client = openai.OpenAI(base_url=url, api_key="unused")
    with client.chat.completions.stream(model="m", messages=[{"role": "user", "content": "Draw."}]) as stream:
        calls = stream.get_final_completion().choices[0].message.tool_calls or []
    return [[call.id, call.function.name, json.loads(call.function.arguments)] for call in calls]


def read_responses(url: str) -> Calls:
    client = openai.OpenAI(base_url=url, api_key="unused")
    with client.responses.stream(model="m", input="Draw.") as stream:
        output = stream.get_final_response().output
    return [[item.call_id, item.name, json.loads(item.arguments)] for item in output if item.type == "function_call"]


def read_gemini(url: str) -> Calls:
    client = genai.Client(api_key="unused", vertexai=False, http_options={"base_url": url})
    chunks = client.models.generate_content_stream(model="m", contents="Draw.")
    return [[call.id, call.name, call.args] for chunk in chunks for call in chunk.function_calls or []]


def read_bedrock(url: str) -> Calls:
    """botocore checks and decodes the frames, and leaves it to its caller to join the pieces."""
    # With every setting given, it does not look for credentials or a region anywhere.
    client = botocore.session.get_session().create_client(
        "bedrock-runtime",
        endpoint_url=url,
        region_name="us-east-1",
        aws_access_key_id="unused",
        aws_secret_access_key="unused",
        config=Config(proxies={}, defaults_mode="legacy"),
    )
    calls: dict[int, list[str]] = {}
    for event in client.converse_stream(modelId="m", messages=[{"role": "user", "content": [{"text": "Draw."}]}])["stream"]:
        if start := event.get("contentBlockStart"):
            call = start["start"]["toolUse"]
            calls[start["contentBlockIndex"]] = [call["toolUseId"], call["name"], ""]
        elif (delta := event.get("contentBlockDelta")) and "toolUse" in delta["delta"]:
            calls[delta["contentBlockIndex"]][2] += delta["delta"]["toolUse"]["input"]
    return [[call_id, name, json.loads(arguments)] for call_id, name, arguments in calls.values()]


def read_ollama(url: str) -> Calls:
    chunks = ollama.Client(host=url).chat(model="m", messages=[{"role": "user", "content": "Draw."}], stream=True)
    return [["", call.function.name, dict(call.function.arguments)] for chunk in chunks for call in chunk.message.tool_calls or []]


READERS: dict[str, Callable[[str], Calls]] = {
    "anthropic": read_anthropic,
    "openai-chat": read_chat,
    "openai-responses": read_responses,
    "gemini": read_gemini,
    "bedrock": read_bedrock,
    "ollama": read_ollama,
}


def read_from_a_mock(api: str, stream: bytes) -> Calls:
    class Mock(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(200)
            self.send_header("content-type", CONTENT_TYPES.get(api, "text/event-stream"))
            self.send_header("content-length", str(len(stream)))
            self.end_headers()
            self.wfile.write(stream)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Mock) as mock:
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        calls = READERS[api](f"http://127.0.0.1:{mock.server_port}")
        mock.shutdown()
    return calls


def main(binaries: Path) -> None:
    samples = [json.loads(line) for line in subprocess.check_output([binaries / "provider-streams"]).splitlines()]
    assert [sample["api"] for sample in samples] == list(READERS)
    for sample in samples:
        theirs = read_from_a_mock(sample["api"], bytes(sample["bytes"]))
        assert len(theirs) == 2 and theirs == sample["calls"], f"{sample['api']}: {theirs} against our {sample['calls']}"
        print(f"{sample['api']}: the vendor's SDK reads the same calls from the stream")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
