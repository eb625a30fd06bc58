"""The program's entry point. However it fails, the status is not the 1 that means findings."""

import gc
import os
import signal
import sys
import time

_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
# A repeat within this time would only cut the clean-up short. `timeout` and shells send two.
_CLEANUP_SECONDS = 5


def main() -> None:
    interrupts = _exit_on_interrupt()
    # Imports and the reader make many small objects and few cycles, so collection is wasted.
    gc.set_threshold(1_000_000)
    try:
        _fill_closed_streams()
        from attrlint.cli import cli

        cli(prog_name="attrlint")
    except Exception as error:
        if not interrupts:
            _give_up(error)
    finally:
        # An exception would now be printed.
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        # Spares the collections that Python would run on its way out.
        gc.freeze()
        if interrupts:
            sys.exit(128 + interrupts[0])


def _exit_on_interrupt() -> list[int]:
    """Turn Ctrl-C, SIGTERM and SIGHUP into an exception, which ends children and removes scratch.

    Returns the signals received, since an import can wrap the exception in another. click would
    turn a `KeyboardInterrupt` into status 1.
    """
    received: list[int] = []
    deaf_until = 0.0

    def interrupt(number: int, _: object) -> None:
        nonlocal deaf_until
        received.append(number)
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + _CLEANUP_SECONDS
            sys.unraisablehook = repeat
            sys.exit(128 + number)

    def repeat(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that comes in a finaliser, so send the signal again."""
        nonlocal deaf_until
        if lost.exc_type is SystemExit:
            from threading import Timer

            deaf_until = 0.0
            Timer(0.05, os.kill, (os.getpid(), received[0])).start()

    for number in _STOP_SIGNALS:
        # `nohup` ignores SIGHUP, and a shell has its background jobs ignore SIGINT.
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, interrupt)
    return received


def _fill_closed_streams() -> None:
    """Otherwise the next files that we open would take their numbers, and get what is printed.

    Standard input and output are opened the wrong way round, so that using them still fails.
    """
    for name, flags, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flags), mode, errors="replace"))


def _give_up(error: Exception) -> None:
    if isinstance(error, MemoryError):
        message = "there is not enough memory"
    elif isinstance(error, OSError):
        place = f"{error.filename!r}: " if error.filename else ""
        message = f"cannot go on: {place}{(error.strerror or repr(error)).lower()}"
    elif isinstance(error, ImportError):
        message = f"the installation is incomplete: {error}"
    else:
        message = f"failed, which is a bug to report: {error!r}"
    if sys.flags.dev_mode:
        sys.excepthook(type(error), error, error.__traceback__)
    try:
        print(f"attrlint: {message}", file=sys.stderr, flush=True)
    finally:
        # An ordinary exit would try again to write what a stream has just refused.
        os._exit(2)


if __name__ == "__main__":
    main()
