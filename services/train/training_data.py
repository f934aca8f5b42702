"""The captions to train on, from a file or from the library, with their names found."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from cutline.captions.graph_reader import GraphReader
from cutline.captions.training.targets import (
    from_record,
    from_texts,
    masked_target,
    ordinary_words,
    slot_kinds,
    template_targets,
)
from cutline.core.errors import CutlineError, Report
from cutline.core.folders import write_private
from cutline.core.records import AnnotatedPost, Kind
from cutline.core.spelling import digest
from cutline.core.training_examples import Example, with_splits
from cutline.graph.library_record import read_counts
from cutline.graph.posts.post_lookup import usable_keys
from cutline.ingest.formats.training_captions import read_corpus
from cutline.models.descriptions import Target
from cutline.models.neural.concept_graph import Triple, uses_of
from cutline.models.neural.concepts import nouns_of
from cutline.models.neural.vocabulary import SLOT
from cutline.services.library.workspace import Workspace

_KEPT_FILES = 8
_CHUNK = 1_000

Prepare = Callable[[Sequence[AnnotatedPost]], Sequence[tuple[str, Sequence[str], Sequence[Triple]]]]


@dataclass(frozen=True)
class PreparedTargets:
    """For each caption, the text to learn ("" for none), its nouns and their uses; and each slot's type."""

    targets: dict[str, str]
    nouns: dict[str, Sequence[str]]
    slots: dict[str, Kind]
    uses: dict[str, Sequence[Sequence[str]]] = field(default_factory=dict)


class TrainingData:
    """Examples from `file`, or with None from the library's captions that people wrote, never drafts."""

    def __init__(self, workspace: Workspace, file: Path | None, images: Path | None, report: Report) -> None:
        self._workspace, self.file = workspace, file
        self._own: dict[str, AnnotatedPost] = {}
        examples = read_corpus(file, images, report) if file else list(self._from_library())
        self.has_splits = any(example.split for example in examples)
        self.examples = with_splits(examples)
        if not self.examples:
            raise CutlineError(
                "The library has no English captions to train on; ingest some, or give a captions file."
            )

    @cached_property
    def _archive(self) -> GraphReader | None:
        return GraphReader(self._workspace.linked()) if self._workspace.has_graph else None

    def _from_library(self) -> Iterator[Example]:
        if not (archive := self._archive):
            return
        keys = usable_keys(archive.database)
        for start in range(0, len(keys), _CHUNK):
            for record in archive.photos(keys[start : start + _CHUNK]):
                self._own[record.lead] = from_record(record, archive.entities(record.lead_entities))
                yield Example(record.post.id, record.post.image, (record.lead,))

    def training(self, all_splits: bool) -> list[Example]:
        """The training and validation examples."""
        tested = (replace(one, split="train") for one in self.examples if all_splits and one.split == "test")
        return [*(one for one in self.examples if one.split != "test"), *tested]

    def templates(self, examples: Sequence[Example], target: Target, least: int) -> PreparedTargets:
        def prepare(sources: Sequence[AnnotatedPost]) -> list[tuple[str, list[str], list[Triple]]]:
            return [
                (text, [], [])
                for text in template_targets(sources, target, least, self._workspace.taggers.english)
            ]

        return self._prepared(examples, f"{target} {least}", prepare)

    def masked(self, examples: Sequence[Example]) -> PreparedTargets:
        def prepare(sources: Sequence[AnnotatedPost]) -> list[tuple[str, list[str], list[Triple]]]:
            texts = list(map(masked_target, sources))
            parses = self._workspace.taggers.english.parse([SLOT.sub("X", text) for text in texts])
            return list(zip(texts, map(nouns_of, parses), map(uses_of, parses), strict=True))

        return self._prepared(examples, "masked, with uses", prepare)

    def _prepared(self, examples: Sequence[Example], purpose: str, prepare: Prepare) -> PreparedTargets:
        """Tag and parse the captions. That takes minutes, so it is cached by captions and purpose."""
        captions = sorted({caption for example in examples for caption in example.captions})
        graph = read_counts(self._archive.database) if self._archive else None
        key = digest(repr([version("cutline"), purpose, self.file is None, graph, captions]))
        file = self._workspace.folder.texts / f"{key}.json"
        if file.exists():
            return PreparedTargets(**json.loads(file.read_bytes()))
        found, ordinary = PreparedTargets({}, {}, {}), ordinary_words(captions)
        for start in range(0, len(captions), _CHUNK):
            chunk = captions[start : start + _CHUNK]
            if self.file:
                sources = from_texts(chunk, ordinary, self._workspace.taggers, self._archive)
            else:
                sources = [self._own[caption] for caption in chunk]
            found.slots.update(slot_kinds(sources))
            for caption, (target, nouns, uses) in zip(chunk, prepare(sources), strict=True):
                found.targets[caption], found.nouns[caption], found.uses[caption] = target, nouns, uses
            self._workspace.progress("Reading captions", start + len(chunk), len(captions))
        file.parent.mkdir(exist_ok=True)
        for old in sorted(file.parent.glob("*.json"), key=lambda one: -one.stat().st_mtime)[
            _KEPT_FILES - 1 :
        ]:
            old.unlink(missing_ok=True)
        write_private(file, json.dumps(vars(found)))
        return found
