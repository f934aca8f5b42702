"""Whether a file has been written to its end. Its size cannot say: a transfer may stall, or reserve it."""

from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from cutline.ingest.formats.photos.file_groups import is_raw
from cutline.ingest.formats.photos.photo_files import MAX_SIDECAR
from cutline.models.vision.picture_files import UnreadablePicture, open_picture

_REST_SECONDS = 3  # For the kinds of file that have no mark at their end.
_MARKER, _SCAN, _END = 0xFF, 0xDA, b"\xff\xd9"
_BLOCK = 1 << 20


def is_whole(file: Path, unchanged_seconds: float) -> bool:
    try:
        if file.suffix.lower() == ".xmp":
            return file.stat().st_size > MAX_SIDECAR or _parses(file)
        if file.suffix.lower() in (".jpg", ".jpeg") and _has_end_mark(file):
            return True
        return unchanged_seconds >= _REST_SECONDS and (is_raw(file) or bool(open_picture(str(file), 16)))
    except (OSError, UnreadablePicture):
        return False


def _parses(sidecar: Path) -> bool:
    try:
        ElementTree.parse(sidecar)
    except ParseError:
        return False
    except DefusedXmlException:  # It is for the reader to refuse.
        pass
    return True


def _has_end_mark(jpeg: Path) -> bool:
    """The thumbnail has such a mark too, so the search starts at the picture's own data."""
    with jpeg.open("rb") as stream:
        stream.seek(2)
        while len(head := stream.read(4)) == 4 and head[0] == _MARKER:
            stream.seek(max(int.from_bytes(head[2:]), 2) - 2, 1)
            if head[1] == _SCAN:
                data = b""
                while block := stream.read(_BLOCK):
                    if _END in (data := data[-1:] + block):
                        return True
    return False
