"""Compute image embeddings in the background, while the posts to draft are still being tagged and linked."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.core.records import Post
from cutline.core.settings import Settings
from cutline.models.hub import SIGLIP_MODEL, is_fetched
from cutline.models.vision.cached_models import Vision
from cutline.services.caption.draft_captions import open_pictures
from cutline.services.run_options import CaptionRun

_MOST_PICTURES = 64


@contextmanager
def prefetching_pictures(
    folder: LibraryFolder, settings: Settings, run: CaptionRun
) -> Iterator[Callable[[Post], None]]:
    """Yield a callback that caches a post's image embedding. It ignores errors, which drafting reports."""
    asked, only = 0, None if run.only is None else set(run.only)
    sees = run.request.vision and run.request.method != "paper"

    def embed(path: str) -> None:
        if is_fetched(SIGLIP_MODEL):
            with open_pictures(folder, settings) as pictures:
                Vision(pictures, settings.device, silent, lambda _: None).image_embeddings([path])

    def on_read(post: Post) -> None:
        nonlocal asked
        wanted = not post.caption if only is None else post.id in only or post.key in only
        if sees and post.image and wanted and (asked := asked + 1) <= _MOST_PICTURES:
            pool.submit(embed, post.image)

    pool = ThreadPoolExecutor(1)
    try:
        yield on_read
    finally:
        pool.shutdown(cancel_futures=True)
