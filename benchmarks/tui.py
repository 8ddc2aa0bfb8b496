"""Times the terminal app in a pseudo-terminal of 200 by 50: python -m benchmarks.tui

A key's time runs from writing it to the end of the first frame that follows. Frames are told apart by the
synchronized-output marks, which this terminal claims to know.
"""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.support.drawing import SketchBuilder, draw_flow_chart

FRAME_END = b"\x1b[?2026l"
UP, DOWN, RIGHT, LEFT, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[27u"
TAB, BACK_TAB, ERASE = "\t", "\x1b[Z", "\x7f"
VIEWS = ["2", "3", "4", "\x1b[17~", "1"]  # the editor would take a digit
KEYS_DURING_RECOGNITION = {
    "zoom": "++--",
    "change pane": [BACK_TAB, BACK_TAB],
    "pan": [LEFT, RIGHT],
    "back": [TAB, TAB],
}
KEYS_AFTER_RECOGNITION = {
    "select": [DOWN, DOWN, UP],
    "sort": "ss",
    "mark": "  ",
    "filter": ["/", "a", "r", ERASE, ERASE, "\r"],
    "open a dialog": "l",
    "close it": [ESCAPE],
    "change view": VIEWS,
    "change theme": "\x14\x14",
}


class PseudoTerminal:
    def __init__(self, *arguments):
        self.fd, child_fd = pty.openpty()
        fcntl.ioctl(child_fd, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.output, self.start = bytearray(), time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "inklogic", "tui", *map(str, arguments)],
            stdin=child_fd,
            stdout=child_fd,
            stderr=child_fd,
            env=environment,
        )
        os.close(child_fd)

    def read(self, seconds):
        if select.select([self.fd], [], [], seconds)[0]:
            self.output += (new := os.read(self.fd, 1 << 20))
            if b"\x1b[?2026$p" in new:
                os.write(self.fd, b"\x1b[?2026;2$y")
            return True
        return False

    def wait_for(self, pattern, since=0):
        while not re.search(pattern, self.output[since:]):
            assert self.read(300), f"never saw {pattern}"
        return time.perf_counter()

    def wait_until_idle(self):
        """Wait until the app produces no output and uses no CPU."""
        cpu = -1
        while self.read(0.15) or -cpu + (cpu := self.get_cpu_seconds()) > 0.005:
            pass

    def press(self, key):
        self.wait_until_idle()
        since, cpu, start = len(self.output), self.get_cpu_seconds(), time.perf_counter()
        os.write(self.fd, key.encode())
        return self.wait_for(re.escape(FRAME_END), since) - start, self.get_cpu_seconds() - cpu

    def get_cpu_seconds(self):
        """Return the CPU time of the app's main thread on Linux, which excludes other processes' load."""
        statistics = Path(f"/proc/{self.process.pid}/schedstat")
        return int(statistics.read_text().split()[0]) / 1e9 if statistics.exists() else 0

    def quit(self):
        os.write(self.fd, b"\x11")
        while self.process.poll() is None:
            try:
                self.read(0.1)
            except OSError:
                self.process.wait()
        os.close(self.fd)


def measure_startup(*arguments):
    times = defaultdict(list)
    for _ in range(5):
        terminal = PseudoTerminal(*arguments)
        for name, pattern in (("first screen", b"F6 Report"), ("ink", b"\xe2[\xa0-\xa3]")):
            times[name].append((terminal.wait_for(pattern) - terminal.start, terminal.get_cpu_seconds()))
        terminal.quit()
    return times


def print_report(title, times):
    print(f"{title:36}  median  slowest     and by CPU, in ms")
    for name, measurements in times.items():
        clock, cpu = zip(*measurements, strict=True)
        figures = "".join(
            f"{1000 * seconds:9.0f}" for seconds in (median(clock), max(clock), median(cpu), max(cpu))
        )
        print(f"  {f'{name} ({len(measurements)})':33}{figures}")


def main(directory):
    page, count = SketchBuilder(seed=7), 0
    while len(page.strokes) < 1000:
        draw_flow_chart(drawing=page, x=800 * (count % 7), y=1000 * (count // 7))
        count += 1
    arguments = page.save(Path(directory) / "page.inkml"), "--domain", "flowchart"
    print_report("Starting on the examples", measure_startup())
    print_report(f"Starting on {len(page.strokes):,} strokes", measure_startup(*arguments))

    terminal, busy, idle = PseudoTerminal(*arguments), defaultdict(list), defaultdict(list)
    terminal.wait_for(b"\xe2[\xa0-\xa3]")
    while b"terminator" not in terminal.output:
        for name, keys in KEYS_DURING_RECOGNITION.items():
            for key in keys:
                timing = terminal.press(key)
                (idle if b"terminator" in terminal.output else busy)[name].append(timing)
    terminal.wait_for(b"Evidence")
    idle["first visit to a view"] += map(terminal.press, VIEWS[:-1])
    terminal.press(VIEWS[-1])
    for _ in range(5):
        for name, keys in (KEYS_DURING_RECOGNITION | KEYS_AFTER_RECOGNITION).items():
            idle[name] += map(terminal.press, keys)
    terminal.quit()
    print_report("Keys while it is being recognised", busy)
    print_report("Keys once it is", idle)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
