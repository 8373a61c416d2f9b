"""The official Python client, against the official filesystem and memory servers behind `examples/filesystem`."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Literal

from mcp import Client, MCPError, StdioServerParameters, types

ERAS: dict[Literal["auto", "legacy"], str] = {"auto": "2026-07-28", "legacy": "2025-11-25"}
OFFERED = {
    "list_allowed_directories", "list_directory", "read_text_file", "write_file", "move_file",
    "search_nodes", "create_entities", "add_observations",
}
EXAMPLE = Path(__file__).parents[2] / "examples/filesystem"


async def call(client: Client, name: str, **arguments: Any) -> str:
    """The error's code, or `ok`."""
    result = await client.call_tool(name, arguments)
    assert isinstance(result.content[0], types.TextContent)
    text = result.content[0].text
    if not result.is_error:
        return "ok"
    return str(json.loads(text)["error"]) if text.startswith("{") else "the server's error"


async def read(client: Client, file: Path) -> None:
    result = await client.call_tool("read_text_file", {"path": str(file)})
    assert isinstance(result.content[0], types.TextContent)
    assert result.content[0].text == file.read_text()


async def write(client: Client, file: Path, text: str) -> str:
    before = file.read_text()
    code = await call(client, "write_file", path=str(file), content=text)
    assert file.read_text() == (text if code == "ok" else before)
    return code


async def only_guarded_tools_are_offered(client: Client, notes: Path) -> None:
    assert {tool.name for tool in (await client.list_tools()).tools} == OFFERED
    try:
        await call(client, "edit_file", path=str(notes), edits=[{"oldText": "milk", "newText": "tea"}])
    except MCPError as error:
        assert error.code == -32602
    else:
        raise AssertionError("edit_file was accepted")
    assert notes.read_text() == "milk"
    assert await call(client, "write_file", path=str(notes)) == "invalid_arguments"
    assert await call(client, "read_text_file", path=str(notes.with_name("missing.txt"))) == "the server's error"


async def a_write_needs_a_fresh_read(client: Client, notes: Path, plan: Path) -> None:
    assert await write(client, notes, "eggs") == "precondition_failed"
    await read(client, plan)
    assert await write(client, notes, "eggs") == "precondition_failed"
    respelt = notes.parent / ".." / notes.parent.name / notes.name
    await read(client, notes)
    await read(client, respelt)
    assert await write(client, notes, "eggs") == "ok"
    assert await write(client, notes, "bread") == "precondition_failed"
    assert await write(client, respelt, "bread") == "precondition_failed"


async def a_move_needs_approval(client: Client, notes: Path, plan: Path) -> None:
    moved = plan.with_name("moved.txt")
    await read(client, notes)
    assert await call(client, "move_file", source=str(plan), destination=str(moved)) == "approval_denied"
    assert plan.exists() and not moved.exists()
    assert await call(client, "move_file", source=str(plan), destination=str(moved)) == "ok"
    assert moved.exists() and not plan.exists()
    assert await write(client, notes, "bread") == "precondition_failed"
    # Even an approved move overwrites nothing.
    assert await call(client, "move_file", source=str(moved), destination=str(notes)) == "the server's error"
    assert notes.read_text() == "eggs"


async def writes_are_limited(client: Client, notes: Path) -> None:
    codes = []
    for number in range(2, 7):
        await read(client, notes)
        codes.append(await write(client, notes, f"write {number}"))
    assert codes == ["ok", "ok", "ok", "ok", "limit_reached"], codes


async def memory_is_written_unasked_only_before_a_read(client: Client, notes: Path, memory: Path) -> None:
    async def remember(name: str) -> str:
        return await call(client, "create_entities", entities=[{"name": name, "entityType": "fact", "observations": []}])

    assert await remember("before") == "ok"
    await call(client, "list_directory", path=str(notes.parent))
    assert [await remember("denied"), await remember("approved")] == ["approval_denied", "ok"]
    assert [json.loads(line)["name"] for line in memory.read_text().splitlines()] == ["before", "approved"]


def environment(home: Path) -> dict[str, str]:
    (home / "notes").mkdir()
    return {"PATH": os.environ["PATH"], "HOME": str(home), "NOTES": str(home / "notes"), "MEMORY_FILE": str(home / "memory.jsonl")}


async def guarded_flow(proxy: Path, home: Path, mode: Literal["auto", "legacy"]) -> None:
    env, folder = environment(home), home / "notes"
    notes, plan = folder / "notes.txt", folder / "plan.txt"
    notes.write_text("milk")
    plan.write_text("rest")
    answers = [False, True, False, True, True]
    questions: list[str] = []

    async def ask(context: Any, params: Any) -> types.ElicitResult:
        questions.append(params.message)
        return types.ElicitResult(action="accept", content={"approve": answers.pop(0)})

    target = StdioServerParameters(command=str(proxy), args=["serve", str(EXAMPLE / "policy.toml")], env=env)
    async with Client(target, mode=mode, elicitation_callback=ask) as client:
        assert client.protocol_version == ERAS[mode]
        await memory_is_written_unasked_only_before_a_read(client, notes, home / "memory.jsonl")
        await only_guarded_tools_are_offered(client, notes)
        await a_write_needs_a_fresh_read(client, notes, plan)
        await a_move_needs_approval(client, notes, plan)
        await writes_are_limited(client, notes)
    async with Client(target, mode=mode) as restarted:
        await read(restarted, notes)
        assert await write(restarted, notes, "after a restart") == "limit_reached"
    assert not answers
    assert "list_directory" in questions[0], questions[0]


def the_pins_are_current(proxy: Path, home: Path) -> None:
    policy = shutil.copy(EXAMPLE / "policy.toml", home)
    subprocess.run([proxy, "pin", policy], env=environment(home), capture_output=True, check=True, timeout=60)
    assert (home / "policy.lock").read_text() == (EXAMPLE / "policy.lock").read_text(), "the installed servers differ"


async def main(binaries: Path) -> None:
    proxy = binaries / "tool-proxy"
    with tempfile.TemporaryDirectory() as folder:
        the_pins_are_current(proxy, Path(folder))
    for mode, revision in ERAS.items():
        with tempfile.TemporaryDirectory() as folder:
            await guarded_flow(proxy, Path(folder).resolve(), mode)
        print(f"the Python client meets each guard in front of the filesystem and memory servers on {revision}")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
