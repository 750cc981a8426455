#!/usr/bin/env python3
"""Usage: lint_jobs.py OUT BUILD...

Plans the runs of clang-tidy for the files that the build folders have compiled; a file counts in the
first folder that has it. Writes their compile commands to the folder OUT, and prints for each run a
--checks argument and a file, each ended by a null character.

Most of a run's time goes to Kokkos and to templates that all files share. So the files of a target
are checked as one, and two of them cannot use the same name for a local definition.
"""

import json
import re
import shlex
import sys
from collections import defaultdict
from pathlib import Path

# Of the generated files, two combinations of types and a GPU's stand-in reach every template.
CHECKED_GENERATED = re.compile(r"/(complex_double|mixed|spmv/types/(float_vectors|wavefront))\.cpp$")
# The tests of each operation have a namespace of their own, so those of all can be checked as one.
OPERATIONS = "|".join(folder.name for folder in (Path(__file__).resolve().parents[2] / "src/spalier/ops").iterdir() if folder.is_dir())
OPERATION_TARGET = re.compile(rf"^spalier-(?:{OPERATIONS})-(tests|sweeps)$")
# The programs with flags of their own are checked with the other contracts, and with their flags.
CONTRACT_TARGET = re.compile(r"^spalier-(cards|fast-math|growth)-tests$")
# These checks pass over included files, so a joined file with what they examine gets its own run too.
MAIN_FILE_CHECKS = "-*,misc-unused-using-decls,misc-unused-alias-decls,readability-redundant-preprocessor"
MAIN_FILE_SUBJECTS = re.compile(r"\busing\s+(?!namespace\b)[^=;]+;|\bnamespace\s+\w+\s*=|^\s*#\s*if", re.MULTILINE)
# ArrayBound cannot know that a count which is stored beside an array fits it.
ANALYSER_CHECKS = "clang-analyzer-*,-clang-analyzer-security.ArrayBound"
# What hipcc and its older Clang add by themselves, for a clang-tidy that is to read the host's side of a file.
HIP_ARGUMENTS = ["-x", "hip", "--cuda-host-only", "-nogpulib", "--rocm-path=/usr", "-D__AMDGCN_WAVEFRONT_SIZE=64"]
# GCC's own options, and the sanitizers, which change nothing that is checked.
IGNORED_ARGUMENT = re.compile(r"-Wno-restrict$|--param=|-f(no-)?sanitize")

Words = list[str]


def compiled_files(build: Path) -> list[tuple[str, Path, Words]]:
    """The target, the path and the compiler's arguments of each file, also within a unity build."""
    found = []
    for command in json.loads((build / "compile_commands.json").read_text()):
        compiler, *words, _, output, _, file = shlex.split(command["command"])
        if not Path(command["directory"], output).exists():
            continue
        words = [word for word in words if not IGNORED_ARGUMENT.match(word)]
        if compiler.endswith("hipcc"):
            words = [*HIP_ARGUMENTS, *(word for word in words if "amdgpu" not in word and "gpu-rdc" not in word)]
        target = re.findall(r"([^/]+)\.dir/", output)[0]
        members = re.findall(r'#include "(.*)"', Path(file).read_text()) if "/Unity/" in file else [file]
        found += [(target, Path(member), ["c++", *words]) for member in members]
    return found


def group_files(builds: list[Path]) -> dict[str, dict[Path, Words]]:
    """The files of each run, under its name."""
    groups: dict[str, dict[Path, Words]] = defaultdict(dict)
    seen: set[Path] = set()
    for build in builds:
        for target, path, words in compiled_files(build):
            is_generated = path.is_relative_to(build)
            if path in seen or (is_generated and (build != builds[0] or not CHECKED_GENERATED.search(str(path)))):
                continue
            seen.add(path)
            if target == "spalier_simd":
                name = f"UnifiedSource-{path.stem}"  # each has flags of its own
            elif target == "spalier" and not is_generated:
                name = "UnifiedSource"  # a name under which the static analyser reads included files
            else:
                name = OPERATION_TARGET.sub(r"operation-\1", CONTRACT_TARGET.sub("spalier-contracts-tests", target))
            groups[f"{name}-{build.name}"][path] = words
    return groups


def main(out: Path, builds: list[Path]) -> None:
    out.mkdir()
    commands: dict[Path, Words] = {}
    runs: list[tuple[str, Path]] = []
    # The long runs start first.
    for name, members in sorted(group_files(builds).items(), key=lambda group: -len(group[1])):
        checks = ANALYSER_CHECKS if name.startswith("UnifiedSource") else ""
        commands.update(members)
        if len(members) == 1:
            runs += [(checks, path) for path in members]
            continue
        joined = out / f"{name}.cpp"
        joined.write_text("".join(f'#include "{path}"  // NOLINT(bugprone-suspicious-include)\n' for path in members))
        definitions = sorted({word for words in members.values() for word in words if word.startswith("-D")})
        # One file's names may hide another's. The build still checks for shadowing.
        commands[joined] = [*min(members.values(), key=lambda words: "-include" in words), *definitions, "-Wno-shadow"]
        runs.append((checks, joined))
        runs += [(MAIN_FILE_CHECKS, path) for path in members if MAIN_FILE_SUBJECTS.search(path.read_text())]

    entries = [{"directory": str(out), "file": str(path), "arguments": [*words, str(path)]} for path, words in commands.items()]
    (out / "compile_commands.json").write_text(json.dumps(entries))
    # The short runs come last, so that no core waits for a long one.
    for checks, path in sorted(runs, key=lambda run: run[0] == MAIN_FILE_CHECKS):
        print(f"--checks={checks}", path, sep="\0", end="\0")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), [Path(build).resolve() for build in sys.argv[2:]])
