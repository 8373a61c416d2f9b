"""CPU time of a clean debug build of one tool, and of `cargo check` after one edit among 100, beside rmcp's."""

import os
import resource
import subprocess
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
ROUNDS = 3
# Cargo builds a path dependency incrementally, which costs more the first time, and any other as it builds rmcp.
DEPENDENCIES = {
    "rmcp": 'rmcp = { version = "3.16", features = ["server", "macros"] }\nserde = { version = "1", features = ["derive"] }\nschemars = "1"',
    "ours, by git": f'tool-runtime.git = "{CHECKOUT.as_uri()}"',
    "ours, by path": f'tool-runtime.path = "{CHECKOUT / "tool-runtime"}"',
}


def source(library: str, tools: int, edit: int) -> str:
    numbers = range(tools)
    body = [f'format!("{{id}} {{amount}} {edit if n == 0 else n}")' for n in numbers]
    rules = ['pattern("^ORD-[0-9]{6}$")', "range(min = 1, max = 500)"]
    if library != "rmcp":
        parameters = f"/// The order.\n#[arg({rules[0]})] id: String, /// Cents.\n#[arg({rules[1]})] amount: u32"
        items = [f"/// Refunds.\n#[tool_runtime::tool] fn tool{n}({parameters}) -> String {{ {body[n]} }}" for n in numbers]
        return "\n".join(items) + f"\nfn main() {{ tool_runtime::catalog![{', '.join(f'tool{n}' for n in numbers)}].unwrap(); }}"
    fields = f"/// The order.\n#[schemars({rules[0]})] id: String, /// Cents.\n#[schemars({rules[1]})] amount: u32"
    structs = [f"#[derive(serde::Deserialize, schemars::JsonSchema)] struct Args{n} {{ {fields} }}" for n in numbers]
    methods = [
        f"/// Refunds.\n#[rmcp::tool] fn tool{n}(&self, Parameters(Args{n} {{ id, amount }}): Parameters<Args{n}>) -> String {{ {body[n]} }}"
        for n in numbers
    ]
    head = ["use rmcp::handler::server::wrapper::Parameters;", "struct Server;", *structs]
    return "\n".join([*head, "#[rmcp::tool_router] impl Server {", *methods, "}", "fn main() { Server::tool_router(); }"])


def cargo(folder: Path, command: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(["cargo", command, "--quiet"], cwd=folder, env=os.environ | {"CARGO_TARGET_DIR": "target"}, check=True)
    return used() - before


def measure(library: str, folder: Path) -> tuple[float, float]:
    (folder / "src").mkdir()
    (folder / "Cargo.toml").write_text(f'[package]\nname = "app"\nedition = "2024"\n[dependencies]\n{DEPENDENCIES[library]}\n')
    (folder / "src/main.rs").write_text(source(library, 1, 0))
    cargo(folder, "generate-lockfile")
    build, checks = cargo(folder, "build"), []
    for edit in range(6):
        (folder / "src/main.rs").write_text(source(library, 100, 1000 + edit))
        checks.append(cargo(folder, "check"))
    return build, min(checks[1:])


def main() -> None:
    rounds: dict[str, list[tuple[float, float]]] = {library: [] for library in DEPENDENCIES}
    for _ in range(ROUNDS):
        for library, results in rounds.items():
            with tempfile.TemporaryDirectory() as folder:
                results.append(measure(library, Path(folder)))
    for index, name in enumerate(["clean build", "check after an edit"]):
        least = {library: min(result[index] for result in results) for library, results in rounds.items()}
        print(name)
        for library, seconds in least.items():
            print(f"  {library:<16}{seconds / least['rmcp']:>6.2f}x{seconds:>8.2f} CPU seconds")


if __name__ == "__main__":
    main()
