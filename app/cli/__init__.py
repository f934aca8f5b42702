"""The `cutline` command."""

from cutline.cli.main_commands import main

__all__ = ["main"]
