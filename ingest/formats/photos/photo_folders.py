"""Folders and single photos, with the records that an export has put beside them."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.ingest.formats.exports import flickr, takeout
from cutline.ingest.formats.exports.json_records import read_document
from cutline.ingest.formats.exports.mastodon import WithheldStatus, withheld_message
from cutline.ingest.formats.photos.capture_time import with_checked_clocks
from cutline.ingest.formats.photos.file_groups import FileGroup, folders_under, frames_in, listed, name_key
from cutline.ingest.formats.photos.joined_records import joined
from cutline.ingest.formats.photos.photo_files import Exiftool, photo_post, read_frames
from cutline.ingest.formats.read_options import Entry, Found, ReadOptions, until_too_many_problems


@dataclass
class _Folder:
    root: Path  # What its photos' ids start from.
    frames: list[FileGroup]
    documents: dict[str, Path]  # Its JSON files, by `name_key`.
    albums: list[str] = field(default_factory=list)


class PhotoFolders:
    """Gathers a run's photos and JSON files first, since a record and its photo may come in any order."""

    def __init__(self, collection: Callable[[Path], str], reading: ReadOptions) -> None:
        self._collection, self._reading = collection, reading
        self._folders: dict[tuple[Path, Path], _Folder] = {}
        self._records: list[Entry] = []
        self._read: set[Path] = set()
        self._withheld: set[str] = set()  # The pictures of private statuses.
        self._listed = cache(listed)
        self._frames = cache(
            lambda folder: {file: one for one in frames_in(self._listed(folder)) for file in one.files}
        )

    def add_folder(self, root: Path) -> Iterator[Problem]:
        before, framed, unwanted = len(self._records), False, self._reading.passed_over
        for files in folders_under(root):
            if isinstance(files, Problem):
                yield files
            elif files:
                folder = self._folder(root, files)
                frames = frames_in(files)
                folder.frames = [one for one in frames if unwanted.isdisjoint(one.pictures or one.sidecars)]
                framed |= bool(frames)
                for file in (one for one in folder.documents.values() if one not in unwanted):
                    yield from self.add_document(file, root, folder)
        if not framed and len(self._records) == before:
            yield Problem(
                str(root), None, "the folder holds no photos; give a table or a .jsonl file by its own name"
            )

    def add_photo(self, file: Path) -> Iterator[Problem]:
        """Queue a photo or sidecar. Single files are read together later, since ExifTool is slow to start."""
        frame = self._frames(file.parent).get(file)
        frame = frame or (FileGroup((), (file,)) if file.suffix.lower() == ".xmp" else FileGroup((file,), ()))
        folder = self._folders.get((file.parent, file.parent)) or self._folder(
            file.parent, [file, *self._listed(file.parent)]
        )
        folder.frames.append(frame)
        if record := takeout.companion(frame.files[0], folder.documents):
            yield from self.add_document(record, file.parent, folder)

    def add_document(self, file: Path, owner: Path, folder: _Folder | None = None) -> Iterator[Problem]:
        """Read a JSON file into `owner`'s collection. Without `folder`, the user has named the file."""
        if (full := file.resolve()) in self._read:
            return
        self._read.add(full)
        withheld = []
        for found in until_too_many_problems(
            read_document(file, self._collection(owner), self._reading, folder is None)
        ):
            if isinstance(found, Problem):
                yield found
            elif isinstance(found, Entry):
                self._records.append(found)
            elif isinstance(found, WithheldStatus):
                withheld.append(found)
                self._withheld.update(found.images)
            elif folder and found:
                folder.albums.append(found)
        if withheld:
            self._reading.say(withheld_message(file, withheld))

    def _folder(self, root: Path, files: Sequence[Path]) -> _Folder:
        documents = {
            name_key(file.name): file for file in files if file.suffix.lower() == ".json" and file.is_file()
        }
        return self._folders.setdefault((root, files[0].parent), _Folder(root, [], documents))

    def _is_withheld(self, frame: FileGroup) -> bool:
        return bool(self._withheld) and str(frame.files[0].resolve()) in self._withheld

    def read(self, exiftool: Exiftool) -> Iterator[Found]:
        """Yield the posts, albums first, since Takeout repeats their photos in a folder for each year."""
        records = {
            name: post
            for post in (one.content for one in self._records)
            if isinstance(post, Post)
            for name in (post.key, post.image)
            if name
        }
        used: set[str] = set()
        for folder in sorted(self._folders.values(), key=lambda folder: not folder.albums):
            posts = []
            frames = [one for one in dict.fromkeys(folder.frames) if not self._is_withheld(one)]
            for found in read_frames(exiftool, frames):
                if isinstance(found, Problem):
                    yield found
                    continue
                post = photo_post(*found, folder.root, self._collection(folder.root))
                if record := next((records[name] for name in _names(post, folder) if name in records), None):
                    post = joined(post, replace(record, albums=record.albums or tuple(folder.albums)))
                    used.add(record.key)
                posts.append((found[0].files[0], post, record))
            if self._is_takeout(folder, records) and (
                lacking := [one for one, _, found in posts if not found]
            ):
                self._reading.say(
                    f"{lacking[0].parent}: photos with no record from Takeout: {len(lacking):,}, such as "
                    f"{lacking[0].name}. Their records may be in another part of the Takeout."
                )
            checked = with_checked_clocks([post for _, post, _ in posts])
            for (file, _, record), post in zip(posts, checked, strict=True):
                yield Entry(str(file), None, post, repeats=record is not None)
        yield from (one for one in self._records if one.content.key not in used)

    @staticmethod
    def _is_takeout(folder: _Folder, records: Container[str]) -> bool:
        return any(f"takeout#{one.resolve().as_posix()}" in records for one in folder.documents.values())


def _names(photo: Post, folder: _Folder) -> Iterable[str]:
    """The keys that this photo's export record could have. Never its title, which many photos may share."""
    for file in map(Path, photo.files if photo.image else ()):
        if record := takeout.companion(file, folder.documents):
            yield f"takeout#{record.resolve().as_posix()}"
        yield f"{flickr.FLICKR}#{flickr.id_in_name(file)}"
        yield str(file.resolve())
