"""Starts the program whorl, which is installed in this folder so that it finds a wheel's libraries.

This is not a module of the package whorl, whose import would slow every command.
"""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "whorl"), sys.argv)
