"""Finds the limits that the package states."""

import importlib
import pkgutil

import kb_agent
from kb_agent.files import Limit


def limits():
    """Every stated limit."""
    names = [module.name for module in pkgutil.walk_packages(kb_agent.__path__, "kb_agent.")]
    things = [thing for name in names for thing in vars(importlib.import_module(name)).values()]
    return {thing for thing in things if isinstance(thing, Limit)}
