"""The `inarow` command."""

import signal
import sys

from inarow._native import run_command_line


def main() -> int:
    """Runs the command with this process's arguments, and returns its exit status."""
    # Python's own handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command_line(sys.executable, __file__, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
