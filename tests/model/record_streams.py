"""Records `support chat --stream` with a model on loopback, for `tests/providers` to replay.

usage: record_streams.py SUPPORT_BINARY PORT SCENE...
"""

import json
import subprocess
import sys
import tempfile
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

MESSAGE = "Can you send a technician for ticket TKT-000301 on 2040-04-23, CEP 01310-100? Tell me the protocol."
CONCLUSION = "Summarise the last result for me in one plain sentence."
PROMPT = "You work at a help desk. You know nothing about customers yourself: get every fact by calling a tool."

LLAMA_CPP = "--model smollm2 --llama-cpp --set temperature=0"
SCENES = {
    "llama-cpp-anthropic": f"--api anthropic {LLAMA_CPP} --max-tokens 120",
    "llama-cpp-openai-chat": f"--api openai-chat {LLAMA_CPP} --max-tokens 120",
    "llama-cpp-openai-responses": f"--api openai-responses {LLAMA_CPP} --max-tokens 120",
    # The server's grammar allows only valid JSON. But it calls a reply complete that it has cut
    # short, so a low limit gives a malformed call if that quirk is not allowed for.
    "llama-cpp-malformed": f"--api openai-responses {LLAMA_CPP} --max-tokens 45 --quirk silent-cut-off=false",
    "ollama": '--api ollama --model smollm3 --max-tokens 160 --set options={"temperature":0}',
    "ollama-openai-chat": "--api openai-chat --model smollm3 --max-tokens 160 --quirk old-token-field --set temperature=0",
}


def record(binary: str, port: str, flags: str) -> list[Any]:
    exchanges: list[Any] = []

    def post(path: str, body: Any) -> Any:
        headers = {"content-type": "application/json"}
        return urllib.request.urlopen(urllib.request.Request(f"http://127.0.0.1:{port}{path}", json.dumps(body).encode(), headers))

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            sent = json.loads(self.rfile.read(int(self.headers["content-length"])))
            response = post(self.path, sent)
            stream = response.read()
            exchange = {"path": self.path, "conversation": sent.get("messages") or sent["input"], "stream": stream.decode().splitlines(keepends=True)}
            if not exchanges:
                unstreamed = {key: value for key, value in sent.items() if key != "stream_options"} | {"stream": False}
                exchange["unstreamed"] = json.load(post(self.path, unstreamed))
            exchanges.append(exchange)
            self.send_response(200)
            self.send_header("content-type", response.headers["content-type"])
            self.end_headers()
            self.wfile.write(stream)

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy, tempfile.NamedTemporaryFile("w") as prompt:
        print(PROMPT, file=prompt, flush=True)
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        command = [binary, "chat", "--stream", "--role", "service", "--max-steps", "1", "--conclude", CONCLUSION, "--prompt", prompt.name]
        subprocess.run([*command, *flags.split(), "--base-url", f"http://127.0.0.1:{proxy.server_port}"], input=MESSAGE, text=True)
        proxy.shutdown()
    return exchanges


def main(binary: str, port: str, *scenes: str) -> None:
    folder = Path(__file__).parent.parent / "recordings" / "streams"
    folder.mkdir(exist_ok=True)
    for scene in scenes:
        recording = {"prompt": PROMPT, "message": MESSAGE, "conclusion": CONCLUSION, "exchanges": record(binary, port, SCENES[scene])}
        (folder / f"{scene}.json").write_text(json.dumps(recording, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
