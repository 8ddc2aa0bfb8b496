"""Format selection by extension, and protection of existing files."""

import gzip
from copy import deepcopy
from xml.etree.ElementTree import fromstring, tostring

import pytest

from inklogic import InklogicError, export, export_formats, recognize, save_export
from inklogic.apps.cli import main
from tests.support import typed


@pytest.fixture(scope="module")
def chart(domain):
    return recognize(typed.chart(), domain("flowchart"))


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return main(["recognize", "--domain", "flowchart", "--jobs", "1", *arguments]), *capsys.readouterr()

    return run


def test_extension_selects_format(chart, tmp_path):
    for name, extension in export_formats("flowchart").items():
        is_by_ending = save_export(chart, tmp_path / f"{name}{extension.upper()}").read_bytes() == export(
            chart, name
        )
        assert is_by_ending == (name != "annotated")


@pytest.mark.parametrize("name", ["a.xopp", "a.excalidraw", "a.svg"])
def test_the_input_is_never_the_output(chart, command, tmp_path, name):
    content = save_export(chart, tmp_path / name).read_bytes()
    (tmp_path / "link").symlink_to(tmp_path)
    for arguments in ([name, "-o", f"link/{name}"], [".", "--format", name[2:], "-o", "."]):
        status, _, errors = command(*arguments)
        assert (status, "not written over" in errors, (tmp_path / name).read_bytes()) == (1, True, content)


@pytest.mark.parametrize("name", ["a.excalidraw", "a.drawio", "a.xopp"])
def test_an_export_is_replaced_until_an_app_has_saved_it(chart, tmp_path, name):
    file = save_export(chart, save_export(chart, tmp_path / name))
    content = gzip.decompress(file.read_bytes()) if name == "a.xopp" else file.read_bytes()
    file.write_bytes(content.replace(b'"inklogic"', b'"an app"'))
    with pytest.raises(InklogicError, match="not written over"):
        save_export(chart, file)


def test_multipage_input_exports_every_page(chart, command, tmp_path):
    document = fromstring(gzip.decompress(export(chart, "xopp")))
    document[0].remove(document[0][-1])
    document.append(deepcopy(document[0]))
    (tmp_path / "two.xopp").write_bytes(tostring(document))
    assert "--page" in command("two.xopp", "-o", "a.svg")[2]
    assert command("two.xopp", "--format", "dot", "-o", "graphs")[0] == 0
    assert sorted(path.name for path in (tmp_path / "graphs").iterdir()) == ["two.page1.dot", "two.page2.dot"]
    assert command("two.xopp", "-o", "neat.xopp")[0] == 0
    pages = fromstring(gzip.decompress((tmp_path / "neat.xopp").read_bytes()))
    assert [[layer.get("name") for layer in page[1:]] for page in pages] == [
        ["Original", "Neat (inklogic)"]
    ] * 2
    assert len(fromstring(command("two.xopp", "--format", "drawio")[1])) == 2


@pytest.mark.parametrize(
    ("arguments", "message"), [(["--format", "drawoi"], "'drawio'?"), (["-o", "a.v"], "--domain")]
)
def test_unavailable_format_is_an_error(command, arguments, message):
    status, _, errors = command("a.inkml", *arguments)
    assert (status, message in errors) == (1, True)
