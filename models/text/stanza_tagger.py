"""Other languages, by Stanza."""

import json
import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from cutline.core.errors import CutlineError, is_full_disk, one_line
from cutline.core.watchdog import watchdog_suspended
from cutline.models.hub import choose_device
from cutline.models.text.parse import Parse, Span, Token

_PROCESSORS = {"tag": ("tokenize", "pos", "ner"), "parse": ("tokenize", "pos", "lemma", "depparse")}
# Each model has the labels of its own corpus. These, in capitals, are others' words for the usual ones.
_LABELS = {
    label: usual
    for usual, labels in {
        "PER": "PERS PERSNAME PNAME PRS NEP",
        "LOC": "PLACENAME GEOGNAME GPE_LOC GPE_ORG FACILITY NEL",
        "ORG": "ORGNAME ORGANISATION NEO",
        "EVENT": "EVT EVE EVN",
        "PRODUCT": "PRO PROD DUC BRN OBJ",
        "WORK_OF_ART": "ART WOA WRK",
        "MISC": "MISCELLANEOUS PROJECT NEAR NE",
    }.items()
    for label in labels.split()
}


class StanzaTagger:
    """One language's Stanza pipelines, loaded on first use, and fetched only if not in `folder`."""

    def __init__(self, language: str, folder: Path, device: str = "auto") -> None:
        self._language, self._folder, self._device = language, folder, device
        self._pipelines: dict[str, Any] = {}

    @watchdog_suspended()
    def fetch(self) -> None:
        if self._is_fetched():
            return
        import stanza

        try:
            with FileLock(self._folder / "fetch.lock"):
                if not self._is_fetched():
                    stanza.download(self._language, model_dir=str(self._folder), logging_level="ERROR")
        except Exception as error:  # Stanza passes on its HTTP libraries' errors as they are.
            if is_full_disk(error):
                raise
            raise CutlineError(
                f"Cannot fetch Stanza's models for {self._language!r} into {self._folder} "
                f"({type(error).__name__}); check the language code and the network."
            ) from error

    @cached_property
    def finds_names(self) -> bool:
        """Whether Stanza has an NER model for the language, as for only half. If not, it warns once."""
        self.fetch()
        if not (found := "ner" in self._listing()[1]):
            logging.getLogger("cutline").warning(
                "Stanza has no model for names in the language %r, "
                "so only the names that are also a photo's keywords are found in those captions.",
                self._language,
            )
        return found

    def tag(self, texts: Sequence[str]) -> list[Parse]:
        return self._run("tag", texts)

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        return self._run("parse", texts)

    def _is_fetched(self) -> bool:
        try:
            return (self._folder / self._listing()[0] / "tokenize").is_dir()
        except (FileNotFoundError, ValueError, KeyError):
            return False

    def _listing(self) -> tuple[str, set[str]]:
        """The code that the language is kept under, as "zh" under "zh-hans", and its default processors."""
        languages = json.loads((self._folder / "resources.json").read_text("utf-8"))
        code = languages[self._language].get("alias", self._language)
        return code, set(languages[code].get("packages", {}).get("default", ()))

    def _run(self, job: str, texts: Sequence[str]) -> list[Parse]:
        if not texts:
            return []
        import stanza

        if job not in self._pipelines:
            self.fetch()
            processors = ",".join(filter(self._listing()[1].__contains__, _PROCESSORS[job]))
            device = choose_device(self._device)[0].type
            try:
                self._pipelines[job] = stanza.Pipeline(
                    self._language,
                    dir=str(self._folder),
                    processors=processors,
                    download_method=None,
                    # Stanza itself never chooses MPS.
                    device="cpu" if (self._device, device) == ("auto", "mps") else device,
                    logging_level="ERROR",
                )
            except Exception as error:  # A damaged file fails in whichever way its reader does.
                raise CutlineError(
                    f"Stanza cannot load {processors} for {self._language!r} from {self._folder}: "
                    f"{one_line(error)[:200] or type(error).__name__}."
                ) from error
        return [_convert(document) for document in self._pipelines[job].bulk_process(list(texts))]


def _standard_label(label: str) -> str:
    return _LABELS.get(label.upper(), label.upper())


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
    spans = tuple(Span(name.start_char, name.end_char, _standard_label(name.type)) for name in document.ents)
    return Parse(document.text or "", tuple(tokens), spans)
