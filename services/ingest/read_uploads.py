"""Read a shoot's uploads, and compare them with what the library has already."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.core.shoot_record import Upload
from cutline.graph.database import Database
from cutline.graph.posts.post_store import in_chunks, stored_posts
from cutline.graph.posts.shoot_records import shoot_posts
from cutline.ingest.formats.choose_reader import default_collection
from cutline.ingest.formats.photos.photo_files import Exiftool
from cutline.ingest.formats.read_options import Entry, Found
from cutline.ingest.formats.tables.row_keys import RowKeys
from cutline.ingest.load import CHUNK
from cutline.ingest.uploads.file_roles import UploadedFile, sort_files
from cutline.ingest.uploads.upload_reader import UploadReader
from cutline.services.run_options import IngestRun
from cutline.services.shoots.find_shoots import all_records

_PHOTO = "photo#"


def row_keys_of(database: Database, to_ingest: IngestRun) -> RowKeys:
    def stored(collection: str) -> list[Post]:
        keys = [one.key for one in shoot_posts(database, collection)]
        return [one.post for chunk in in_chunks(database, keys) for one in chunk]

    return RowKeys(stored, is_shoot=bool(to_ingest.shoot))


def reader_of(to_ingest: IngestRun, paths: Sequence[Path], row_keys: RowKeys) -> UploadReader:
    """A reader for uploaded files. With no shoot, the paths were given directly and count as new."""
    folders = list(
        dict.fromkeys(path.resolve() if path.is_dir() else path.resolve().parent for path in paths)
    )
    shoot = to_ingest.shoot
    uploads = shoot.uploads if shoot else [Upload(folder=folder.name) for folder in folders]
    files: list[UploadedFile] = sort_files(folders, shoot.choices if shoot else {})
    collection = to_ingest.collection or default_collection(paths[0])
    reading = replace(to_ingest.reading, encoding=None) if shoot else to_ingest.reading
    return UploadReader(files, {one.folder for one in uploads if one.is_new}, collection, reading, row_keys)


def read_uploads(
    database: Database, to_ingest: IngestRun, reader: UploadReader, tags: Exiftool
) -> Iterator[Found]:
    for upload in to_ingest.shoot.uploads if to_ingest.shoot else ():
        yield from upload.left_out if upload.is_new else ()
    found = reader.read(tags)
    if not (to_ingest.shoot and to_ingest.whole):
        yield from found
        return
    own = shoot_posts(database, to_ingest.shoot.collection)
    loose = {one.image: one.key for one in own if one.key.startswith(_PHOTO)}
    for one in found:
        # A photo that was read by itself, and that a row now names, hands its caption on to the row.
        if isinstance(one, Entry) and isinstance(post := one.content, Post) and not post.files:
            earlier = loose.pop(post.image, None)
            yield one._replace(content=replace(post, replaces=(*post.replaces, earlier))) if earlier else one
        else:
            yield one


def reject_other_shoots_photos(database: Database, found: Iterable[Found]) -> Iterator[Found]:
    """Turn photos that another shoot has into problems, so that deleting this one cannot remove them."""
    stream, names = iter(found), {one.collection: one.name for one in all_records(database)}
    while chunk := list(islice(stream, CHUNK)):
        posts = [one.content if isinstance(one, Entry) else None for one in chunk]
        stored = stored_posts(database, [post.key for post in posts if isinstance(post, Post)])
        for one, post in zip(chunk, posts, strict=True):
            known = stored.get(post.key) if isinstance(post, Post) else None
            if known and isinstance(post, Post) and known.post.collection != post.collection:
                other = names.get(known.post.collection, known.post.collection)
                cause = f"this photo is in the shoot {other} already; add it there to update it"
                yield Problem(one.file, one.place, cause)
            else:
                yield one
