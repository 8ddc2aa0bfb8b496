"""The graph with all its attributes."""

from io import BytesIO

import networkx

from inklogic.output.exports.context import ExportContext
from inklogic.output.exports.graph import build_graph


def write_page(context: ExportContext) -> bytes:
    file = BytesIO()
    networkx.write_graphml_xml(build_graph(context), file)
    return file.getvalue()
