"""The manual names everything that users can type, and its links lead somewhere."""

import argparse
import re
from dataclasses import fields
from importlib import import_module

import pytest
from scrapy.spiderloader import SpiderLoader

from tests.support.servers import PROJECT
from websample import settings
from websample.cli.main import COMMANDS
from websample.driver.launch import project_settings

PAGES = [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")]
MANUAL = "\n".join(page.read_text() for page in PAGES)
SPIDERS = SpiderLoader(project_settings({}))


def missing(words):
    return [word for word in words if not re.search(rf"[` \[]{word}[`= \]]", MANUAL)]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_documented(name):
    module = import_module(f"websample.cli.{'import_' if name == 'import' else name}")
    module.configure(parser := argparse.ArgumentParser(add_help=False))
    assert f"websample {name}" in MANUAL
    assert f"websample {name}" in module.EXAMPLES
    assert missing(flag for action in parser._actions for flag in action.option_strings) == []


@pytest.mark.parametrize("name", SPIDERS.list())
def test_every_spider_and_argument_is_documented(name):
    arguments = fields(SPIDERS.load(name).arguments_type)
    assert missing([name, *(argument.name for argument in arguments)]) == []


def test_every_setting_is_documented():
    assert missing(name for name in vars(settings) if name.startswith("WEBSAMPLE_")) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{path}#{anchor}"
