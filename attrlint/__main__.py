"""The program's entry point."""

import gc


def main() -> None:
    # Imports and the reader make many small objects and few cycles, so collection is wasted.
    gc.set_threshold(1_000_000)
    from attrlint.cli import cli

    try:
        cli(prog_name="attrlint")
    finally:
        # Spares the collections that Python would run on its way out.
        gc.freeze()


if __name__ == "__main__":
    main()
