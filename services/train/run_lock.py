"""Lock a training run's folder for one command at a time, and never overwrite a run unasked."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import Timeout

from cutline.core.errors import CutlineError
from cutline.core.folders import LibraryFolder
from cutline.models.training_runs import Family, Run, Runs
from cutline.services.train.training_options import NetworkOptions


def check_name(library: LibraryFolder, options: NetworkOptions) -> None:
    """Refuse a finished run's name. Call it before the photos are read, which may take hours."""
    earlier = None if options.name is None else Run.at(Runs(library.path).named(options.name))
    if earlier and earlier.finished and not options.overwrite:
        raise CutlineError(f"The run {earlier.name} exists; choose another --name, or give --overwrite.")


@contextmanager
def claimed(
    library: LibraryFolder, family: Family, recipe: str, file: Path | None, options: NetworkOptions
) -> Iterator[Run]:
    """Lock and yield the run to train. It can resume only if it was interrupted with the same recipe."""
    runs = Runs(library.path)
    with ExitStack() as held:
        with library.lock("runs"):
            check_name(library, options)
            folder = runs.next_folder(family, recipe) if options.name is None else runs.named(options.name)
            try:
                held.enter_context(library.lock(f"train-{folder.name}").acquire(timeout=0))
            except Timeout:
                raise CutlineError(f"Another command is training {folder.name} now.") from None
            data, images = (str(path) if path else None for path in (file, options.images))
            run, earlier = Run(folder, family, recipe, data, images), Run.at(folder)
            if earlier and (earlier.finished or earlier.recipe != recipe):
                if not options.overwrite:
                    raise CutlineError(
                        f"The unfinished run {run.name} has other data or settings; "
                        "repeat its command to resume it, choose another --name, or give --overwrite."
                    )
                run.resume_file.unlink(missing_ok=True)
            for partial in folder.glob("*.part"):  # What a kill has left.
                partial.unlink()
            run.save()
        yield run
