"""Match the picture path in an uploaded record to an uploaded file. No other path is ever used."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from cutline.ingest.formats.photos.file_groups import is_photo, is_raw
from cutline.ingest.uploads.file_roles import UploadedFile


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _tail(file: Path) -> list[str]:
    """Its stem, and then its folders from the innermost."""
    return [_folded(part) for part in (file.stem if is_photo(file) else file.name, *file.parent.parts[::-1])]


class Pictures:
    """An index of the uploaded photos. The files are given newest first."""

    def __init__(self, files: Iterable[UploadedFile]) -> None:
        self._paths: set[Path] = set()
        self._ages: dict[Path, int] = {}
        self._by_stem: dict[str, list[UploadedFile]] = defaultdict(list)
        for file in files:
            self._ages.setdefault(file.upload, len(self._ages))
            if file.role == "photo":
                self._paths.add(file.path)
                self._by_stem[_folded(file.path.stem)].append(file)

    def find(self, named: Path, upload: Path) -> Path | None:
        """The photo that best matches a path, in any letter case and with any suffix. None for a tie."""
        if named in self._paths:
            return named
        tail = _tail(named)

        def fit(file: UploadedFile) -> tuple[int, ...]:
            pairs = zip(tail, _tail(file.path), strict=False)
            return (
                file.upload == upload,
                len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))),
                file.path.suffix.lower() == named.suffix.lower(),
                -self._ages[file.upload],
                not is_raw(file.path),
            )

        best = sorted(self._by_stem.get(tail[0], ()), key=fit, reverse=True)[:2]
        return best[0].path if best and (len(best) == 1 or fit(best[0]) > fit(best[1])) else None
