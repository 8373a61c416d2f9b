"""CPU time of a clean debug build of one tool, and of `cargo check` after one edit among 100, beside rmcp's."""

import resource
import subprocess
import tempfile
from pathlib import Path

RUNTIME = Path(__file__).resolve().parents[2] / "tool-runtime"
DEPENDENCIES = {
    "rmcp": 'rmcp = { version = "3.16", features = ["server", "macros"] }\nserde = { version = "1", features = ["derive"] }\nschemars = "1"',
    "ours": f'tool-runtime.path = "{RUNTIME}"',
}


def source(library: str, tools: int, edit: int) -> str:
    numbers = range(tools)
    body = [f'format!("{{id}} {{amount}} {edit if n == 0 else n}")' for n in numbers]
    rules = ['pattern("^ORD-[0-9]{6}$")', "range(min = 1, max = 500)"]
    if library == "ours":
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
    subprocess.run(["cargo", command, "--quiet", "--target-dir", folder / "target"], cwd=folder, check=True)
    return used() - before


def measure(library: str, folder: Path) -> tuple[float, float]:
    (folder / "src").mkdir()
    (folder / "Cargo.toml").write_text(f'[package]\nname = "app"\nedition = "2024"\n[dependencies]\n{DEPENDENCIES[library]}\n')
    (folder / "src/main.rs").write_text(source(library, 1, 0))
    build, checks = cargo(folder, "build"), []
    for edit in range(6):
        (folder / "src/main.rs").write_text(source(library, 100, 1000 + edit))
        checks.append(cargo(folder, "check"))
    return build, min(checks[1:])


def main() -> None:
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        results = zip(["clean build", "check after an edit"], measure("ours", Path(first)), measure("rmcp", Path(second)))
    for name, ours, theirs in results:
        print(f"{name}: {ours / theirs:.2f}x ({ours:.2f} and {theirs:.2f} CPU seconds)")


if __name__ == "__main__":
    main()
