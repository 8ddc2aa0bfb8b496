"""The commands that fit and measure a domain."""

import json
from argparse import Namespace
from pathlib import Path

from inklogic.apps.cli.console import print_message
from inklogic.models.evidence.parameters import PARAMETERS_FILE_NAME
lazy from inklogic.learning.credibility.analyzer import analyze
lazy from inklogic.learning.training.trainer import fit_domain_directory


def run_train(options: Namespace) -> int:
    directory = Path(options.domain)
    fitted = fit_domain_directory(
        options.domain, options.files, options.seed, True, options.handwriting, options.traced
    )
    if fitted.declared:
        print_message(f"Declared in {fitted.declared_in}: {'; '.join(fitted.declared)}")
    if fitted.too_rare:
        rare = ", ".join(f"{label} ({count})" for label, count in fitted.too_rare.items())
        print_message(f"Too few examples to fit, so only their rules apply: {rare}")
    print_message(f"Wrote {directory / PARAMETERS_FILE_NAME}, with the labels: {', '.join(fitted.labels)}")
    return 0


def run_analyze(options: Namespace) -> int:
    analysis = analyze(options.domain, options.files, options.instances, progress=True)
    print(json.dumps(analysis.to_dict()) if options.format == "json" else analysis)
    return 0
