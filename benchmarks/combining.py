"""The tables of Cates (2009) on our data, as Markdown: python -m benchmarks.combining INK_DIRECTORY

The directory has DOMAIN/train and DOMAIN/dev for each domain. Recognition and segmentation are scored on dev.
"""

import sys
from pathlib import Path

from inklogic import Diagram, Report, Symbol, load_domain, recognize, segment
from inklogic.core.workers.jobs import open_job_runner
from inklogic.formats.labeled_inkml import read_all_labeled
from inklogic.learning.credibility.complexity import measure_complexity, measure_pauses
from tests.support.held_out import HELD_OUT

DOMAINS = ("family_tree", "flowchart", "circuit", "logic")
SINGLE = ("spatial", "temporal", "conceptual")
# Each row: the thesis's table, a caption, and the options of `recognize`.
ROWS = [
    *(("2.2", f"`{name}`", {"method": name}) for name in SINGLE),
    *(("3.4", f"`{name} --presegment`", {"method": name, "presegment": True}) for name in SINGLE),
    ("4.3", "`product`", {"method": "product"}),
    ("4.3", "`product --credibility predicted`", {"method": "product", "credibility": "predicted"}),
    ("4.4", "`product --presegment`", {"method": "product", "presegment": True}),
    ("4.5", "`serial`", {"method": "serial"}),
    ("4.5", "`serial --credibility predicted`", {"method": "serial", "credibility": "predicted"}),
    ("", "`joint`", {}),
]


def run_trials(domain, example):
    """Return a trial for each of ROWS, and a last one for the union of the segmenters' breaks."""
    loaded = load_domain(HELD_OUT[domain])
    predictions = [recognize(example.sketch, loaded, **options).symbols for _, _, options in ROWS]
    groups = segment(example.sketch).groups["union"]
    predictions.append(tuple(Symbol(f"g{number}", "group", ink) for number, ink in enumerate(groups)))
    return [(Diagram(example.sketch, symbols, True), example.symbols) for symbols in predictions]


def format_isolated_percent(report):
    outcomes = [outcome for comparison in report.comparisons for outcome in comparison.outcomes]
    isolated_count = sum(outcome.found is not None and outcome.has_same_spans for outcome in outcomes)
    return f"{100 * isolated_count / len(outcomes):.1f}"


def print_table(heading, rows):
    lines = [["Table", heading, *(f"`{domain}`" for domain in DOMAINS)], *rows]
    lines = ["| " + " | ".join(map(str, line)) + " |" for line in lines]
    print(lines[0], "|---" * (len(DOMAINS) + 2) + "|", *lines[1:], "", sep="\n")


def main(directory):
    reports, complexities, pauses = [], [], []
    with open_job_runner(progress=True) as run:
        for domain in DOMAINS:
            training, held_out = (read_all_labeled([directory / domain / part]) for part in ("train", "dev"))
            trials = run(domain, run_trials, [(domain, example) for example in held_out])
            loaded = load_domain(HELD_OUT[domain])
            reports.append([Report.from_trials(row, loaded) for row in zip(*trials, strict=True)])
            complexities.append(measure_complexity(loaded, training + held_out))
            pauses.append(measure_pauses(loaded, training + held_out))
    print_table(
        "Percent of symbols located (exact F1)",
        [
            [
                number,
                caption,
                *(
                    "{located_recall} ({exact})".format(**domain_reports[row].figures)
                    for domain_reports in reports
                ),
            ]
            for row, (number, caption, _) in enumerate(ROWS)
        ],
    )
    about_pauses = ("mean pause within a symbol, ms", "mean pause between symbols, ms", "t statistic")
    about_complexity = (
        "percent of a symbol's box overlapped",
        "percent of symbols interspersed",
        "description length",
    )
    print_table(
        "The data",
        [
            *(
                [
                    "3.1",
                    text,
                    *(f"{pause[index]:.{index // 2}f}" if pause else "no times" for pause in pauses),
                ]
                for index, text in enumerate(about_pauses)
            ),
            [
                "3.3",
                "percent of symbols isolated by `segment`",
                *(format_isolated_percent(domain_reports[-1]) for domain_reports in reports),
            ],
            *(
                ["4.2", text, *(complexity[index] for complexity in complexities)]
                for index, text in enumerate(about_complexity)
            ),
        ],
    )


if __name__ == "__main__":
    from benchmarks import combining  # workers cannot import job functions from __main__

    combining.main(Path(sys.argv[1]))
