"""Posts from a shoot's uploads. Each file is read or reported, and a later record replaces an earlier one."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cutline.core.errors import Problem
from cutline.core.records import Post
from cutline.ingest.formats.choose_reader import checked, read_paths
from cutline.ingest.formats.photos.photo_files import Exiftool
from cutline.ingest.formats.read_options import Entry, Found, ReadOptions
from cutline.ingest.formats.tables.row_keys import RowKeys
from cutline.ingest.uploads.file_roles import UploadedFile, own_name
from cutline.ingest.uploads.pictures import Pictures


class UploadReader:
    """Reads `files`, given newest first. Corrections are read only from the `new` uploads, so only once."""

    def __init__(
        self,
        files: Sequence[UploadedFile],
        new: Collection[str],
        collection: str,
        reading: ReadOptions,
        row_keys: RowKeys,
    ) -> None:
        self._row_keys = row_keys
        self.files, self._new, self._collection, self._reading = files, new, collection, reading
        self._pictures = Pictures(files)
        self._seen: dict[str, Path] = {}  # The upload of each key.
        self.rows: Counter[Path] = Counter()  # The posts that each table gives.
        self.superseded: Counter[Path] = Counter()  # Its posts that a later upload has too.
        self.named: dict[Path, str] = {}  # The id of the row that names each picture.
        self.lacking = 0  # Records whose picture is not there.

    def read(self, exiftool: Exiftool) -> Iterator[Found]:
        yield from (
            Problem(str(one.path), None, one.why)
            for one in self.files
            if one.why and one.upload.name in self._new
        )
        yield from self.read_tables()
        yield from self.read_photos(exiftool)
        if self.lacking:
            self._reading.say(
                f"Records whose picture was not in the upload, and that have none: {self.lacking}."
            )

    def read_tables(self) -> Iterator[Found]:
        """Yield the tables' rows and problems, but no problems for a table that has been uploaded again."""
        names: set[str] = set()
        for file in self.files:
            if file.role == "table" or (file.role == "corrections" and file.upload.name in self._new):
                problems = []
                found = read_paths([file.path], self._collection, _no_photos, file.reading(self._reading))
                for one in self._latest(self._row_keys.keyed(found), file.upload, file.path):
                    if isinstance(one, Problem):
                        problems.append(one)
                    else:
                        self.rows[file.path] += 1
                        returned = one.returned if file.upload.name in self._new else None
                        yield self._with_picture(one._replace(returned=returned), file.upload, by_id=True)
                if not (file.name in names or (self.superseded[file.path] and not self.rows[file.path])):
                    yield from problems
                names.add(file.name)

    def read_photos(self, exiftool: Exiftool, most: int | None = None) -> Iterator[Found]:
        """Yield the photos that no row has named, with their sidecars and a service's records."""
        loose = [one for one in self.files if one.role == "photo" and one.path not in self.named]
        spared = {one.path for one in loose[len(loose) if most is None else most :]}
        others = {one.path for one in self.files if one.role not in ("photo", "sidecar", "records")}
        reading = replace(self._reading, passed_over=frozenset((*self.named, *spared, *others)))
        uploads = (one.upload for one in self.files if one.role in ("photo", "sidecar", "records"))
        for upload in dict.fromkeys(uploads):
            for one in self._latest(
                read_paths([upload], self._collection, exiftool, reading), upload, upload
            ):
                if isinstance(one, Entry) and isinstance(post := one.content, Post) and post.files:
                    yield one._replace(content=replace(post, id=own_name(post.id)))
                else:
                    yield one if isinstance(one, Problem) else self._with_picture(one, upload, by_id=False)

    def _latest(self, found: Iterable[Found], upload: Path, source: Path) -> Iterator[Found]:
        for one in checked(found):
            if isinstance(one, Entry) and isinstance(post := one.content, Post):
                if any(self._seen.setdefault(key, upload) != upload for key in (post.key, *post.twins)):
                    self.superseded[source] += 1
                    continue
                one = one._replace(content=replace(post, collection=self._collection))
            yield one

    def _with_picture(self, entry: Entry, upload: Path, by_id: bool) -> Entry:
        """The entry with its uploaded picture. With `by_id`, a row that names none is matched by its id."""
        if not isinstance(post := entry.content, Post):
            return entry
        named = post.image or (post.id if by_id and not entry.numbered else None)
        picture = self._pictures.find(Path(named), upload) if named else None
        self.lacking += bool(post.image and not picture)
        if picture:
            self.named.setdefault(picture, post.id)
        return entry._replace(content=replace(post, image=str(picture) if picture else None))


def _no_photos(_: Sequence[Path]) -> list[dict[str, object]]:
    return []
