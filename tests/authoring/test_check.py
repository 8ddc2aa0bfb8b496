import json

import pytest

from inklogic import check, domains, teach
from inklogic.learning.authoring import lp_checks
from tests.support import symbols

BROKEN = """shape box
    line a

shape ell:
    line post, foot
    conects post.end foot.start
    vertical psot
    connects post foot
    horizontal foot    0.5 0.5

shape hen:
    egg inside
shape egg:
    hen mother

shape tee:
    line bar, post
    horizontal bar
    vertical post
    parallel bar post

shape uses_box:
    box b
    vertical b.a

link ell: from node to nod
"""


def list_problems(directory):
    return [
        (
            problem.line,
            problem.text[problem.column - 1 :].split()[0] if problem.text else "",
            problem.message,
            problem.suggestion,
        )
        for problem in check(directory)
    ]


def test_check_reports_every_error_and_no_consequential_one(write_domain):
    problems = list_problems(write_domain(BROKEN))
    assert [problem[:2] for problem in problems] == [
        (1, "x"),
        (6, "conects"),
        (7, "psot"),
        (8, "post"),
        (9, "0.5"),
        (14, "hen"),
        (20, "parallel"),
        (26, "nod"),
    ]
    expected = [
        "end the line with ':'",
        "'connects'",
        "'post'",
        "post.center",
        "remove it",
        "other than 'hen'",
        "remove or change",
        "'node'",
    ]
    assert [words in problem[3] for words, problem in zip(expected, problems, strict=True)] == [True] * 8
    assert "'horizontal bar' (line 18) and 'vertical post' (line 19)" in problems[6][2]


@pytest.mark.parametrize("name", domains.list_domain_names())
def test_bundled_domains_have_no_problems(name, request):
    if name != "logic":  # which tests the worker pool
        request.getfixturevalue("one_core")
    assert check(name) == []


@pytest.mark.parametrize(
    "lines",
    [
        ["horizontal a", "vertical a"],
        ["parallel a b", "not parallel b a"],
        ["parallel a b", "perpendicular a b"],
        ["longer a b", "longer b a"],
        ["tiny a", "large a"],
        ["above a b", "below a b"],
        ["connects a.end b.start", "not near a b"],
    ],
)
def test_contradictions(write_domain, lines):
    (problem,) = check(write_domain("shape s:\n    line a, b\n" + "".join(f"    {line}\n" for line in lines)))
    assert (problem.line, f"'{lines[0]}' (line 3)" in problem.message) == (4, True)


def test_shadowed_shape_is_reported(write_domain):
    general = "shape pair:\n    line a, b\n    touches a b\n    vertical a\n"
    special = (
        "shape ell:\n    line foot, post\n    touches foot post\n    vertical post\n    horizontal foot\n"
    )
    (problem,) = check(write_domain(general + special))
    assert (problem.line, "'ell' can never win: pair" in problem.message) == (5, True)
    assert check(write_domain(general + "shape ell is pair:\n    horizontal b\n")) == []
    assert check(write_domain(general + "    not horizontal b\n" + special)) == []


def test_an_example_that_its_shape_rejects_or_lacks(tmp_path):
    teach(tmp_path, [("ell", symbols.draw_paths([(0, 0), (0, 100), (60, 100)]))])
    assert check(tmp_path) == []
    path = tmp_path / "ell.shapes"
    path.write_text(path.read_text() + "        tiny stem required\n")
    assert "rejects its example" in check(tmp_path)[0].message
    next(tmp_path.glob("examples/*")).unlink()
    assert "not a regular file" in check(tmp_path)[0].message


def test_errors_in_lp_files_have_lines_and_columns(write_domain):
    directory = write_domain("shape dash:\n    line a\n", "a :- b c.\nok.\nd :- .. e.\n")
    (directory / "more.lp").write_text("ok.\nb(X) :- ok.\n")
    (directory / "odd.lp").write_text('#include "x".\n:- candidate(S,штрих).\n')
    (directory / "typos.lp").write_text(
        ':- choosen(S), candidate(S,"dahs").\n#const symbol_kost = 5. [override]\n'
    )
    problems = check(directory)
    assert [
        (problem.file[-7:], problem.line, problem.text[problem.column - 1 :][:4], problem.severity)
        for problem in problems
    ] == [
        ("more.lp", 2, "b(X)", "error"),
        ("/odd.lp", 1, "#inc", "error"),
        ("/odd.lp", 2, "штри", "error"),
        ("ules.lp", 1, "c.", "error"),
        ("ules.lp", 3, ".. e", "error"),
        ("ypos.lp", 1, "choo", "warning"),
        ("ypos.lp", 1, "dahs", "warning"),
        ("ypos.lp", 2, "symb", "warning"),
    ]
    assert [problem.suggestion for problem in problems[-3:]] == [
        f"did you mean {name!r}?" for name in ("chosen", "dash", "symbol_cost")
    ]


def test_grounding_timeout_names_the_file(write_domain, monkeypatch):
    monkeypatch.setattr(lp_checks, "STANDALONE_TIMEOUT_SECONDS", 1)
    (problem,) = check(write_domain("shape dash:\n    line a\n", "n(0). n(X+1) :- n(X)."))
    assert (problem.file[-8:], "did not end" in problem.message) == ("rules.lp", True)


def test_the_caret_is_under_the_word_however_the_file_is_saved(write_domain, run):
    directory = write_domain("")
    (directory / "a.shapes").write_text(
        "shape 角:\n\tline 柱, 梁\n\tparallel 柱 粱\n", encoding="utf-8-sig", newline="\r\n"
    )
    result = run("check", directory)
    assert result.returncode == 1
    assert result.stdout.splitlines()[1:3] == ["     parallel 柱 粱", " " * 17 + "^"]
    assert json.loads(run("check", directory, "--format", "json").stdout)["problems"][0]["line"] == 3


@pytest.mark.parametrize(
    "text", ["", "shape", "shape a:\n", "  line a\n", ":\n:\n", "shape a:\n  form:\n line b\n", "import x\n"]
)
def test_any_text_gets_a_problem_and_no_crash(write_domain, text):
    assert check(write_domain(text))
