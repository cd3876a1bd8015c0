"""Loading a user's own Python, named as `module:name` or `path/to/file.py:name`."""

import runpy
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from websample.errors import UserError


def load_object(spec: str) -> Any:
    """A module may be installed, or stand in the working folder."""
    where, _, name = spec.rpartition(":")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        if where.endswith(".py"):
            names = runpy.run_path(str(Path(where).expanduser()))
        else:
            names = vars(import_module(where))
    except Exception as error:
        raise UserError(f"cannot load {spec}: {type(error).__name__}: {error}") from error
    if name not in names:
        raise UserError(f"cannot load {spec}: {where} defines no {name}. Check the name")
    return names[name]
