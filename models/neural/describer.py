"""Generate a photo's captions with a trained network."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch

from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.models.descriptions import Description, VisualEntity
from cutline.models.hub import choose_device
from cutline.models.neural.checkpoint import Checkpoint
from cutline.models.neural.features import Extractor
from cutline.models.neural.hypernyms import Hypernyms
from cutline.models.neural.networks.beam_search import Constraints, Hypothesis, Phrase, search
from cutline.models.neural.networks.caption_network import EncoderOutput, ImageFeatures
from cutline.models.neural.vocabulary import START, Vocabulary
from cutline.models.text.synonyms import Thing
from cutline.models.text.wordnet import WordNet

MAX_INCLUDES = 8
_SEEN_PROBABILITY = 0.5


class Describer:
    def __init__(self, file: Path, device: str, progress: Progress) -> None:
        checkpoint = Checkpoint.load(file)
        self.file, self.config = file, checkpoint.config
        self._device = choose_device(device)[0]
        self._network = checkpoint.network().to(self._device)
        self.extractor = Extractor(
            self.config.backbone, checkpoint.groups.get("encoder"), self._device, progress
        )
        self.vocabulary = vocabulary = Vocabulary(self.config.words)
        self._slots, self._facts = frozenset(vocabulary.slots), frozenset(vocabulary.facts)
        self._hypernyms: Hypernyms | None = None

    def check_sees_new_photos(self) -> None:
        if self.config.backbone.regions == "file":
            raise CutlineError(
                f"{self.file} was trained on regions from a file, so it cannot caption other photos; "
                "score it with `cutline evaluate --regions`."
            )

    def can_say(self, term: str) -> bool:
        """Whether the vocabulary has a form of the term that contains no name or number."""
        return any(self._facts.isdisjoint(form) for form in self.vocabulary.phrases(term))

    @torch.inference_mode()
    def describe(
        self,
        image_features: ImageFeatures,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        wordnet: WordNet | None = None,
        *,
        facts: bool = True,
        force: bool = True,
    ) -> list[Description]:
        """One photo's likeliest sentences, best first. An exclude wins over an include.

        With `wordnet`, an exclude covers the thing and not only its word.
        The mask is tried alone first; `force` allows constrained decoding where that fails. Without `facts`
        the sentences have no name or number from the training captions.
        """
        kinds = (term for typed in exclude if wordnet for term in Thing.called(typed, wordnet).terms)
        banned = self.vocabulary.all_phrases({*exclude, *kinds})
        wanted = [
            [form for form in self._forms(term) if Constraints((), banned).met_by(form)] for term in include
        ]
        rules = Constraints(list(filter(None, wanted)), banned)
        if len(rules.wanted) > MAX_INCLUDES:
            raise CutlineError(f"A caption can be made to include {MAX_INCLUDES} things at most.")
        on = [one for term, forms in zip(include, wanted, strict=True) for one in self._meant(term, forms)]
        memory = self._network.encode(image_features.to(self._device), on, self._concepts(banned))
        never = set() if facts else set(self._facts)
        if force and banned and wordnet:
            never |= self._stand_ins(memory, on, self._concepts(banned), wordnet)
            never -= {word for forms in rules.wanted for form in forms for word in form}
        found = search(self._network, memory, Constraints(), never, self._slots)
        forced = force and not (found and rules.met_by(found[0].words))
        if forced:
            found = search(self._network, memory, rules, never, self._slots)
        return [
            self._description(one, memory, forced) for one in found if not force or rules.met_by(one.words)
        ]

    def _stand_ins(
        self, memory: EncoderOutput, on: Sequence[int], off: Sequence[int], wordnet: WordNet
    ) -> set[int]:
        if memory.entities is None or memory.probabilities is None:
            return set()
        concepts = self.config.concepts
        self._hypernyms = self._hypernyms or Hypernyms(concepts, self.vocabulary, wordnet)
        seen = [*on, *memory.entities[memory.probabilities >= _SEEN_PROBABILITY].tolist()]
        absent = self._hypernyms.stand_ins(*({concepts[one] for one in found} for found in (seen, off)))
        return {form[0] for form in self.vocabulary.all_phrases(absent)}

    def _forms(self, term: str) -> list[Phrase]:
        if not (forms := self.vocabulary.phrases(term)):
            raise CutlineError(f"Cannot include {term!r}: the model's training captions lacked those words.")
        return forms

    def _meant(self, term: str, forms: Sequence[Phrase]) -> list[int]:
        """The concept that an included term means. At most one, or "people" would bring "person" too."""
        found = self._concepts([form[-1:] for form in forms])
        return sorted(found, key=lambda one: not term.lower().endswith(self.config.concepts[one]))[:1]

    def _concepts(self, forms: Sequence[Phrase]) -> list[int]:
        """The concepts whose words these are."""
        words = {self.vocabulary.words[form[0]].lower() for form in forms if len(form) == 1}
        return [number for number, concept in enumerate(self.config.concepts) if concept in words]

    def _description(self, found: Hypothesis, memory: EncoderOutput, forced: bool) -> Description:
        read = torch.tensor([(START, *found.words[:-1])], device=self._device)
        attention = self._network.decode(memory, read, memory.state)[2]
        entities: list[VisualEntity] = []
        if memory.entities is not None and memory.probabilities is not None and memory.mask is not None:
            columns = (memory.entities[0].tolist(), memory.probabilities[0].tolist(), memory.mask[0].tolist())
            entities = [
                VisualEntity(self.config.concepts[number], round(probability, 3), round(weight, 3))
                for number, probability, weight in zip(*columns, strict=True)
            ]
        return Description(
            text=self.vocabulary.decode(found.words),
            words=tuple(self.vocabulary.words[word] for word in found.words),
            entities=tuple(entities),
            attention=() if attention is None else tuple(map(tuple, attention[0].tolist())),
            likelihood=math.exp(found.log_probability / (len(found.words) + 1)),
            constrained=forced,
        )
