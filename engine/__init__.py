"""Turns pen-drawn diagrams into structured ones, and says why."""

# The imports are lazy so that `--help` loads no numeric library, and recognition no training library.
lazy from inklogic.core.errors import DomainError, InkError, InklogicError, LimitError
lazy from inklogic.core.methods import METHODS
lazy from inklogic.core.picking import Pick
lazy from inklogic.core.printable import counted, printable
lazy from inklogic.core.selection import describe_ink
lazy from inklogic.core.sketch import Pen, Sketch, Span, Symbol
lazy from inklogic.core.transcription import Transcription
lazy from inklogic.formats.labeled_inkml import read_inkml
lazy from inklogic.formats.sources import ink_files, read_page, read_pages
lazy from inklogic.language.domain import Domain, load_domain
lazy from inklogic.learning.authoring.bundled import (
    DEFAULT_DOMAIN,
    bundled_domains,
    bundled_examples,
    check_not_bundled,
    copy_example,
    is_bundled,
)
lazy from inklogic.learning.authoring.checker import check
lazy from inklogic.learning.authoring.clingo_program import compiled_program
lazy from inklogic.learning.authoring.gallery import Gallery, show
lazy from inklogic.learning.authoring.initialization import init
lazy from inklogic.learning.authoring.ladder import from_ladder
lazy from inklogic.learning.authoring.portrait import Claim, Portrait
lazy from inklogic.learning.authoring.portrait_builder import portrait, revise
lazy from inklogic.learning.authoring.problems import Problem
lazy from inklogic.learning.authoring.rule_sources import read_rules, rule_files, write_rules
lazy from inklogic.learning.authoring.suggestions import suggest_edits
lazy from inklogic.learning.credibility.analysis import Analysis
lazy from inklogic.learning.credibility.analyzer import analyze
lazy from inklogic.learning.evaluation.inspection import label_errors, page_primitives
lazy from inklogic.learning.evaluation.report import Report, evaluate
lazy from inklogic.learning.teaching.graph import domain_graph
lazy from inklogic.learning.teaching.near_misses import answer, near_misses
lazy from inklogic.learning.teaching.teacher import Lesson, teach, undo_teach
lazy from inklogic.learning.training.cross_validation import cross_validate
lazy from inklogic.learning.training.trainer import train
lazy from inklogic.matching.perception.describing import describe
lazy from inklogic.matching.perception.description import Description, description_svg, straightened
lazy from inklogic.matching.perception.near_miss import NearMiss
lazy from inklogic.matching.perception.notation import near_misses_svg
lazy from inklogic.models.segmentation.segmenter import Segmentation, segment
lazy from inklogic.output.braille import Dots
lazy from inklogic.output.explanation.changes import changes
lazy from inklogic.output.explanation.constraint_history import why_constraint
lazy from inklogic.output.explanation.doubts import doubts
lazy from inklogic.output.explanation.explainer import why, why_net, why_not
lazy from inklogic.output.explanation.explanation import Explanation
lazy from inklogic.output.explanation.outline import outline
lazy from inklogic.output.explanation.picture import explanation_svg
lazy from inklogic.output.explanation.remark import Remark
lazy from inklogic.output.exports.formats import export, export_formats
lazy from inklogic.output.exports.graph import to_networkx
lazy from inklogic.output.exports.saving import save_export
lazy from inklogic.output.labeled_ink import labelled_inkml
lazy from inklogic.output.segments import segmentation_svg
lazy from inklogic.recognition.batch import recognize_all
lazy from inklogic.recognition.classification import Choice, Ranking, classify
lazy from inklogic.recognition.correcting import correct, correct_diagram, list_corrections, undo_correction
lazy from inklogic.recognition.corrections.history import corrections_state, restore_corrections
lazy from inklogic.recognition.diagram import Diagram, diagram_svg
lazy from inklogic.recognition.domain_choice import recognize_auto
lazy from inklogic.recognition.faults.finder import Fault
lazy from inklogic.recognition.live.live_diagram import LiveDiagram
lazy from inklogic.recognition.net_corrections import join_nets, split_net
lazy from inklogic.recognition.pipeline import facts, recognize
lazy from inklogic.recognition.transcription.stage import transcribe
lazy from inklogic.recognition.wiring.nets import Joint, Net, Terminal

__all__ = [
    "DEFAULT_DOMAIN",
    "METHODS",
    "Analysis",
    "Choice",
    "Claim",
    "Description",
    "Diagram",
    "Domain",
    "DomainError",
    "Dots",
    "Explanation",
    "Fault",
    "Gallery",
    "InkError",
    "InklogicError",
    "Joint",
    "Lesson",
    "LimitError",
    "LiveDiagram",
    "NearMiss",
    "Net",
    "Pen",
    "Pick",
    "Portrait",
    "Problem",
    "Ranking",
    "Remark",
    "Report",
    "Segmentation",
    "Sketch",
    "Span",
    "Symbol",
    "Terminal",
    "Transcription",
    "analyze",
    "answer",
    "bundled_domains",
    "bundled_examples",
    "changes",
    "check",
    "check_not_bundled",
    "classify",
    "compiled_program",
    "copy_example",
    "correct",
    "correct_diagram",
    "corrections_state",
    "counted",
    "cross_validate",
    "describe",
    "describe_ink",
    "description_svg",
    "diagram_svg",
    "domain_graph",
    "doubts",
    "evaluate",
    "explanation_svg",
    "export",
    "export_formats",
    "facts",
    "from_ladder",
    "init",
    "ink_files",
    "is_bundled",
    "join_nets",
    "label_errors",
    "labelled_inkml",
    "list_corrections",
    "load_domain",
    "near_misses",
    "near_misses_svg",
    "outline",
    "page_primitives",
    "portrait",
    "printable",
    "read_inkml",
    "read_page",
    "read_pages",
    "read_rules",
    "recognize",
    "recognize_all",
    "recognize_auto",
    "restore_corrections",
    "revise",
    "rule_files",
    "save_export",
    "segment",
    "segmentation_svg",
    "show",
    "split_net",
    "straightened",
    "suggest_edits",
    "teach",
    "to_networkx",
    "train",
    "transcribe",
    "undo_correction",
    "undo_teach",
    "why",
    "why_constraint",
    "why_net",
    "why_not",
    "write_rules",
]
