import pytest
from click.testing import CliRunner

from fieldmark.app.cli import commands


@pytest.fixture
def fieldmark(tmp_path, monkeypatch):
    """Runs a command in a folder of its own, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        result = CliRunner().invoke(commands, [str(word) for word in words], catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
