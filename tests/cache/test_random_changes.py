"""After any edit, rename, deletion or change of options, the cache changes no output."""

import random
import shutil
from pathlib import Path

import llvmlite.binding
import pytest
from support import CORPUS, run, sample_size

MODULES = sorted(CORPUS.glob("cases/*/*/*.ll"))
EDITS = [
    ("signext", "zeroext"), ("zeroext", ""), ("i32", "i64"), (" inreg", ""), ("\n", "\n\n"),
    ("\n", "\r\n"), ("  call", "  ; attrlint: ignore[abi]\n  call"), ("}", ""),
]  # fmt: skip
OPTIONS = [
    ["--link"], ["--link"], ["--select=all"], ["--ignore=mismatched-sret"], ["--llvm-version=14"],
    ["--target=s390x-unknown-linux-gnu"], ["--gpu-arch=sm_60"], ["--rules=ours"], ["-j2"],
]  # fmt: skip
COMMANDS = [
    ["check", "--format=json"], ["check", "--show-notes"], ["check", "--format=sarif"],
    ["check", "--diff"], ["report", "--format=json"],
]  # fmt: skip


def new_path(rng, suffix):
    path = Path("ir", rng.choice(["a", "b", "vendor"]), f"{rng.randrange(12)}{suffix}")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def add(rng, path):
    for module in sorted(rng.choice(MODULES).parent.glob("*.ll")):
        shutil.copyfile(module, new_path(rng, ".ll"))


def edit(rng, path):
    old, new = (text.encode() for text in rng.choice(EDITS))
    if path.suffix == ".ll":
        path.write_bytes(path.read_bytes().replace(old, new, rng.choice([1, -1])))


def assemble(rng, path):
    try:
        bitcode = llvmlite.binding.parse_assembly(path.read_text()).as_bitcode()
    except (RuntimeError, UnicodeDecodeError):
        return
    new_path(rng, rng.choice([".bc", ".o"])).write_bytes(bitcode)


def rename(rng, path):
    path.replace(new_path(rng, path.suffix))


def copy(rng, path):
    new_path(rng, path.suffix).write_bytes(path.read_bytes())


def delete(rng, path):
    path.unlink()


def write_rule(rng, path):
    query = rng.choice(["signext", "size > 4", 'path =~ "vendor" and parameter == 1'])
    message = rng.choice(["{symbol}", "in {path}"])
    Path("ours").mkdir(exist_ok=True)
    Path("ours/ours.md").write_text(
        f"+++\nsummary = 's'\nseverity = 'error'\nmessage = '{message}'\nquery = '{query}'\n+++\n"
    )


@pytest.mark.parametrize("seed", range(sample_size(3, 40)))
def test_cached_equals_uncached(seed, parsed):
    rng = random.Random(seed)
    for change in (add, add, add, write_rule):
        change(rng, None)
    options, spared = ["--link"], 0
    for _ in range(25):
        files = sorted(Path("ir").glob("*/*"))
        changes = [add, edit, edit, assemble, rename, copy, delete, write_rule] if files else [add]
        rng.choice(changes)(rng, rng.choice(files or [None]))
        if rng.random() < 0.3:
            options = [flag for each in rng.sample(OPTIONS, 2) for flag in each]
        command, outputs, counts = [*rng.choice(COMMANDS), *options, "ir"], [], []
        for extra in ([], ["--no-cache"]):
            parsed.clear()
            result = run(*command, *extra)
            outputs.append((result.stdout, result.stderr, result.exit_code))
            counts.append(len(parsed))
        assert outputs[0] == outputs[1], command
        spared += counts[1] - counts[0]
    assert spared > 5
