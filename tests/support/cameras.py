"""Photo files made for the tests, and ExifTool to write and read their tags."""

import io
import json
import os
import subprocess
from itertools import takewhile
from pathlib import Path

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
    """One ExifTool stays open to write, since starting it takes longer than writing."""

    def __init__(self, command):
        self.command = command
        self._writer = subprocess.Popen(
            [*command, "-stay_open", "True", "-@", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def close(self):
        self._writer.communicate(b"-stay_open\nFalse\n")

    def write(self, file, *tags):
        arguments = [b"-" + os.fsencode(tag) for tag in ("overwrite_original", *tags)]
        arguments += [os.fsencode(Path(file).absolute()), b"-echo3", b"status ${status}", b"-execute", b""]
        self._writer.stdin.write(b"\n".join(arguments))
        self._writer.stdin.flush()
        *_, status = takewhile(lambda line: line.strip() != b"{ready}", self._writer.stdout)
        assert status.strip() == b"status 0", (file, tags)
        return file

    def json(self, *arguments):
        return subprocess.run([*self.command, "-json", *arguments], capture_output=True, check=True).stdout

    def tags(self, file):
        """All that is stored in the file, by group and name."""
        [found] = json.loads(
            self.json("-G1", "-a", "-n", "-all", "-ImageDataHash", "--System:all", "--Composite:all", file)
        )
        return {name: value for name, value in found.items() if name != "SourceFile"}
