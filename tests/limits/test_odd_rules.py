import re
import resource
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inklogic import InklogicError, domains, load_domain

SOURCES = [
    (domains.DIRECTORY / "flowchart" / "nodes.shapes").read_text(),
    (domains.DIRECTORY / "whiteboard" / "connectors.shapes").read_text(),
    (domains.DIRECTORY / "circuit" / "components.shapes").read_text(),
]
UNUSUAL_WORDS = [
    "",
    "\n",
    "\t",
    "\x00",
    '"',
    "\\",
    "é",
    "\u2028",
    "#",
    ":",
    ",",
    ".",
    "-1",
    "1e999",
    "9" * 5000,
]
SHAPE = "shape a:\n    line b\n"
TOO_LARGE = {
    "one file": {"a.shapes": SHAPE + "#" * 2**20},
    "one file of rules": {"a.shapes": SHAPE, "a.lp": "a.\n" * 2**19},
    "all the files": {
        f"{n}.shapes": f"shape a{n}:\n    line b\n" + "    straight b\n" * 60_000 for n in range(20)
    },
    "many files": {"a.shapes": SHAPE} | {f"{n}.lp": "a." for n in range(3000)},
    "parts": {"a.shapes": "shape a:\n    line " + ", ".join(f"b{n}" for n in range(50_000))},
    "forms": {"a.shapes": SHAPE + "".join(f"    optional line c{n}\n" for n in range(35))},
    "doubling": {
        "a.shapes": "part p0:\n    line b\n"
        + "".join(f"part p{n + 1}:\n    p{n} x, y\n" for n in range(19))
        + "shape a is p19\n"
    },
    "nesting": {
        "a.shapes": "".join(f"shape p{n} is p{n + 1}\n" for n in range(5000)) + "shape p5000:\n    line b\n"
    },
}


@settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from(SOURCES), st.randoms(use_true_random=True))
def test_mangled_shapes_compile_or_get_a_clear_error(write_domain, source, random):
    words = re.split(r"(\s+|[.,:])", source)
    for _ in range(random.randint(1, 3)):
        words[random.randrange(len(words))] = random.choice(random.choice([words, words, UNUSUAL_WORDS]))
    directory = write_domain("".join(words))
    try:
        domain = load_domain(directory)
    except InklogicError as error:
        assert str(directory) in str(error)
    else:
        assert domain.context_programs
        assert len(domain.plans) == len(domain.joined_forms)


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
@pytest.mark.parametrize("name", TOO_LARGE)
def test_rules_past_a_limit_are_refused_under_caps_on_memory_and_processor_time(spawn, tmp_path, name):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (2, 2))

    for file, text in TOO_LARGE[name].items():
        (tmp_path / file).write_text(text)
    result = spawn("show", ".", preexec_fn=cap)
    assert result.returncode == 1
    assert re.search("limit|at most|more than", result.stderr)
