"""Mark the commands that the resident process runs. They read no input, and are safe to run twice."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

HERE = object()  # As the context's object, it keeps a command in its own process.
_ARGUMENTS = "cutline.arguments"


class Commands(click.Group):
    """A click group that keeps the raw arguments, for the resident process."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_ARGUMENTS] = list(args)
        return super().parse_args(ctx, args)


def add_arguments(*arguments: str) -> None:
    """Insert arguments after the command's name, so that the resident process gets a prompt's answer."""
    context = click.get_current_context()
    context.meta[_ARGUMENTS][1:1] = arguments


def in_resident(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: Any) -> None:
        from cutline.cli.resident.client import forward

        context = click.get_current_context()
        status = None if context.obj is HERE else forward(context.meta[_ARGUMENTS], options["folder"])
        if status is None:
            command(**options)
        elif status:
            raise SystemExit(status)

    return run
