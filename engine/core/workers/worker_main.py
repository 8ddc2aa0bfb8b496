"""The script that a worker process runs. Its arguments are the parent's `sys.path`.

A request on standard input is a pickled `(call, expects_reply)`. A reply on standard output is a pickled
`(result, exception, text written to sys.stderr)`.
The script imports nothing of the package, so that it starts quickly.
"""

import gc
import io
import os
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Callable
from typing import BinaryIO
lazy import traceback

type Request = tuple[Callable[[], object], bool]


def read_requests(stream: BinaryIO, requests: queue.SimpleQueue[Request]) -> None:
    """Queue requests until the parent closes the pipe or dies; then exit, even during a call."""
    try:
        while True:
            requests.put(pickle.load(stream))
    finally:
        os._exit(0)


def run_call(call: Callable[[], object]) -> bytes:
    """Return the pickled reply to `call`."""
    sys.stderr = messages = io.StringIO()
    try:
        return pickle.dumps((call(), None, messages.getvalue()))
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return pickle.dumps((None, error, messages.getvalue()))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    sys.path[:] = sys.argv[1:]
    request_stream, reply_stream = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1):  # what a call prints or reads must not touch the pipes
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    gc.set_threshold(50_000)  # a page allocates millions of small objects and few cycles
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=read_requests, args=[request_stream, requests], daemon=True).start()
    while True:
        call, expects_reply = requests.get()
        if expects_reply:
            reply_stream.write(run_call(call))
            reply_stream.flush()
        else:
            call()


if __name__ == "__main__":
    main()
