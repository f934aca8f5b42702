"""The commands for workers and their jobs."""

import socket
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cutline.cli.shared_options import json_option, library_option, output_option, overwrite_option, running
from cutline.core.errors import CutlineError
from cutline.core.runtime.interrupts import until_interrupted

if TYPE_CHECKING:
    from cutline.cli.terminal import Terminal
    from cutline.services.jobs.job_status import Job

queue_option = click.option(
    "--queue", is_flag=True, help="Submit it as a job for `cutline worker`, and print its number."
)
number_argument = click.argument("number", type=int)


def show_submitted(job: "Job", terminal: "Terminal", as_json: bool = False) -> None:
    from cutline.services.jobs.job_status import waiting_note

    if as_json:
        terminal.json(job)
    else:
        terminal.result(job.number)
    terminal.say(f"Job {job.number} is queued; `cutline jobs follow {job.number}` follows it.")
    if note := waiting_note(job):
        terminal.say(note)


@click.command()
@click.option(
    "--queues", "-Q", multiple=True, metavar="NAMES", help="Of ingest, caption and train [default: all]."
)
@click.option(
    "--processes",
    type=click.IntRange(1, 256),
    default=1,
    show_default=True,
    help="Each loads its own models.",
)
@click.option("--threads", type=click.IntRange(1), help="For each process [default: its share of the cores].")
@click.option("--check", is_flag=True, help="Only say whether a worker runs on this machine.")
@library_option
def worker(
    queues: tuple[str, ...], processes: int, threads: int | None, check: bool, folder: Path | None
) -> None:
    """Do the library's jobs until stopped. Without CELERY_BROKER_URL it starts a broker of its own."""
    from cutline.graph.jobs.chunks import QUEUES

    with running(folder) as (library, terminal):
        if check:
            if all(one["host"] != socket.gethostname() for one in library.jobs.workers()):
                raise CutlineError("No worker runs on this machine.")
            terminal.result("A worker runs on this machine.")
            return
        names = " ".join(queues).replace(",", " ").lower().split() or QUEUES
        with until_interrupted():
            library.jobs.work(queues=names, processes=processes, threads=threads)


@click.group(invoke_without_command=True)
@json_option
@library_option
@click.pass_context
def jobs(context: click.Context, as_json: bool, folder: Path | None) -> None:
    """List, follow, cancel and retry jobs."""
    if command := context.invoked_subcommand:
        context.default_map = {command: {"folder": folder, "as_json": as_json}}
    else:
        context.invoke(list_jobs, as_json=as_json, folder=folder)


@jobs.command("list")
@json_option
@library_option
def list_jobs(as_json: bool, folder: Path | None) -> None:
    """List the jobs of the last 30 days."""
    with running(folder) as (library, terminal):
        found = library.jobs.all()
        if as_json:
            terminal.json(found)
        elif found:
            _table(found, terminal)
        else:
            terminal.say("The library has no jobs; --queue submits one.")


@jobs.command()
@number_argument
@json_option
@library_option
def show(number: int, as_json: bool, folder: Path | None) -> None:
    """Show one job, its messages, and each failed item with its cause."""
    with running(folder) as (library, terminal):
        job, failures, messages = (
            library.jobs.get(number),
            library.jobs.failures(number),
            library.jobs.messages(number),
        )
        if as_json:
            terminal.json(asdict(job) | {"failures": failures, "messages": messages})
            return
        _table([job], terminal)
        for line in (
            *messages,
            *(f"Left out: {problem}" for problem in failures),
            *filter(None, [job.error]),
        ):
            terminal.result(line)


@jobs.command()
@number_argument
@library_option
def follow(number: int, folder: Path | None) -> None:
    """Show a job's progress until it ends. Ctrl-C leaves it running."""
    with running(folder) as (library, terminal):
        job = library.jobs.follow(number)
        if job.state != "done":
            raise CutlineError(
                f"Job {number} has failed: {job.error}" if job.error else f"Job {number} was cancelled."
            )
        terminal.result(f"Job {number} is done. Left out: {job.failed}.")


@jobs.command()
@number_argument
@output_option(".jsonl or .csv file")
@overwrite_option
@library_option
def results(number: int, output: Path | None, overwrite: bool, folder: Path | None) -> None:
    """Give the captions that a job has finished so far."""
    from cutline.services.caption.caption_files import write_captions

    with running(folder) as (library, terminal):
        captions = library.jobs.captions(number)
        if output:
            terminal.say(f"Drafted: {write_captions(output, captions, overwrite)}. Written to {output}.")
        else:
            for row in captions:
                terminal.caption(row)


@jobs.command()
@number_argument
@library_option
def cancel(number: int, folder: Path | None) -> None:
    """Stop a job. What is done stays done."""
    with running(folder) as (library, terminal):
        library.jobs.cancel(number)
        terminal.result(f"Job {number} is cancelled; `cutline jobs retry {number}` goes on with it.")


@jobs.command()
@number_argument
@library_option
def retry(number: int, folder: Path | None) -> None:
    """Go on with a cancelled or failed job, and try again what was left out."""
    with running(folder) as (library, terminal):
        show_submitted(library.jobs.retry(number), terminal)


def _table(found: "list[Job]", terminal: "Terminal") -> None:
    from cutline.services.jobs.job_status import waiting_note

    def cells(job: "Job") -> tuple[object, ...]:
        progress = job.stage and f"{job.stage}: {job.done}" + (f" of {job.total}" if job.total else "")
        submitted = f"{job.submitted.astimezone():%Y-%m-%d %H:%M}"
        return job.number, job.kind, job.about, job.state, progress, job.failed, submitted

    terminal.table("", ("job", "kind", "of", "state", "progress", "left out", "submitted"), map(cells, found))
    for note in dict.fromkeys(filter(None, map(waiting_note, found))):
        terminal.say(note)
