"""Fetch programs and models that PyPI lacks from conda-forge, without needing conda."""

import asyncio
import re
import shutil
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from cutline.core.errors import CutlineError, one_line
from cutline.core.folders import cache_folder
from cutline.core.progress import Progress
from cutline.core.runtime.download import download, retrying_session
from cutline.core.watchdog import watchdog_suspended

CHANNEL = "conda-forge"
# Windows refuses these in a name. ExifTool has them in its manual's pages, such as Image::ExifTool.3.
_UNPORTABLE = re.compile(r'[<>:"|?*]')


@dataclass(frozen=True)
class Package:
    what: str
    path: str  # Within the channel.
    sha256: str


@watchdog_suspended()
def unpacked(package: Package, mirror: str | None, progress: Progress) -> Path:
    """The folder that holds one package's files, without its dependencies. Fetched once per user."""
    archive = cache_folder() / Path(package.path).name
    folder = archive.with_suffix("")
    if folder.exists():
        return folder
    import rattler

    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            progress(f"Fetching {package.what}", 0, 1)
            base = mirror or rattler.Channel(CHANNEL).base_url
            with retrying_session() as session:
                download(session, f"{base.rstrip('/')}/{package.path}", package.sha256, archive, package.what)
            partial = Path(f"{folder}.part")
            shutil.rmtree(partial, ignore_errors=True)
            try:
                _run(_extract(archive, partial))
            except Exception as error:  # rattler's errors share no base class.
                raise CutlineError(
                    f"Cannot unpack {package.what} in {partial}: {one_line(error)}."
                ) from error
            partial.rename(folder)
            archive.unlink()
            progress(f"Fetching {package.what}", 1, 1)
    return folder


def _run(work: Coroutine[None, None, None]) -> None:
    """Run a coroutine in a new thread, since the caller's may have an event loop, as in a notebook."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, work).result()


async def _extract(archive: Path, folder: Path) -> None:
    from rattler.package_streaming import PackageArchive

    async for entry in (await PackageArchive.from_path(archive)).stream("pkg"):
        if entry.is_file and not _UNPORTABLE.search(entry.name):
            (folder / entry.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / entry.name).write_bytes(await entry.read())


@watchdog_suspended()
def installed(name: str, mirror: str | None, progress: Progress, build: str = "") -> Path:
    """The prefix that holds a program for this platform, with its dependencies. Fetched once per user.

    `build` narrows the choice by version and build, as in ">=20 cpu*".
    """
    prefix = cache_folder() / name
    complete = prefix / "complete"
    if complete.exists():
        return prefix
    import rattler

    async def install() -> None:
        gateway = rattler.Gateway(cache_dir=cache_folder() / "conda")
        machine = rattler.VirtualPackage.detect()
        wanted = f"{name} {build}".strip()
        records = await rattler.solve([mirror or CHANNEL], [wanted], gateway, virtual_packages=machine)
        await rattler.install(records, prefix, cache_dir=cache_folder() / "conda", show_progress=False)

    with FileLock(f"{prefix}.lock"):
        if not complete.exists():
            progress(f"Fetching {name}", 0, 1)
            try:
                _run(install())
            except Exception as error:  # rattler's errors share no base class.
                raise CutlineError(
                    f"Cannot fetch {name}, which is needed once: {one_line(error)}."
                ) from error
            complete.touch()
            progress(f"Fetching {name}", 1, 1)
    return prefix
