"""Runs MCP's conformance suite, on the newest revision and on the last one with sessions."""

import subprocess
import sys
from pathlib import Path

import servers


def main(binaries: Path) -> None:
    with servers.http(binaries / "conformance-server") as (url, _):
        for revision in ["2026-07-28", "2025-11-25"]:
            expected = Path(__file__).parent / "expected-failures.yml"
            command = ["conformance", "server", "--url", url, "--suite", "all", "--spec-version", revision, "--expected-failures", str(expected)]
            done = subprocess.run(command, capture_output=True, text=True)
            print(done.stdout[done.stdout.rfind("=== SUMMARY") :] if done.returncode == 0 else done.stdout + done.stderr)
            done.check_returncode()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
