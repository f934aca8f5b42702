"""The address of a user's resident process, and the messages between it and a command."""

import json
import socket
from dataclasses import asdict, dataclass
from pathlib import Path

import platformdirs
import psutil

from cutline.core.folders import write_private
from cutline.core.spelling import digest

# The first byte of each message from the resident process.
OUTPUT, ERRORS, STATUS = b"o", b"e", b"s"
# What a command may send after its request.
INTERRUPT, FAREWELL = b"i", b"f"


def state_folder() -> Path:
    """The resident process's private folder. Each user and host has one, since hosts may share a home."""
    owner = digest(f"{psutil.Process().username()} {socket.gethostname()}")[:12]
    folder = platformdirs.user_state_path("cutline") / f"resident-{owner}"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@dataclass(frozen=True)
class ResidentAddress:
    """The resident process's socket address, and the key with which both sides authenticate."""

    address: str
    key: str

    @classmethod
    def read(cls, folder: Path) -> "ResidentAddress | None":
        file = folder / "contact.json"
        return cls(**json.loads(file.read_bytes())) if file.exists() else None

    def write(self, folder: Path) -> None:
        write_private(folder / "contact.json", json.dumps(asdict(self)))

    @staticmethod
    def remove(folder: Path) -> None:
        (folder / "contact.json").unlink(missing_ok=True)


@dataclass(frozen=True)
class CommandRequest:
    """A command's arguments, with the working folder, environment and terminal state of its process."""

    arguments: list[str]
    folder: str
    environment: dict[str, str]
    umask: int
    terminals: tuple[bool, bool]  # Whether its output and its errors go to one.
    error_encoding: str
    idle_seconds: float
