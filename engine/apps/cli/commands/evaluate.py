"""The command that scores recognition."""

import json
from argparse import Namespace
from collections.abc import Sequence

from inklogic import domains
from inklogic.apps.cli.batch import LabelledBatch, get_method, load_checked_domain
from inklogic.apps.cli.outputs import assign_output_paths, write_text_file
from inklogic.core.errors import InklogicError
from inklogic.learning.authoring.bundled import is_bundled
from inklogic.learning.evaluation.error_svg import render_errors_svg
from inklogic.learning.evaluation.report import Report, Trial, run_trial
lazy from inklogic.learning.authoring.suggestions import RuleEdit, suggest_edits
lazy from inklogic.learning.training.cross_validation import cross_validate


def run_evaluate(options: Namespace) -> int:
    if options.folds:
        _write_report(_cross_validate(options), options)
        return 0
    if options.layouts or options.fit_also or options.handwriting:
        raise InklogicError("--layouts, --fit-also and --handwriting go with --folds")
    method = get_method(options)
    domain, batch = load_checked_domain(options, method), LabelledBatch[Trial](options.files, options.jobs)
    if attempts := [result for _, result in batch.run(run_trial, domain=domain, method=method)]:
        report, edits = Report.from_trials(attempts, domain), []
        suggests = not is_bundled(domain.directory) if options.suggest is None else options.suggest
        if suggests and report.figures["located"] not in (None, 100):
            edits = suggest_edits([str(diagram.sketch.file) for diagram, _ in attempts], domain, method.name)
        _write_report(report, options, edits)
    return int(batch.failed)


def _cross_validate(options: Namespace) -> Report:
    return cross_validate(
        options.files,
        options.domain or domains.DEFAULT,
        options.folds,
        get_method(options),
        layouts=options.layouts,
        also=options.fit_also,
        handwriting=options.handwriting,
        seed=options.seed,
        progress=True,
    )


def _write_report(report: Report, options: Namespace, edits: Sequence[RuleEdit] = ()) -> None:
    if options.format == "json":
        suggestions = {"suggestions": [edit.to_dict() for edit in edits]} if edits else {}
        print(json.dumps(report.to_dict() | suggestions))
    elif edits:
        heading = f"Suggested edits, each measured alone on {edits[0].sketch_count} of the sketches:"
        print(report, heading, *edits, sep="\n\n")
    else:
        print(report)
    if options.pictures:
        paths = assign_output_paths(
            options.pictures, [comparison.diagram.sketch.name for comparison in report.comparisons]
        )
        for comparison in report.comparisons:
            write_text_file(paths[comparison.diagram.sketch.name], render_errors_svg(comparison))
