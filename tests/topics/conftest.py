import json

import pytest

from websample.cli.main import main


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and return what it printed. It must succeed."""

    def run(*words):
        status = main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert status == 0, err
        return out

    return run


@pytest.fixture
def refusal(capsys):
    """Run a command that must fail with one line, and return that line."""

    def run(*words):
        assert main(list(map(str, words))) == 1
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run


@pytest.fixture
def rows_of(cli):
    return lambda *words: [json.loads(line) for line in cli("classify", *words).splitlines()]
