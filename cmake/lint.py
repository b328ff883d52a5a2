"""The checks behind `cmake/dev lint`: clang-format, clang-tidy, ruff and mypy."""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = BUILD / "lint" / "passed"
PYTHON_TOOLS = BUILD / "tools" / "venv" / "bin"
SOURCE_FOLDERS = ("apps", "assets", "cmake", "docs", "include", "src", "tests")
CLANG_TIDY = "clang-tidy-22"
CLANG = "clang++-22"
GCC_PRECOMPILED = BUILD / "CMakeFiles" / "toile_precompiled.dir" / "cmake_pch.hxx"
INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)


def passes(command: Sequence[str | Path]) -> bool:
    """Runs a checker, and shows its output only if it fails."""
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if result.returncode != 0:
        print(result.stdout.decode(errors="replace"), end="", flush=True)
    return result.returncode == 0


def clang_flags(command: str) -> list[str]:
    """A compile command's flags, less the files that it names and GCC's precompiled header, which clang can't read."""
    flags = []
    words = iter(shlex.split(command)[1:])
    for word in words:
        if word in ("-o", "-c", "-include"):
            next(words)
        elif word not in ("-Winvalid-pch", "-fpch-preprocess", "-Werror"):
            flags.append(word)
    return flags


def compiled_sources() -> dict[Path, list[str]]:
    """Each source of the project that the build compiles, with its flags."""
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    sources = {Path(entry["file"]).resolve(): clang_flags(entry["command"]) for entry in entries}
    return {source: flags for source, flags in sources.items() if not source.is_relative_to(BUILD.resolve())}


def with_headers(source: Path, flags: list[str]) -> set[Path]:
    """The source, and the project's headers that it includes at any depth."""
    folders = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    found = {source}
    unread = [source]
    while unread:
        file = unread.pop()
        for name in INCLUDE.findall(file.read_bytes()):
            candidates = (folder / name.decode() for folder in (file.parent, *folders))
            header = next((candidate.resolve() for candidate in candidates if candidate.is_file()), None)
            if header is not None and header not in found:
                found.add(header)
                unread.append(header)
    return found


@functools.cache
def tidy_version() -> bytes:
    return subprocess.check_output([CLANG_TIDY, "--version"])


def fingerprint(source: Path, flags: list[str]) -> str:
    """Changes with anything that clang-tidy's verdict on the source depends on."""
    digest = hashlib.sha256(tidy_version() + shlex.join([str(source), *flags]).encode())
    settings = [folder / ".clang-tidy" for folder in source.parents if (folder / ".clang-tidy").is_file()]
    for file in (*settings, *sorted(with_headers(source, flags))):
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def precompile(flags: list[str]) -> list[str | Path]:
    """Makes clang's copy of the build's precompiled header, and returns the flags that use it."""
    header = BUILD / "lint" / "precompiled.pch"
    options = ["-x", "c++-header", "-fpch-instantiate-templates", "-w", "-O2"]
    subprocess.run([CLANG, *flags, *options, GCC_PRECOMPILED, "-o", header], check=True)
    return ["-include-pch", header, "-O2"]  # it is refused at another level of optimisation


def check_tidy(files: list[Path], again: bool) -> bool:
    """Checks the sources among `files`. A header is checked by way of one source that includes it."""
    sources = compiled_sources()
    chosen = {file for file in files if file.suffix == ".cpp"}
    unbuilt = sorted(chosen - sources.keys())
    for file in unbuilt:
        print(f"{file}: not in the build, so it cannot be checked; if it is new, run cmake/dev build")
    chosen &= sources.keys()

    included = {source: with_headers(source, flags) for source, flags in sources.items() if source.is_file()}
    for header in (file for file in files if file.suffix == ".h"):
        users = [source for source, headers in included.items() if header in headers]
        if chosen.isdisjoint(users):
            chosen.update(sorted(users, key=lambda source: source.stem != header.stem)[:1])

    PASSED.mkdir(parents=True, exist_ok=True)
    stamps = {source: PASSED / fingerprint(source, sources[source]) for source in chosen}
    due = sorted(source for source, stamp in stamps.items() if again or not stamp.exists())
    print(f"clang-tidy: {len(due)} to check, {len(chosen) - len(due)} unchanged", flush=True)
    precompiled = precompile(min(sources.values(), key=len)) if len(due) > 4 else []

    def check(source: Path) -> bool:
        clean = passes([CLANG_TIDY, "--quiet", source, "--", *sources[source], *precompiled])
        if clean:
            stamps[source].touch()
        else:
            stamps[source].unlink(missing_ok=True)
        return clean

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(check, due))
    return all(verdicts) and not unbuilt


def check_python(files: list[Path]) -> bool:
    ruff = [f"{PYTHON_TOOLS}/ruff", "--config", "line-length = 120"]
    mypy = [f"{PYTHON_TOOLS}/mypy", "--strict", "--ignore-missing-imports"]
    typed = [file for file in files if not file.is_relative_to(ROOT / "tests")]
    verdicts = [passes([*ruff, "check", *files]), passes([*ruff, "format", "--diff", *files])]
    return all([*verdicts, not typed or passes([*mypy, *typed])])


def main() -> int:
    parser = argparse.ArgumentParser(prog="cmake/dev lint", description=__doc__)
    parser.add_argument("--all", action="store_true", help="check again what passed before and has not changed")
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="check only these")
    arguments = parser.parse_args()
    for file in arguments.files:
        if not file.is_file():
            parser.error(f"{file} is not a file")

    files = [file.resolve() for file in arguments.files]
    files = files or sorted(file for folder in SOURCE_FOLDERS for file in (ROOT / folder).rglob("*"))
    cpp = [file for file in files if file.suffix in (".cpp", ".h")]
    python = [file for file in files if file.suffix == ".py"]

    verdicts = {}
    if python:
        verdicts["ruff or mypy"] = check_python(python)
    if cpp:
        verdicts["clang-format"] = passes(["clang-format-19", "--dry-run", "--Werror", *cpp])
        verdicts["clang-tidy"] = check_tidy(cpp, arguments.all)
    failed = [name for name, clean in verdicts.items() if not clean]
    print(f"lint failed: {', '.join(failed)}" if failed else f"lint passed: {len(cpp) + len(python)} files")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
