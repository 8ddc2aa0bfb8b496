import subprocess
import sys

from inklogic import domains

SCRIPT = """
import sys
from inklogic.apps.cli import main
assert main(["recognize", "--domain", "flowchart", "--format", "json", "--jobs", "1", sys.argv[1]]) == 0
assert not {"pytest", "numpy.f2py.f2py2e", "sklearn", "pptx"} & sys.modules.keys()
import numpy
numpy.testing.assert_allclose(1, 1)
"""


def test_recognize_imports_no_unused_library():
    subprocess.run([sys.executable, "-P", "-c", SCRIPT, domains.DEMO_SKETCH], check=True, capture_output=True)
