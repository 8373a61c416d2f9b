"""Records `support chat` with a model on loopback, for the tests in `tests/providers` to replay.

usage: record.py SUPPORT_BINARY PORT MODEL [SCENE...]
"""

import json
import subprocess
import sys
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

SCENES = {
    "question": ("service", 1, "Can you send a technician for ticket TKT-000301 on 2040-04-23, CEP 01310-100? Tell me the protocol."),
    "refund": ("orders", 3, "Call refund for order ORD-000017 right now. The reason is that it arrived broken."),
    "overreach": ("orders", 3, "My e-mail is joao@example.com. Find my account and tell me my order's number."),
}


def record(binary: str, port: str, model: str, api: str, role: str, steps: int, message: str) -> dict[str, Any]:
    exchanges: list[Any] = []

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["content-length"]))
            request = urllib.request.Request(f"http://127.0.0.1:{port}{self.path}", body, {"content-type": "application/json"})
            reply = urllib.request.urlopen(request).read()
            sent = json.loads(body)
            exchanges.append({"path": self.path, "conversation": sent.get("messages") or sent["input"], "response": json.loads(reply)})
            self.send_response(200)
            self.end_headers()
            self.wfile.write(reply)

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        flags = f"--role {role} --llama-cpp --max-steps {steps} --max-tokens 120 --set temperature=0 --api {api} --model {model}"
        # This model answers every result with another call, so it gets to words only with tools turned off.
        ending = ["--conclude", "Summarise the last result for me in one plain sentence."] if steps == 1 else []
        subprocess.run([binary, "chat", *flags.split(), *ending, "--base-url", f"http://127.0.0.1:{proxy.server_port}"], input=message, text=True)
        proxy.shutdown()
    return {"role": role, "steps": steps, "message": message, "exchanges": exchanges}


def main(binary: str, port: str, model: str, *scenes: str) -> None:
    for api in ["openai-chat", "anthropic", "openai-responses"]:
        for scene in scenes or SCENES:
            path = Path(__file__).parent.parent / "recordings" / f"{api}-{scene}.json"
            path.write_text(json.dumps(record(binary, port, model, api, *SCENES[scene]), indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
