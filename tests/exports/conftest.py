import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

import pytest

import inklogic
from tests.support.requirements import skip_missing


@pytest.fixture(scope="session")
def domain():
    return cache(inklogic.load_domain)


@pytest.fixture
def tool(tmp_path):
    """Return a function that runs a program on files given as keywords, and returns its standard output."""

    def run(program, *arguments, **files):
        if not shutil.which(program):
            skip_missing(program)
        for name, content in files.items():
            (tmp_path / name.replace("_", ".")).write_bytes(content)
        result = subprocess.run([program, *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8")
        warnings = "" if program == "pdflatex" else result.stderr  # it reports each font that it generates
        assert (result.returncode, warnings) == (0, ""), result.stdout[-1000:]
        return result.stdout

    return run


@pytest.fixture
def mermaid(tool):
    """Return a function that renders charts with Mermaid, and returns each one's labels by element id."""
    if not (modules := os.environ.get("INKLOGIC_NODE_MODULES")):
        skip_missing("INKLOGIC_NODE_MODULES, a node_modules directory with mermaid")

    def read_labels(svg):
        return {
            group.get("data-id"): "\n".join(text.itertext())
            for group in fromstring(svg).iterfind(".//{*}g[@data-id]")
            for text in group.findall("{*}text") or [Element("text")]
        }

    def render_charts(*charts):
        script, content = (
            Path(__file__).with_name("render_mermaid.mjs"),
            json.dumps([*map(bytes.decode, charts)]),
        )
        return [*map(read_labels, json.loads(tool("node", script, modules, charts_json=content.encode())))]

    return render_charts
