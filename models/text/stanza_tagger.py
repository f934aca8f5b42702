"""Other languages, by Stanza."""

import errno
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from cutline.core.errors import CutlineError, one_line
from cutline.models.text.parse import Parse, Span, Token

_PROCESSORS = {"tag": "tokenize,pos,ner", "parse": "tokenize,pos,lemma,depparse"}


class StanzaTagger:
    """Each pipeline loads on first use. The network is touched only if the language is not in `folder`."""

    def __init__(self, language: str, folder: Path, device: str | None = None) -> None:
        self._language, self._folder, self._device = language, folder, device
        self._pipelines: dict[str, Any] = {}

    def fetch(self) -> None:
        if self._is_fetched():
            return
        import stanza

        try:
            with FileLock(self._folder / "fetch.lock"):
                if not self._is_fetched():
                    stanza.download(self._language, model_dir=str(self._folder), logging_level="ERROR")
        except Exception as error:  # Stanza passes on its HTTP libraries' errors as they are.
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise CutlineError(
                f"Cannot fetch Stanza's models for {self._language!r} into {self._folder} "
                f"({type(error).__name__}); check the language code and the network."
            ) from error

    def tag(self, texts: Sequence[str]) -> list[Parse]:
        return self._run("tag", texts)

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        return self._run("parse", texts)

    def _is_fetched(self) -> bool:
        try:
            listed = json.loads((self._folder / "resources.json").read_text("utf-8"))[self._language]
        except (FileNotFoundError, ValueError, KeyError):
            return False
        # Some languages are kept under another code: "zh" under "zh-hans".
        return (self._folder / str(listed.get("alias", self._language)) / "tokenize").is_dir()

    def _run(self, job: str, texts: Sequence[str]) -> list[Parse]:
        if not texts:
            return []
        import stanza

        if job not in self._pipelines:
            self.fetch()
            try:
                self._pipelines[job] = stanza.Pipeline(
                    self._language,
                    dir=str(self._folder),
                    processors=_PROCESSORS[job],
                    download_method=None,
                    device=self._device,
                    logging_level="ERROR",
                )
            except Exception as error:  # A damaged file fails in whichever way its reader does.
                raise CutlineError(
                    f"Stanza cannot load {_PROCESSORS[job]} for {self._language!r} from {self._folder}: "
                    f"{one_line(error)[:200] or type(error).__name__}."
                ) from error
        return [_convert(document) for document in self._pipelines[job].bulk_process(list(texts))]


def _convert(document: Any) -> Parse:
    tokens: list[Token] = []
    for sentence in document.sentences:
        first = len(tokens)
        # The words of a contraction ("du" for "de le") share its characters.
        tokens += [
            Token(
                word.text,
                word.parent.start_char,
                word.parent.end_char,
                word.upos or "",
                word.xpos or "",
                word.lemma or "",
                word.deprel or "",
                first + word.head - 1 if word.head else -1,
            )
            for word in sentence.words
        ]
    spans = tuple(Span(name.start_char, name.end_char, name.type) for name in document.ents)
    return Parse(document.text or "", tuple(tokens), spans)
