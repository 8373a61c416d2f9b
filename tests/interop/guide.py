"""The guide's last step shows what the Inspector prints."""

import shlex
import subprocess
import sys
from pathlib import Path

GUIDE = Path(__file__).parents[2] / "docs" / "guide.md"


def main(binaries: Path) -> None:
    transcript = GUIDE.read_text().split("```console\n$ npx ")[1].split("```")[0]
    command, shown = transcript.replace("\\\n", "").split("\n", 1)
    _package, *arguments = shlex.split(command)
    arguments[arguments.index("target/debug/bikes")] = str(binaries / "step7")
    done = subprocess.run(["mcp-inspector", *arguments], capture_output=True, text=True, check=False)
    assert done.stdout == shown, done
    print("the Inspector prints what the guide shows")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
