#!/usr/bin/env python3
"""Checks the readers against the shared data, and their refusals under a memory cap.

Usage: checks/formats.py [DATA_FOLDER]
Set SUDOKU_BENCH to check a binary that is already built.
"""

import codecs
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT.parent / "shared" / "data"
MEMORY_CAP = 10**9
REFUSAL_CPU_SECONDS = 1

ENCODINGS = {
    "CRLF and a BOM": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16 LE": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}


def binary():
    if "SUDOKU_BENCH" in os.environ:
        return os.environ["SUDOKU_BENCH"]
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return ROOT / "target" / "release" / "sudoku-bench"


def run(*arguments, **options):
    return subprocess.run([BENCH, *arguments], capture_output=True, text=True, timeout=120, **options)


def forms(scratch):
    """Each form gives its answer, however it is saved."""
    rows = (DATA / "formats-expected.tsv").read_text().splitlines()[1:]
    for name, answer in (row.split("\t") for row in rows):
        original = (DATA / "formats" / name).read_bytes()
        text = original.decode("utf-8-sig").replace("\r\n", "\n")
        saved = {"as it is": original} | {how: encode(text) for how, encode in ENCODINGS.items()}
        for how, content in saved.items():
            (scratch / name).write_bytes(content)
            ran = run("solve", scratch / name)
            yield f"{name}, {how}", (ran.returncode, ran.stdout, ran.stderr) == (0, answer + "\n", "")


def inputs(_scratch: Path):
    """Each file gives its exit status, its answers and its message."""
    for row in (DATA / "inputs-expected.tsv").read_text().splitlines()[1:]:
        name, status, answers, words = row.split("\t")
        ran = run("solve", DATA / "inputs" / name)
        is_answered = answers in ("any", ",".join(ran.stdout.splitlines()))
        yield name, status in ("any", str(ran.returncode)) and is_answered and words in ran.stderr


def collections(_scratch):
    """Each collection gives as many puzzles as it has, and no error."""
    for folder in ["exact", "large", "literature"]:
        for path in sorted((DATA / folder).rglob("*")):
            if path.is_dir() or path.name.startswith("LICENSE"):
                continue
            lines = path.read_text().splitlines()
            listed = sum(len(line) >= 81 and not line.startswith("#") for line in lines)
            ran = run("count", "--limit", "1", "--max-evaluations", "1", path)
            is_whole = len(ran.stdout.splitlines()) == (listed if folder == "exact" else 1)
            yield str(path), is_whole and ran.returncode < 2


def refusals(scratch):
    """Input past a limit is refused at once, by name and in little memory."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (REFUSAL_CPU_SECONDS, REFUSAL_CPU_SECONDS))

    for name, block, blocks, reason in [
        ("a 300 MB line", b"1" * 10**6, 300, "1 MiB"),
        ("a 300 MB object", b'{"a": "' + b"1" * 10**6 + b'", "b": ', 300, "32 MiB"),
        ("30 million rows", b"123456789\n" * 10**5, 300, "no break"),
        ("UTF-16 without a BOM", "1.2.\n".encode("utf-16-le"), 10**5, "UTF-8"),
        ("binary noise", random.Random(1).randbytes(10**6), 50, "binary"),
        ("a million [", b"[", 10**6, "nested"),
        ("a million [, one a line", b"[\n", 10**6, "nested"),
    ]:
        with open(scratch / "input", "wb") as file:
            file.writelines(block for _ in range(blocks))
        for command in ["solve", "count"]:
            with open(scratch / "input", "rb") as file:
                piped = run(command, stdin=file, preexec_fn=cap)
            for ran in [piped, run(command, scratch / "input", preexec_fn=cap)]:
                yield f"{command}, {name}", ran.returncode == 2 and reason in ran.stderr


BENCH = binary()
failed = False
with tempfile.TemporaryDirectory() as folder:
    for check in [forms, inputs, collections, refusals]:
        results = list(check(Path(folder)))
        failures = [name for name, passed in results if not passed]
        print(f"{check.__name__}: {len(results) - len(failures)} of {len(results)} passed")
        for name in failures:
            print(f"  failed: {name}")
        failed |= bool(failures) or not results
sys.exit(failed)
