"""Check that a file is completely written. Its size cannot tell, as a transfer may stall or preallocate."""

from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from cutline.ingest.formats.photos.file_groups import is_raw
from cutline.ingest.formats.photos.photo_files import MAX_SIDECAR
from cutline.models.vision.picture_files import UnreadablePicture, open_picture

_REST_SECONDS = 3  # For the kinds of file that have no mark at their end.
_MARKER, _SCAN, _END = 0xFF, 0xDA, b"\xff\xd9"
# A transfer may reserve the whole file and fill it in any order. A picture with a flat area can have zeros
# too.
_HOLE, _HOLE_SECONDS = bytes(4_096), 60
_BLOCK = 1 << 20


def is_whole(file: Path, unchanged_seconds: float) -> bool:
    try:
        if file.suffix.lower() == ".xmp":
            return file.stat().st_size > MAX_SIDECAR or _parses(file)
        if file.suffix.lower() in (".jpg", ".jpeg"):
            ends, has_hole = _scan(file)
            if ends or has_hole:
                return ends and (not has_hole or unchanged_seconds >= _HOLE_SECONDS)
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


def _scan(jpeg: Path) -> tuple[bool, bool]:
    """Whether the picture's own data has its end mark, and whether it has a run of zeros before that.

    The thumbnail has such a mark too, so the search starts after the headers.
    """
    with jpeg.open("rb") as stream:
        stream.seek(2)
        while len(head := stream.read(4)) == 4 and head[0] == _MARKER:
            stream.seek(max(int.from_bytes(head[2:]), 2) - 2, 1)
            if head[1] == _SCAN:
                data, has_hole = b"", False
                while block := stream.read(_BLOCK):
                    data, end, _ = (data[-len(_HOLE) :] + block).partition(_END)
                    has_hole |= _HOLE in data
                    if end:
                        return True, has_hole
                return False, has_hole or data.endswith(b"\0")
    return False, False
