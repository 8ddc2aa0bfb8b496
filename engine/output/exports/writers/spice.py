"""A SPICE netlist with an operating-point analysis."""

from collections.abc import Iterator

from scipy.cluster.hierarchy import DisjointSet

from inklogic.core.sketch import Symbol
from inklogic.language.export_declarations import SpiceElement
from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.netlists import NameAllocator, index_nets_by_port, make_identifier, quote_comment
from inklogic.recognition.faults.values import ComponentValue

GROUND, REFERENCE = "ground", "0"
GROUND_NAMES = ("0", "gnd")
SOURCES = "VI"


def write_page(context: ExportContext) -> str:
    mapping = context.declarations.spice
    parts = [(node, mapping[node.label]) for node in context.nodes if node.label in mapping]
    lines = ["* Read from a sketch by inklogic", f"* {quote_comment(context.title)}"]
    lines += [
        f"* {node.id} is left out: {quote_comment(node.label)} has no mapping"
        for node in context.nodes
        if node.label not in mapping
    ]
    lines += [f"* Fault: {quote_comment(fault.message)}" for fault in context.diagram.faults]
    pins = _assign_pins(context, parts)
    nodes, notes = _name_nodes(context, parts, pins)
    names, models = NameAllocator(ignore_case=True), dict[str, str]()
    elements = [(node, element) for node, element in parts if element.element != GROUND]
    values = context.component_values
    confidences: dict[str | None, float] = {}
    for block in context.writing:
        if block.transcription:
            confidences[block.owner] = min(block.transcription.confidence, confidences.get(block.owner, 1.0))
    element_names = {}
    for node, element in sorted(elements, key=lambda entry: not values[entry[0].id].name):
        name = make_identifier(values[node.id].name) or node.id
        element_names[node.id] = names.allocate(
            name if name[0].upper() == element.element and name != node.id else f"{element.element}_{name}"
        )
    for node, element in elements:
        parameters, remark = _format_parameters(element, values[node.id], models)
        typed = [quote_comment(text) for text in (context.texts.get(node.id), node.value) if text]
        lines.append(f"* {' '.join([node.id, quote_comment(node.label), *typed])}{remark}")
        if node.id in confidences and not node.value:
            lines.append(f"* Read from handwriting, with confidence {confidences[node.id]:.2f}")
        lines.append(
            " ".join([element_names[node.id], *(nodes[pin] for pin in pins[node.id]), parameters]).rstrip()
        )
    for name, model_type in models.items():
        lines += ["* PLACEHOLDER: a model with the simulator's defaults", f".model {name} {model_type}"]
    return "\n".join([*lines, *notes, ".op", ".end"])


def _assign_pins(context: ExportContext, parts: list[tuple[Symbol, SpiceElement]]) -> dict[str, list[str]]:
    """Return the net at each pin. A port that is listed twice is a side, with one net for each time."""
    at_port = index_nets_by_port(context)

    def iterate_nets(node: Symbol, element: SpiceElement) -> Iterator[str]:
        for index, port in enumerate(element.pins, 1):
            net_ids = [REFERENCE] if port == REFERENCE else at_port.get((node.id, port))
            yield net_ids.pop(0) if net_ids else f"open_{node.id}_{index}"

    return {node.id: list(iterate_nets(node, element)) for node, element in parts}


def _name_nodes(
    context: ExportContext, parts: list[tuple[Symbol, SpiceElement]], pins: dict[str, list[str]]
) -> tuple[dict[str, str], list[str]]:
    """Return node names and comments. Node 0 is a circuit's ground, or else a source's last pin."""
    texts = {net.id: text for net in context.merged_nets if (text := context.get_net_text(net))}
    grounded = [net for node, element in parts if element.element == GROUND for net in pins[node.id]]
    grounded += [net for net, text in texts.items() if make_identifier(text).lower() in GROUND_NAMES]
    circuits = DisjointSet([REFERENCE, *grounded, *(net for pin_nets in pins.values() for net in pin_nets)])
    for first, *others in [[REFERENCE, *grounded], *filter(None, pins.values())]:
        for other in others:
            circuits.merge(first, other)
    notes = []
    for node, element in sorted(parts, key=lambda entry: entry[1].element not in SOURCES):
        usable = [net for net in pins[node.id] if element.element in SOURCES or net not in texts]
        if usable and circuits.merge(REFERENCE, usable[-1]):
            grounded.append(usable[-1])
            notes.append(f"* No ground is drawn, so {usable[-1]}, at {node.id}, is node 0")
    names, nodes = NameAllocator(ignore_case=True), dict.fromkeys(grounded, REFERENCE)
    for net in sorted(circuits, key=lambda net: net not in texts):
        if net not in nodes:
            nodes[net] = names.allocate(make_identifier(texts.get(net, "")) or net)
            if texts.get(net, nodes[net]) != nodes[net]:
                notes.append(f"* Node {nodes[net]} is {quote_comment(texts[net])}")
    return nodes, notes


def _format_parameters(
    element: SpiceElement, parsed: ComponentValue, models: dict[str, str]
) -> tuple[str, str]:
    """Return the text that follows the nodes, and a comment. A model is added to `models`."""
    if element.models:
        model = parsed.value or element.models[0]
        models[f"generic_{model.lower()}"] = model
        return f"generic_{model.lower()}", ": the model is a PLACEHOLDER"
    if value := parsed.value or element.value:
        parameters = element.form.replace("{}", value).replace(
            "{frequency}", parsed.frequency or element.frequency
        )
        return parameters, "" if parsed.value else ": the value is a PLACEHOLDER"
    return "", ""
