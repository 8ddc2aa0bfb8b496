"""The parser's tables are cached on disk. No state of that cache may change a result."""

import pytest

from inklogic import load_domain
from inklogic.language import parser


@pytest.fixture
def load_labels():
    def load_labels():
        parser._load_parser.cache_clear()
        return load_domain("flowchart").shape_labels

    yield load_labels
    parser._load_parser.cache_clear()


def test_truncated_cache_is_rebuilt(load_labels, tmp_path, monkeypatch):
    monkeypatch.setattr(parser, "user_cache_path", lambda *_, **__: tmp_path)
    expected, cache_file = load_labels(), tmp_path / "grammar.cache"
    assert load_labels() == expected
    size = cache_file.stat().st_size
    cache_file.write_bytes(cache_file.read_bytes()[: size // 2])
    assert load_labels() == expected
    assert cache_file.stat().st_size > 0.9 * size


@pytest.mark.parametrize("error", [PermissionError, RuntimeError])
def test_parsing_needs_no_cache_directory(load_labels, monkeypatch, error):
    def raise_error(*_, **__):
        raise error

    monkeypatch.setattr(parser, "user_cache_path", raise_error)
    assert "process" in load_labels()
