"""Prints 20 cases of the Berkeley Function Calling Leaderboard as eval cases.

usage: bfcl.py FOLDER > cases.jsonl

FOLDER holds BFCL v4's data. The cases are its first 14 "multiple" and first 6 "irrelevance" ones.
"""

import json
import sys
from pathlib import Path
from typing import Any

TYPES = {"dict": "object", "float": "number", "tuple": "array"}


def read(path: Path, count: int) -> list[Any]:
    return [json.loads(line) for line in path.read_text().splitlines()[:count]]


def schema(node: dict[str, Any]) -> dict[str, Any]:
    out = {key: value for key, value in node.items() if key != "optional" and (key, value) != ("type", "any")}
    if "type" in out:
        out["type"] = TYPES.get(out["type"], out["type"])
    if "properties" in out:
        out["properties"] = {name: schema(inner) for name, inner in out["properties"].items()}
    if "items" in out:
        out["items"] = schema(out["items"])
    return out


def expected(answer: Any) -> Any:
    """In BFCL, each key of an answer has a list of right values, where "" means left out."""
    if isinstance(answer, dict):
        return {key: {"any_of": [None if one == "" else expected(one) for one in right]} for key, right in answer.items()}
    return [expected(item) for item in answer] if isinstance(answer, list) else answer


def case(source: Any, truth: dict[str, Any]) -> dict[str, Any]:
    # Providers allow no dot in a name.
    tools = [{**tool, "name": tool["name"].replace(".", "_"), "parameters": schema(tool["parameters"])} for tool in source["function"]]
    out = {"id": source["id"], "request": source["question"][0][-1]["content"], "tool": None, "tools": tools}
    for name, arguments in truth.items():
        out.update(tool=name.replace(".", "_"), arguments=expected(arguments))
    return out


def main(folder: Path) -> None:
    answers = read(folder / "possible_answer/BFCL_v4_multiple.json", 14)
    for source, answer in zip(read(folder / "BFCL_v4_multiple.json", 14), answers):
        print(json.dumps(case(source, answer["ground_truth"][0])))
    for source in read(folder / "BFCL_v4_irrelevance.json", 6):
        print(json.dumps(case(source, {})))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
