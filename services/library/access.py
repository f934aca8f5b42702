"""The admin's users, logins and tokens, in a private file so that a login works while Neo4j is down.

Passwords are kept as scrypt hashes. Logins and tokens are random, and are kept as SHA-256 hashes.
"""

import hashlib
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Literal, get_args

from pydantic import BaseModel, Field, ValidationError
from werkzeug.security import check_password_hash, generate_password_hash

from cutline.core.errors import CutlineError, one_line
from cutline.core.folders import LibraryFolder, write_private

Role = Literal["viewer", "editor", "administrator"]

ROLES: tuple[Role, ...] = get_args(Role)  # Each may do all that those before it may.
FORMAT = 2
LOGIN_SECONDS = 14 * 86_400
LEAST_PASSWORD = 12
MAX_PASSWORD = 200
_NAME = re.compile(r"[^\W_][\w .@-]{0,63}")
_MAX_CREDENTIALS = 100  # Of one user. The oldest logins make room.


class Credential(BaseModel):
    """An API token, which has a label and lasts; or a browser's login, which expires.

    It never allows more than its user's role does at the time.
    """

    user: str
    label: str | None = None
    role: Role = "administrator"
    made: float = Field(default_factory=time.time)

    @property
    def is_valid(self) -> bool:
        return bool(self.label) or time.time() < self.made + LOGIN_SECONDS


class _AccessFile(BaseModel):
    format: int = FORMAT
    secret: str = Field(default_factory=secrets.token_hex)
    users: dict[str, str] = {}
    roles: dict[str, Role] = {}
    passes: dict[str, Credential] = {}

    def role(self, user: str) -> Role:
        """The user's role. Format 1 had no roles, so its users are administrators."""
        return self.roles.get(user, "administrator")


class Access:
    def __init__(self, library: LibraryFolder) -> None:
        self._library, self._file = library, library.path / "access.json"

    def secret(self) -> str:
        """The key that signs cookies."""
        with self._changing() as stored:
            return stored.secret

    def users(self) -> list[str]:
        return sorted(self._read().users)

    def roles(self) -> dict[str, Role]:
        stored = self._read()
        return {user: stored.role(user) for user in sorted(stored.users)}

    def add_user(self, name: str, role: Role | None = None) -> str:
        """Add a user, or reset an existing one's password and any role given. Returns the password."""
        if not _NAME.fullmatch(_user(name)):
            raise CutlineError(f"{name!r} is no user name; use up to 64 letters, digits, spaces and . _ - @")
        self.set_password(name, password := secrets.token_urlsafe(15), role)
        return password

    def set_role(self, name: str, role: Role) -> None:
        with self._changing() as stored:
            _give_role(stored, _known(stored, name), role)

    def set_password(self, name: str, password: str, role: Role | None = None) -> None:
        """Set the user's password and end their logins. Their tokens stay."""
        if not LEAST_PASSWORD <= len(password) <= MAX_PASSWORD:
            raise CutlineError(f"A password has from {LEAST_PASSWORD} to {MAX_PASSWORD} characters.")
        with self._changing() as stored:
            if role:
                _give_role(stored, _user(name), role)
            stored.users[user := _user(name)] = generate_password_hash(password)
            stored.passes = {
                mark: one for mark, one in stored.passes.items() if one.user != user or one.label
            }

    def remove_user(self, name: str) -> None:
        with self._changing() as stored:
            del stored.users[user := _known(stored, name)]
            stored.roles.pop(user, None)
            stored.passes = {mark: one for mark, one in stored.passes.items() if one.user != user}

    def verify(self, name: str, password: str) -> bool:
        """Whether the password is right. An unknown name takes as long as a wrong password."""
        return check_password_hash(self._read().users.get(_user(name)) or _dummy_hash(), password)

    def issue(self, name: str, label: str | None = None, role: Role = "administrator") -> str:
        """Create a login, or with a label an API token, and return its key. Only its hash is stored."""
        with self._changing() as stored:
            user = _known(stored, name)
            logins = [mark for mark, one in stored.passes.items() if one.user == user and not one.label]
            stored.passes = {
                mark: one
                for mark, one in stored.passes.items()
                if one.is_valid and mark not in logins[:-_MAX_CREDENTIALS]
            }
            if label and len(self.tokens(user)) >= _MAX_CREDENTIALS:
                raise CutlineError(f"A user may have {_MAX_CREDENTIALS} tokens; revoke one.")
            stored.passes[key_hash(key := secrets.token_urlsafe(32))] = Credential(
                user=user, label=label, role=role
            )
        return key

    def holder(self, key: str) -> Credential | None:
        stored = self._read()
        found = stored.passes.get(key_hash(key))
        return _capped(found, stored) if found and found.is_valid else None

    def tokens(self, user: str) -> dict[str, Credential]:
        stored = self._read()
        return {
            mark: _capped(one, stored)
            for mark, one in stored.passes.items()
            if one.user == user and one.label
        }

    def revoke(self, user: str, mark: str) -> None:
        with self._changing() as stored:
            stored.passes = {
                key: one for key, one in stored.passes.items() if (key, one.user) != (mark, user)
            }

    def _read(self) -> _AccessFile:
        try:
            stored = (
                _AccessFile.model_validate_json(self._file.read_bytes())
                if self._file.exists()
                else _AccessFile()
            )
        except ValidationError as error:
            cause = one_line(error.errors()[0]["msg"])
            raise CutlineError(
                f"{self._file} is damaged ({cause}); delete it to start with no users."
            ) from None
        if stored.format > FORMAT:
            raise CutlineError(f"{self._file} was written by a later Cutline; upgrade Cutline.")
        return stored

    @contextmanager
    def _changing(self) -> Iterator[_AccessFile]:
        self._library.identity()
        with self._library.lock("access"):
            yield (stored := self._read())
            stored.format = FORMAT
            write_private(self._file, stored.model_dump_json())


def key_hash(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def _capped(found: Credential, stored: _AccessFile) -> Credential:
    return found.model_copy(update={"role": min(found.role, stored.role(found.user), key=ROLES.index)})


def _give_role(stored: _AccessFile, user: str, role: Role) -> None:
    administrators = [one for one in stored.users if stored.role(one) == "administrator"]
    if administrators == [user] and role != "administrator":
        raise CutlineError(f"{user} is the only administrator; make another one first.")
    stored.roles[user] = role


def _user(name: str) -> str:
    return name.strip().casefold()


def _known(stored: _AccessFile, name: str) -> str:
    if _user(name) not in stored.users:
        raise CutlineError(f"There is no user {name!r}; `cutline users` lists them.")
    return _user(name)


@cache
def _dummy_hash() -> str:
    return generate_password_hash(secrets.token_hex())
