"""The texts of a diagram's symbols, and the nets that equal names connect."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from inklogic.core.sketch import Symbol
from inklogic.language.domain import Domain
from inklogic.recognition.wiring.connectivity import connect_nodes
from inklogic.recognition.wiring.nets import Net


def collect_texts(symbols: Sequence[Symbol], domain: Domain) -> dict[str, str]:
    """Return each symbol's text by id: its own, then that of the handwriting that it owns.

    The text of a corrected symbol replaces that of its handwriting.
    """
    texts = defaultdict(list, {symbol.id: [symbol.text] for symbol in symbols if symbol.text})
    overridden = {symbol.id for symbol in symbols if symbol.text and symbol.corrected}
    for symbol in symbols:
        is_handwriting = domain.writing and symbol.label == domain.writing.label
        if is_handwriting and symbol.text and symbol.owner and symbol.owner not in overridden:
            texts[symbol.owner].append(symbol.text)
    return {symbol_id: "\n".join(dict.fromkeys(lines)) for symbol_id, lines in texts.items()}


def collect_certain_texts(symbols: Sequence[Symbol], domain: Domain) -> dict[str, str]:
    """Return `collect_texts` without uncertain handwriting, which must not connect nets."""
    return collect_texts([symbol for symbol in symbols if not symbol.has_uncertain_text], domain)


def get_net_names(net: Net, texts: Mapping[str, str]) -> list[str]:
    """Return each distinct line of the wires' texts. Beside a name, a line such as '5 V' is only a note."""
    lines = [line.strip() for wire in net.wires for line in texts.get(wire, "").splitlines() if line.strip()]
    return list(dict.fromkeys([line for line in lines if line[0].isalpha()] or lines))


def merge_nets_by_name(
    nets: Sequence[Net], texts: Mapping[str, str], allow_shorts: bool = True
) -> tuple[Net, ...]:
    """Return the nets with those that share a name merged under the id of the first.

    Without `allow_shorts`, nets at different ports of one symbol stay apart.
    """
    first_nets: dict[str, Net] = {}
    joins = [(first_nets.setdefault(name, net), net) for net in nets for name in get_net_names(net, texts)]
    joins = [join for join in joins if allow_shorts or not _shorts_symbol(*join)]
    return tuple(
        Net(
            group[0].id,
            tuple(wire for net in group for wire in net.wires),
            tuple(terminal for net in group for terminal in net.terminals),
        )
        for group in connect_nodes(nets, joins).nets
    )


def _shorts_symbol(first: Net, second: Net) -> bool:
    ports = dict(first.terminals)
    return any(ports.get(symbol, port) != port for symbol, port in second.terminals)
