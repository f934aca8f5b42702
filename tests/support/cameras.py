"""Photo files made for the tests, and ExifTool to write and read their tags."""

import io
import json
import os
import subprocess
from itertools import takewhile

import numpy as np
import pillow_heif
import tifffile
from PIL import Image

pillow_heif.register_heif_opener()


def photo(file, shade=0):
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (64, 48), (shade % 256, 90 + shade // 256, 160)).save(file, quality=100)
    return file


def halves():
    """Red on the left and blue on the right."""
    picture = Image.new("RGB", (128, 64), "blue")
    picture.paste("red", (0, 0, 64, 64))
    return picture


def raw(file, seed=0, orientation=1):
    """A DNG with a preview, as a camera writes one."""
    sensor = np.random.default_rng(seed).integers(0, 4096, (128, 256), dtype=np.uint16)
    about = [(50706, "B", 4, (1, 4, 0, 0)), (50708, "s", 0, "Test camera"), (274, "H", 1, orientation)]
    mosaic = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
    stream = io.BytesIO()
    with tifffile.TiffWriter(stream) as writer:
        writer.write(np.asarray(halves()), subfiletype=1, subifds=1, extratags=about, metadata=None)
        writer.write(sensor, photometric="CFA", subfiletype=0, extratags=mosaic, metadata=None)
    file.write_bytes(stream.getvalue())
    return file


class Tool:
    """One ExifTool stays open, since starting it takes longer than most of what it is asked."""

    def __init__(self, command):
        self.command = command
        self._process = subprocess.Popen(
            [*command, "-stay_open", "True", "-@", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def close(self):
        self._process.communicate(b"-stay_open\nFalse\n")

    def _run(self, *arguments):
        lines = map(os.fsencode, (*arguments, "-echo3", "exit status ${status}", "-execute"))
        self._process.stdin.write(b"\n".join(lines) + b"\n")
        self._process.stdin.flush()
        *printed, status = takewhile(lambda line: line.strip() != b"{ready}", self._process.stdout)
        assert status.strip() == b"exit status 0", arguments
        return b"".join(printed)

    def write(self, file, *tags):
        self._run("-overwrite_original", *(b"-" + os.fsencode(tag) for tag in tags), file)
        return file

    def json(self, *arguments):
        return self._run("-json", *arguments)

    def tags(self, file):
        """All that is stored in the file, by group and name."""
        [found] = json.loads(
            self.json("-G1", "-a", "-n", "-all", "-ImageDataHash", "--System:all", "--Composite:all", file)
        )
        return {name: value for name, value in found.items() if name != "SourceFile"}
