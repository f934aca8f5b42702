"""Where each photo program looks for a caption."""

from typing import Literal, NamedTuple

Naming = Literal["stem", "full"]  # A sidecar is x.xmp or x.jpg.xmp.


class Program(NamedTuple):
    """A photo program. One that `embeds` reads sidecars only for files that it cannot write, such as raws."""

    name: str
    embeds: bool
    naming: Naming


PROGRAMS = {
    "lightroom": Program("Lightroom or Bridge", True, "stem"),
    "photo-mechanic": Program("Photo Mechanic", True, "stem"),
    "digikam": Program("digiKam", False, "full"),
    "darktable": Program("darktable", False, "full"),
    "immich": Program("Immich", False, "full"),
    "other": Program("Another, which reads sidecars", False, "stem"),
}
