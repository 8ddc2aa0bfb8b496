"""Handles Ctrl-C even during a long native call, when Python runs no signal handler."""

import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

EXIT_INTERRUPTED = 130
GRACE_SECONDS = 0.6  # for KeyboardInterrupt to unwind normally


@contextmanager
def exit_on_interrupt() -> Iterator[None]:
    """Exit within GRACE_SECONDS of a SIGINT. Worker processes exit when this one does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    previous_descriptor = signal.set_wakeup_fd(sender.fileno())
    threading.Thread(target=_watch_signals, args=[receiver], daemon=True).start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous_descriptor)
        sender.close()


def _watch_signals(receiver: socket.socket) -> None:
    with receiver:
        while signal_number := receiver.recv(1):
            if signal_number[0] == signal.SIGINT:
                time.sleep(GRACE_SECONDS)
                os._exit(EXIT_INTERRUPTED)
