"""Print bitcode as text, in a child process, because LLVM aborts on some damaged input."""

import signal
import sys
from contextlib import suppress
from functools import cache
from typing import Any

from attrlint.readers import advice
from attrlint.support.children import Child, Lost
from attrlint.support.errors import InputError

_MEMORY_BYTES = 2 << 30
_MEMORY_PER_BYTE = 200
_SECONDS = 6
_SECONDS_PER_BYTE = 5e-6
_MOST_IDLE = 4

_Converter = Child[bytes, bytes | InputError]

# A thread takes a converter out while it uses it, so no two ever talk to the same one.
_idle: list[_Converter] = []


def start_early() -> None:
    """Let LLVM load while this process does something else. A failure shows when it is needed."""
    with suppress(OSError):
        _idle.append(_take_converter())


def bitcode_to_text(bitcode: bytes) -> bytes:
    """The module as LLVM prints it. Raises `InputError` if LLVM refuses it, crashes or hangs."""
    converter = _take_converter()
    try:
        converter.expect(_seconds_for(bitcode))
        converter.send(bitcode)
        reply = converter.receive()
    except BaseException:
        # Otherwise the next module would get the answer to this one.
        converter.stop()
        raise
    if isinstance(reply, Lost):
        fate = "it hung or took too long" if reply.has_hung else reply.last_words or "it crashed"
        raise advice.refused_bitcode(fate)
    if len(_idle) < _MOST_IDLE:
        _idle.append(converter)
    else:
        converter.stop()
    if isinstance(reply, InputError):
        raise reply
    return reply


def _take_converter() -> _Converter:
    """An idle one, or else a new Python: a fork would not be safe in a program with threads."""
    with suppress(IndexError):
        while not (converter := _idle.pop()).is_alive:
            converter.stop()
        return converter
    return Child(_convert, is_forked=False, prepare=_load_llvm)


def _seconds_for(bitcode: bytes) -> float:
    return _SECONDS + _SECONDS_PER_BYTE * len(bitcode)


# -- The rest runs in the child --


@cache
def _load_llvm() -> Any:
    """llvmlite's binding, or the error that says why there is none."""
    try:
        import llvmlite.binding as llvm
    except (ImportError, OSError) as error:
        return advice.no_llvmlite(" ".join(str(error).split()))
    # Otherwise LLVM verifies a module that has debug info, and aborts if it is invalid.
    llvm.set_option("attrlint", "-disable-auto-upgrade-debug-info")
    return llvm


def _convert(bitcode: bytes) -> bytes | InputError:
    llvm = _load_llvm()
    if isinstance(llvm, InputError):
        return llvm
    _limit_resources(bitcode)
    try:
        # A shared context would rename `%struct.S` to `%struct.S.0` in the next module.
        with llvm.create_context() as context, llvm.parse_bitcode(bitcode, context) as module:
            return str(module).encode()
    except Exception as error:
        reason = str(error).removeprefix("LLVM bitcode parsing error")
        return advice.refused_bitcode(" ".join(reason.split()) or repr(error))


def _limit_resources(bitcode: bytes) -> None:
    """Bound the memory, and also the time, in case the parent is no longer there to do so."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, 2 * _seconds_for(bitcode))
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        wanted = _MEMORY_BYTES + _MEMORY_PER_BYTE * len(bitcode)
        resource.setrlimit(resource.RLIMIT_AS, (wanted if hard < 0 else min(wanted, hard), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
