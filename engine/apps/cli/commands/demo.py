"""The command that recognises and explains a bundled sketch."""

from argparse import Namespace

from inklogic import domains
from inklogic.apps.cli.outputs import write_output
from inklogic.output.explanation.explainer import why
from inklogic.output.text import format_diagram_table
from inklogic.recognition.diagram import diagram_svg
from inklogic.recognition.pipeline import recognize


def run_demo(options: Namespace) -> int:
    diagram = recognize(domains.DEMO_SKETCH, domains.DEMO)
    print(
        f"A generated sketch, read with the bundled '{domains.DEMO}' domain.\n\n"
        f"{format_diagram_table(diagram)}\n"
    )
    link = next(symbol for symbol in diagram.symbols if symbol.target)
    print(f"Why {link.target}?\n\n{why(diagram, str(link.target))}")
    if options.output:
        write_output(diagram_svg(diagram), options.output)
    return 0
