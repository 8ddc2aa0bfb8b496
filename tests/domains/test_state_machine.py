import pytest

from inklogic import export, load_domain, recognize
from inklogic.formats.labeled_inkml import read_all_labeled
from inklogic.learning.training.augmentation.handwriting import extract_handwriting
from tests.support import automaton


@pytest.fixture(scope="module")
def domain():
    return load_domain("state_machine")


def summarize_symbols(symbols):
    inks = {symbol.id: symbol.ink for symbol in symbols}
    return sorted(
        (s.ink, s.label, inks.get(s.source), inks.get(s.target), inks.get(s.owner)) for s in symbols
    )


@pytest.mark.parametrize("seed", range(3))
def test_generated_machine_is_recognized(domain, seed):
    page = automaton.draw_state_machine(seed)
    diagram = recognize(page.strokes, domain)
    assert summarize_symbols(diagram.symbols) == summarize_symbols(page.symbols)
    assert not diagram.faults
    assert export(diagram, "dot").count(b"doublecircle") == 1


@pytest.mark.parametrize("word", ["END", "SUM", "YES"])
def test_underlined_word_is_not_an_arrow(domain, write_domain, word):
    page = automaton.draw_state_machine()
    page.text(word, 130, 160)
    page.strokes.append(page.pen((85, 174), (170, 174)))
    for rules in (domain, write_domain(automaton.read_tutorial_shapes())):
        links = [
            symbol
            for symbol in recognize(page.strokes, rules).symbols
            if symbol.label.endswith(("arrow", "transition", "loop"))
        ]
        assert len(links) == 4
        assert all(span.stroke < len(page.strokes) - 1 for link in links for span in link.ink)


def test_underlined_real_word_is_not_an_arrow(domain, write_domain, real_ink):
    words = extract_handwriting(read_all_labeled(sorted(real_ink.glob("*.inkml"))[::8]), ["text"], 0)[:12]
    for rules in (domain, load_domain(write_domain(automaton.read_tutorial_shapes()))):
        assert automaton.find_linked_underlines(words, rules, seed=0) == []
