"""scrapyd-deploy builds its egg through this file. The settings are in pyproject.toml."""

from setuptools import setup

setup()
