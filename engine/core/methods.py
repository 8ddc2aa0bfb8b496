"""The recognition methods. They are separate from the pipeline so that `--help` does not import it."""

from dataclasses import dataclass

from inklogic.core.errors import InklogicError

SPATIAL, TEMPORAL, CONCEPTUAL = RECOGNIZERS = ("spatial", "temporal", "conceptual")
JOINT, PRODUCT, SERIAL = "joint", "product", "serial"
METHODS = {
    JOINT: "all the domain's evidence, in one optimisation",
    SPATIAL: "how the ink looks",
    TEMPORAL: "the order in which it was drawn",
    CONCEPTUAL: "the shape rules",
    PRODUCT: "the results of those three, weighted by credibility",
    SERIAL: "those three in turn, each for the symbols that it knows best",
}
MEASURED, PREDICTED = CREDIBILITIES = ("measured", "predicted")
IDEAL, DRAWN = INSTANCES = ("ideal", "drawn")


@dataclass(frozen=True)
class Method:
    name: str = JOINT
    presegment: bool = False
    credibility: str = MEASURED
    transcribe: bool = True

    def __post_init__(self) -> None:
        if self.name not in METHODS:
            raise InklogicError(f"unknown method {self.name!r}; the methods are {', '.join(METHODS)}")
        if self.credibility not in CREDIBILITIES:
            raise InklogicError(f"credibility is {' or '.join(CREDIBILITIES)}, not {self.credibility!r}")
        if self.credibility != MEASURED and not self.combines_recognizers:
            raise InklogicError(f"only the methods {PRODUCT} and {SERIAL} can use {PREDICTED} credibility")

    @property
    def combines_recognizers(self) -> bool:
        return self.name in (PRODUCT, SERIAL)

    @property
    def uses_evidence(self) -> bool:
        return self.name != CONCEPTUAL

    def includes(self, recognizer_name: str) -> bool:
        return self.name in (recognizer_name, JOINT)
