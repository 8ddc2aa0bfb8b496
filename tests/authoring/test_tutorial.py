"""Runs the tutorial as it is written."""

import re
import shlex
import shutil

import numpy as np
import pytest

from inklogic import evaluate, read_inkml, recognize
from tests.support import automaton

TEXT = (automaton.DIRECTORY.parent / "tutorial.md").read_text(encoding="utf-8")


def test_the_tutorial(run, tmp_path):
    shutil.copytree(automaton.DIRECTORY, tmp_path, dirs_exist_ok=True)
    outputs = []
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", TEXT, re.DOTALL):
        if kind == "shapes":
            assert len(block.splitlines()) <= 60
            (tmp_path / "automata" / "shapes.shapes").write_text(block)
        for line in block.splitlines() * (kind == "sh"):
            result = run(*shlex.split(line)[1:])
            assert result.returncode == 0, result.stdout + result.stderr
            outputs.append(result.stdout)
    _, checked, shown, before, why_not, _, doubts, _, after, learned, corrected, _ = outputs
    assert "nothing is wrong" in checked
    assert "self_loop" in shown
    assert ["trap" in before, "unrecognised" in before] == [False, True]
    assert ["trap" in after, "unrecognised" in after] == [True, False]
    assert "s5   accepting_state" in doubts
    assert why_not.startswith("s7 is a start_arrow")
    assert "its source would be a loose end" in why_not
    assert "It was kept." in learned
    assert 'state "start"' in corrected
    assert evaluate([tmp_path / "labelled.inkml"], tmp_path / "automata").figures["whole"] == 100

    for seed in range(5):
        page = automaton.draw_automaton(seed)
        symbols = recognize(page.strokes, tmp_path / "automata").symbols
        assert summarize_symbols(symbols) == summarize_symbols(page.symbols)


def summarize_symbols(symbols):
    inks = {symbol.id: symbol.ink for symbol in symbols}
    return sorted(
        (s.ink, s.label.replace("text", "name"), *(inks.get(role) for role in (s.source, s.target, s.owner)))
        for s in symbols
    )


@pytest.mark.parametrize(
    ("name", "page"), [("machine", automaton.draw_automaton()), ("trap", automaton.draw_isolated_trap())]
)
def test_its_drawings_are_the_generated_ones(name, page):
    stored = read_inkml(automaton.DIRECTORY / f"{name}.inkml").strokes
    assert np.concatenate(stored) == pytest.approx(np.concatenate(page.strokes), abs=0.11)
