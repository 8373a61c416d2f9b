"""Fails if two modules of a crate import each other, at any level.

Usage: import_cycles.py SRC_FOLDER...
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]

COMMENT_OR_STRING = re.compile(r"""//[^\n]*|r#".*?"#|'\\?"'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
TOKEN = re.compile(r"\w+|::|\S")


def module_of(file: Path, source: Path) -> Module:
    parts = file.relative_to(source).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def read_tree(tokens: list[str], index: int, prefix: Module, found: list[Module]) -> int:
    """Reads a path, which may branch in braces. Gives the index of the token after it."""
    while tokens[index] != "{":
        prefix += (tokens[index],)
        if tokens[index + 1] != "::":
            found.append(prefix)
            return index + 1
        index += 2
    index += 1
    while tokens[index] != "}":
        index = read_tree(tokens, index, prefix, found)
        while tokens[index] not in (",", "}"):
            index += 1
        if tokens[index] == ",":
            index += 1
    return index + 1


def paths_in(file: Path, module: Module) -> Iterator[Module]:
    """Each path into the crate that the file names, from the crate's root."""
    tokens = TOKEN.findall(COMMENT_OR_STRING.sub("", file.read_text()))
    for index, token in enumerate(tokens[:-1]):
        is_start = token in ("crate", "super") and tokens[index + 1] == "::"
        # `pub(in crate::x)` and a macro's `$crate` import nothing.
        if not is_start or tokens[index - 1] in ("::", "in", "$"):
            continue
        found: list[Module] = []
        read_tree(tokens, index, (), found)
        for path in found:
            base = () if token == "crate" else module[:-1]
            path = path[1:]
            while path[:1] == ("super",):
                base, path = base[:-1], path[1:]
            yield base + path


def faults_of(source: Path) -> list[str]:
    files = {module_of(file, source): file for file in source.rglob("*.rs")}
    imports: dict[str, set[str]] = {}
    faults = []
    for module, file in files.items():
        for target in paths_in(file, module):
            while target not in files:
                target = target[:-1]
            shared = 0
            while module[shared : shared + 1] == target[shared : shared + 1] != ():
                shared += 1
            if shared == len(module):
                continue
            if shared == len(target):
                faults.append(f"{file} imports from {files[target]}, which contains it")
                continue
            # Where the two part ways, one sibling imports another.
            importer, imported = ("::".join(path[: shared + 1]) for path in (module, target))
            imports.setdefault(importer, set()).add(imported)
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        faults.append(f"{source} has a cycle: {' <- '.join(error.args[1])}")
    return faults


if __name__ == "__main__":
    all_faults = [fault for folder in sys.argv[1:] for fault in faults_of(Path(folder))]
    sys.exit("\n".join(sorted(set(all_faults))) or None)
