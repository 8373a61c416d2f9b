"""The times of the program `guarded` with this checkout, as multiples of its times with release 0.1.0."""

import io
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

BENCH = Path(__file__).resolve().parent
CHECKOUT = BENCH.parents[1]
FOLDER = CHECKOUT / "target" / "since-release"
RELEASE = "0f2790c"
ROUNDS = 5
MANIFEST = """
[package]
name = "{name}"
edition = "2024"

[[bin]]
name = "{name}"
path = "{source}"

[dependencies]
schemars = "1"
serde = {{ version = "1", features = ["derive"] }}
tool-runtime.path = "{library}"

[workspace]
"""


def released_checkout() -> Path:
    folder = FOLDER / RELEASE
    archive = subprocess.run(["git", "archive", RELEASE], cwd=CHECKOUT, check=True, capture_output=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def build(name: str, checkout: Path) -> Path:
    package = FOLDER / name
    package.mkdir(parents=True, exist_ok=True)
    source = BENCH / "src/bin/guarded/main.rs"
    (package / "Cargo.toml").write_text(MANIFEST.format(name=name, source=source, library=checkout / "tool-runtime"))
    # Both get today's versions of the crates that they share.
    shutil.copy(CHECKOUT / "Cargo.lock", package)
    environment = os.environ | {"CARGO_TARGET_DIR": str(FOLDER / "target")}
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=package, env=environment, check=True)
    return FOLDER / "target/release" / name


def lower(least: dict[str, int], program: Path) -> None:
    """Runs the program, and keeps the least time of each case."""
    for line in subprocess.run([program], check=True, capture_output=True, text=True).stdout.splitlines():
        case, nanoseconds, _ = line.rsplit(maxsplit=2)
        least[case] = min(int(nanoseconds), least.get(case, int(nanoseconds)))


def main() -> None:
    old_program, new_program = build("released", released_checkout()), build("current", CHECKOUT)
    old: dict[str, int] = {}
    new: dict[str, int] = {}
    for _ in range(ROUNDS):
        lower(old, old_program)
        lower(new, new_program)
    for case in old:
        print(f"{case:<42}{old[case]:>8} ns{new[case]:>8} ns{new[case] / old[case]:>7.2f}x")


if __name__ == "__main__":
    main()
