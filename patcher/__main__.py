"""Where the `patcher` command starts."""

from patcher.batch import garbage


def start() -> None:
    # First, as collecting during the imports would be a twentieth of a small run.
    garbage.collect_rarely()
    from patcher.cli import main

    main(prog_name="patcher")


if __name__ == "__main__":
    start()
