"""The bundled domains, one directory each."""

from pathlib import Path

DIRECTORY = Path(__file__).parent
DEFAULT = "whiteboard"
AUTO = "auto"  # not a domain: `recognize --domain auto` chooses one
DEMO = "flowchart"
DEMO_SKETCH = DIRECTORY / DEMO / "examples" / "generated.inkml"


def list_domain_names() -> list[str]:
    return sorted({path.parent.name for path in DIRECTORY.glob("*/*.shapes")})
