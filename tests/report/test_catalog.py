import argparse
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal

import pytest

from websample import analyses
from websample.analyses import catalog
from websample.analyses.data import RunData
from websample.cli.parameters import add_parameters, given_parameters
from websample.errors import UserError


def test_the_list_is_the_modules_that_hold_an_analysis():
    names = [module.name for module in pkgutil.iter_modules(analyses.__path__)]
    found = [
        name for name in names if hasattr(import_module(f"{analyses.__name__}.{name}"), "applies")
    ]
    assert sorted(catalog.ANALYSES) == found


@pytest.mark.parametrize("name", catalog.ANALYSES)
def test_every_option_of_every_analysis_has_help(name):
    parser = argparse.ArgumentParser()
    add_parameters(parser, catalog.load(name).function)
    assert all(action.help[:1].isalnum() for action in parser._actions)
    assert parser.format_help()


def test_help_lists_the_analyses_without_importing_them():
    command = [sys.executable, "-X", "importtime", "-m", "websample", "analyze", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(f"\n  {name} " in done.stdout for name in catalog.ANALYSES)
    assert "numpy" not in done.stderr


def test_an_unknown_name_gets_the_known_ones():
    with pytest.raises(UserError, match=r"no analysis 'topic'.*topics, size"):
        catalog.load("topic")


def example(
    run,
    *,
    level: Annotated[int, "a level, 100% optional"] = 1,
    least_share: Annotated[float | None, "a share"] = None,
    labels: Annotated[Path, "a file"] | None = None,
    how: Annotated[Literal["soft", "hard"], "a way"] = "soft",
    exact: Annotated[bool, "a switch"] = False,
    smooth: Annotated[bool, "a switch that is on"] = True,
    background: Annotated[RunData | None, "a run"] = None,
): ...


def parse(line):
    parser = argparse.ArgumentParser()
    add_parameters(parser, example)
    return given_parameters(parser.parse_args(line.split()), lambda name: f"opened {name}")


def test_options_are_converted_by_annotation():
    assert parse("") == {}
    line = "--level 2 --least-share .5 --labels a.csv --how hard --exact --no-smooth --background b"
    assert parse(line) == {
        "level": 2,
        "least_share": 0.5,
        "labels": Path("a.csv"),
        "how": "hard",
        "exact": True,
        "smooth": False,
        "background": "opened b",
    }


@pytest.mark.parametrize("line", ["--level two", "--least-share nan", "--how other"])
def test_bad_values_are_refused(line, capsys):
    with pytest.raises(SystemExit):
        parse(line)
    assert line.split()[1] in capsys.readouterr().err
