"""The official Python client, against the official filesystem server behind `examples/filesystem`."""

import asyncio
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Literal

from mcp import Client, MCPError, StdioServerParameters, types

ERAS: dict[Literal["auto", "legacy"], str] = {"auto": "2026-07-28", "legacy": "2025-11-25"}
OFFERED = {"list_allowed_directories", "list_directory", "search_files", "read_text_file", "write_file", "move_file"}
SNAPSHOT = Path(__file__).parents[2] / "examples/filesystem/snapshot.json"


async def call(client: Client, name: str, **arguments: Any) -> str:
    """The error's code, or `ok`."""
    result = await client.call_tool(name, arguments)
    assert isinstance(result.content[0], types.TextContent)
    return str(json.loads(result.content[0].text)["error"]) if result.is_error else "ok"


async def read(client: Client, file: Path) -> None:
    result = await client.call_tool("read_text_file", {"path": str(file)})
    assert isinstance(result.content[0], types.TextContent)
    assert json.loads(result.content[0].text) == {"content": file.read_text()}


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
    assert await call(client, "read_text_file", path=str(notes.with_name("missing.txt"))) == "tool_error"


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
    assert await call(client, "move_file", source=str(moved), destination=str(notes)) == "tool_error"
    assert notes.read_text() == "eggs"


async def writes_are_limited(client: Client, notes: Path) -> None:
    codes = []
    for number in range(2, 7):
        await read(client, notes)
        codes.append(await write(client, notes, f"write {number}"))
    assert codes == ["ok", "ok", "ok", "ok", "limit_reached"], codes


async def guarded_flow(example: Path, server: str, folder: Path, mode: Literal["auto", "legacy"]) -> None:
    notes, plan = folder / "notes.txt", folder / "plan.txt"
    notes.write_text("milk")
    plan.write_text("rest")
    answers = [False, True, True]
    questions: list[str] = []

    async def ask(context: Any, params: Any) -> types.ElicitResult:
        questions.append(params.message)
        return types.ElicitResult(action="accept", content={"approve": answers.pop(0)})

    target = StdioServerParameters(command=str(example), args=["serve", str(folder), server])
    async with Client(target, mode=mode, elicitation_callback=ask) as client:
        assert client.protocol_version == ERAS[mode]
        await only_guarded_tools_are_offered(client, notes)
        await a_write_needs_a_fresh_read(client, notes, plan)
        await a_move_needs_approval(client, notes, plan)
        await writes_are_limited(client, notes)
    assert not answers
    assert f'Move "{plan}" to "{folder / "moved.txt"}"?' in questions[0], questions[0]


def the_snapshot_is_current(example: Path, server: str, folder: str) -> None:
    done = subprocess.run([str(example), "snapshot", folder, server], capture_output=True, text=True, check=True, timeout=60)
    assert done.stdout == SNAPSHOT.read_text(), f"{SNAPSHOT} is not that of the installed server"


async def main(binaries: Path) -> None:
    example = binaries / "filesystem"
    server = shutil.which("mcp-server-filesystem")
    assert server, "mcp-server-filesystem is not on the PATH"
    with tempfile.TemporaryDirectory() as folder:
        the_snapshot_is_current(example, server, folder)
    for mode, revision in ERAS.items():
        with tempfile.TemporaryDirectory() as folder:
            await guarded_flow(example, server, Path(folder).resolve(), mode)
        print(f"the Python client meets each guard in front of the filesystem server on {revision}")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
