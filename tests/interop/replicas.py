"""Two replicas of `support` on one Redis, through races, a killed replica and a restart."""

import json
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import servers

META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}}}


def post(url: str, name: str, arguments: dict[str, str], token: str = "t1", **more: Any) -> Any:
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments, "_meta": META, **more}}
    headers = {
        "content-type": "application/json",
        "accept": "application/json, text/event-stream",
        "authorization": f"Bearer {token}",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": name,
    }
    with urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers), timeout=60) as response:
        lines = response.read().decode().splitlines()
    result = json.loads([line for line in lines if "jsonrpc" in line][-1].removeprefix("data:"))["result"]
    return json.loads(result["content"][0]["text"]) if "content" in result else result


def find(url: str) -> Any:
    return post(url, "find_customer", {"by": "email", "value": "ana@example.com"})


def look_up(url: str, order: str) -> dict[str, str]:
    """The arguments of a refund that this lookup permits."""
    found = post(url, "get_order", {"order_id": order, "find_customer_receipt": find(url)["find_customer_receipt"]})
    return {"order_id": order, "reason": "arrived broken", "get_order_receipt": found["get_order_receipt"]}


def race(urls: list[str], name: str, arguments: dict[str, str], **more: Any) -> Counter[str]:
    with ThreadPoolExecutor(100) as pool:
        return Counter(pool.map(lambda url: post(url, name, arguments, **more).get("error", "ok"), urls * 50))


def main(support: Path, folder: str) -> None:
    port = servers.free_port()
    flags = ["--redis", f"redis://127.0.0.1:{port}", "--no-legacy-sessions"]
    environment = {"SUPPORT_DB": f"{folder}/db", "SUPPORT_TOKENS": "bia:orders:t1,caio:orders:t2"}
    with servers.http(support, *flags, **environment) as (a, first), servers.http(support, *flags, **environment) as (b, _):
        with servers.redis(port, folder):
            refund = look_up(a, "ORD-000017")
            assert post(b, "refund", refund, token="t2")["error"] == "order_not_checked"
            counts = race([a, b], "refund", refund)
            # A call that passed the first look at the receipt may meet the rule after the winner has run.
            assert counts["ok"] == 1 and counts["order_not_checked"] + counts["already_refunded"] == 99, counts
            print(f"100 racing refunds on two replicas: {dict(counts)}")

            cancel = {"order_id": "ORD-000018", "reason": "no longer needed", "find_customer_receipt": find(a)["find_customer_receipt"]}
            answer = {"approve": {"action": "accept", "content": {"approve": True}}}
            state = post(a, "cancel_order", cancel)["requestState"]
            assert race([b, a], "cancel_order", cancel, requestState=state, inputResponses=answer) == {"ok": 1, "approval_denied": 99}

            refund = look_up(a, "ORD-000020")
            lives = [int(servers.redis_command(port, "PTTL", key)) for key in servers.redis_command(port, "KEYS", "*").split()]
            assert lives and min(lives) > 0, "every key expires"
            first.kill()
            assert post(b, "refund", {**refund, "get_order_receipt": "r0"})["error"] == "order_not_checked"
            assert servers.redis_command(port, "SAVE") == "OK"
            assert "protocol" in post(b, "refund", refund)
            print("a lookup on a replica that was then killed permits one refund on the other")

        refusal = post(b, "refund", refund)
        assert (refusal["error"], refusal["retryable"]) == ("internal_error", True)
        assert find(b)["name"] == "Ana Souza" and "find_customer_receipt" not in find(b)

        with servers.redis(port, folder):
            deadline = time.monotonic() + 30
            while "find_customer_receipt" not in find(b):
                assert time.monotonic() < deadline, "the replica did not reconnect"
                time.sleep(0.1)
            assert post(b, "refund", refund)["error"] == "order_not_checked", "the snapshot still held the used receipt"
            assert post(b, "refund", look_up(b, "ORD-000020"))["error"] == "already_refunded"
            print("with Redis down guarded tools refuse, and after its restart no used receipt comes back")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]) / "support", scratch)
