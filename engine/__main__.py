"""The entry point. It joins the command line and the terminal app, which lies above the engine."""

import sys

from inklogic.apps import cli
lazy from inklogic.tui.command import run_tui


def main() -> int:
    return cli.main(commands={**cli.COMMANDS, "tui": lambda: run_tui})


if __name__ == "__main__":
    sys.exit(main())
