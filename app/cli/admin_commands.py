"""The commands for the admin, its users, and the reports."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cutline.cli.shared_options import json_option, library_option, output_option, overwrite_option, running
from cutline.core.runtime.interrupts import until_interrupted

if TYPE_CHECKING:
    from cutline.library import Library
    from cutline.services.library.access import Access, Role

name_argument = click.argument("name")
_ROLE = click.Choice(["viewer", "editor", "administrator"], case_sensitive=False)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65_535), default=8420, show_default=True, help="0 picks a free one."
)
@click.option("--no-worker", is_flag=True, help="Leave jobs to `cutline worker`.")
@click.option(
    "--https", is_flag=True, help="A proxy in front serves HTTPS, so cookies are sent only that way."
)
@library_option
def serve(host: str, port: int, no_worker: bool, https: bool, folder: Path | None) -> None:
    """Open the admin and its API, with a worker of its own unless one runs."""
    from cutline.core.folders import LibraryFolder
    from cutline.web.server import serve

    with running(folder) as (library, terminal), until_interrupted():
        serve(LibraryFolder(library.path), host, port, not no_worker, https, click.echo, terminal.say)


def _access(library: "Library") -> "Access":
    from cutline.core.folders import LibraryFolder
    from cutline.services.library.access import Access

    return Access(LibraryFolder(library.path))


@click.group(invoke_without_command=True)
@library_option
@click.pass_context
def users(context: click.Context, folder: Path | None) -> None:
    """List the admin's users, or add or remove one."""
    if command := context.invoked_subcommand:
        context.default_map = {command: {"folder": folder}}
        return
    with running(folder) as (library, terminal):
        for name in (names := _access(library).users()):
            terminal.result(name)
        if not names:
            terminal.say("The library has no users; `cutline serve` makes the first.")


@users.command()
@name_argument
@click.option("--role", type=_ROLE, help="[default: administrator, or the role that the user has]")
@library_option
def add(name: str, role: "Role | None", folder: Path | None) -> None:
    """Print a new password for a new user, or for one who has lost theirs."""
    with running(folder) as (library, terminal):
        terminal.result(_access(library).add_user(name, role))


@users.command()
@name_argument
@library_option
def remove(name: str, folder: Path | None) -> None:
    """Remove a user, with their logins and tokens."""
    with running(folder) as (library, terminal):
        _access(library).remove_user(name)
        terminal.result(f"{name} is removed.")


@users.command()
@name_argument
@click.option("--role", type=_ROLE, default="administrator", help="Allow no more than this role does.")
@library_option
def token(name: str, role: "Role", folder: Path | None) -> None:
    """Print a new API token for a user."""
    with running(folder) as (library, terminal):
        terminal.result(_access(library).issue(name, "Command line", role))


@users.command("role")
@name_argument
@click.argument("role", type=_ROLE)
@library_option
def set_role(name: str, role: "Role", folder: Path | None) -> None:
    """Make a user a viewer, an editor or an administrator."""
    with running(folder) as (library, terminal):
        _access(library).set_role(name, role)
        terminal.result(f"The role of {name} is now {role}.")


@click.command()
@click.argument("name", default="events")
@click.option("--event", metavar="ID", help="One event, by its id or name.")
@click.option("--entity", metavar="NAME", help="For the report `entity`.")
@click.option("--kind", metavar="KIND", help="Only names of this kind, such as Person.")
@click.option("--shoot", metavar="NAME", help="Only this shoot's photos.")
@click.option("--since", metavar="DATE", help="From this date.")
@click.option("--until", metavar="DATE", help="Up to and including this date.")
@click.option("--limit", type=int, metavar="ROWS", help="[default: 25, or 100 periods]")
@output_option(".csv file")
@overwrite_option
@json_option
@library_option
def report(
    name: str, output: Path | None, overwrite: bool, as_json: bool, folder: Path | None, **options: Any
) -> None:
    """Show a report and its Cypher. NAME is events, who, pairs, entity, rising or coverage."""
    from cutline.core.folders import replacing
    from cutline.services.caption.caption_files import check_output, headings_of, write_rows

    with running(folder) as (library, terminal):
        if output:
            check_output(output, (), (".csv",), overwrite=True)
        found = library.report(name.lower(), **options)
        terminal.finish(f"{found.cypher}\nParameters: {json.dumps(found.parameters)}")
        if found.truncated:
            terminal.say(f"These are the first {len(found.rows):,} rows, and there are more; raise --limit.")
        if output:
            check_output(
                output, (), (".csv",), overwrite, lambda file: headings_of(file) == tuple(found.columns)
            )
            with replacing(output) as partial, partial.open("w", encoding="utf-8-sig", newline="") as stream:
                write_rows(stream, found)
            terminal.say(f"Rows: {len(found.rows)}. Written to {output}.")
        elif as_json:
            terminal.json(found.rows)
        else:
            columns = [one for one in found.columns if one == "event_id" or not one.endswith("_id")]
            terminal.table("", columns, ([row[one] for one in columns] for row in found.rows))
