"""Ask `llc` where FastISel hands work over to SelectionDAG."""

import os
import re
from typing import NamedTuple

from support import run_tool

# A remark omits its function when it has a debug location, so the name is taken from the warning
# that closes each function's remarks.
_EVENT = re.compile(
    r"^(?:remark: .*?FastISel (?P<remark>.*)"
    r"|warning: Instruction selection used fallback path for (?P<function>.*))$",
    re.MULTILINE,
)
_OPCODE = re.compile(r"missed[^:]*:\s+(?:%\S+ = )?(?:(?:must|no)?tail )?(\w+)")
_SITES = {"call": "call", "invoke": "call", "ret": "return"}
_PHRASES = {"formals": "the formal arguments", "return": "this return", "call": "call"}


class RejectedError(Exception):
    """`llc` refused the module or crashed on it."""


class Miss(NamedTuple):
    function: str
    # "call", "formals", "return" or "other".
    site: str
    remark: str


def llc(version, ir, *flags):
    """Run `llc -O0`, on which AArch64 would use GlobalISel unless told otherwise."""
    pointers = ["-opaque-pointers"] if version < 15 else []
    selector = [] if "-fast-isel=0" in flags else ["-fast-isel"]
    quiet_crashes = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
    done = run_tool(
        f"llc-{version}", "-O0", *pointers, *selector, *flags,
        stdin=ir, check=False, env=quiet_crashes,
    )  # fmt: skip
    if done.returncode:
        error = re.search(r"^.*(?:error:|LLVM ERROR).*$", done.stderr, re.MULTILINE)
        raise RejectedError(error[0] if error else done.stderr[-300:])
    return done


def misses(version, ir, *flags):
    """What FastISel missed. After any miss but a call, the rest of that block goes unreported."""
    remarks = ["-pass-remarks-missed=sdagisel", "-fast-isel-report-on-fallback"]
    done = llc(version, ir, *flags, *remarks, "-o", os.devnull)
    found, pending = [], []
    for event in _EVENT.finditer(done.stderr):
        if event["remark"] is not None:
            pending.append(event["remark"])
        else:
            found += [Miss(event["function"], _site(remark), remark) for remark in pending]
            pending.clear()
    assert not pending, "llc printed remarks that belong to no function"
    return found


def site_named(finding):
    """The site that one of attrlint's messages names."""
    place = finding["message"].partition(" falls back on ")[2].partition("`")[0]
    return next(site for site, phrase in _PHRASES.items() if phrase in place)


def _site(remark):
    if remark.startswith("didn't lower all arguments"):
        return "formals"
    opcode = _OPCODE.match(remark)
    return _SITES.get(opcode[1], "other") if opcode else "other"
