"""The commands for writing a domain."""

import json
from argparse import Namespace

from inklogic.apps.cli.console import print_error, print_message
from inklogic.apps.cli.outputs import choose_format, write_output
from inklogic.core.printable import counted, printable
from inklogic.learning.authoring.problems import ERROR, WARNING
lazy from inklogic.learning.authoring.checker import check
lazy from inklogic.learning.authoring.clingo_program import compiled_program
lazy from inklogic.learning.authoring.gallery import show
lazy from inklogic.learning.authoring.initialization import init
lazy from inklogic.learning.authoring.ladder import from_ladder


def run_init(options: Namespace) -> int:
    directory = init(options.name, options.source)
    name = directory if directory.is_absolute() else f"./{directory}"
    print_message(f"Started {directory}. Edit its .shapes files, and then run 'inklogic check {name}'.")
    return 0


def run_check(options: Namespace) -> int:
    problems = check(options.domain, progress=True)
    error_count = sum(problem.severity == ERROR for problem in problems)
    if options.format == "json":
        print(json.dumps({"domain": options.domain, "problems": [problem.to_dict() for problem in problems]}))
    else:
        counts = f"{counted(error_count, ERROR)}, {counted(len(problems) - error_count, WARNING)}"
        print(
            *problems,
            printable(f"{options.domain}: {counts if problems else 'nothing is wrong'}"),
            sep="\n\n",
        )
    return int(error_count > 0)


def run_show(options: Namespace) -> int:
    if options.program:
        text = "\n".join(
            map(
                printable,
                compiled_program(options.domain, options.method, options.shape).expandtabs().split("\n"),
            )
        )
    else:
        gallery = show(options.domain, options.shape, progress=True)
        text = gallery.svg() if choose_format(options, "text", "svg") == "svg" else str(gallery)
    write_output(text, options.output)
    return 0


def run_import(options: Namespace) -> int:
    translation = from_ladder(options.file)
    write_output("\n".join(map(printable, translation.text.splitlines())), options.output, [options.file])
    for construct in translation.left_out:
        print_error(f"{construct} has no counterpart, and is left as a comment")
    return 0
