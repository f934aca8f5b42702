"""What a vision model's sentence may give: a subject and an action, with no name, number or quotation."""

import re

from cutline.captions.text.sentence import Sentence
from cutline.models.text import lexicon
from cutline.models.text.wordnet import WordNet

_MEDIUM = (
    r"(?:(?:black[ -]and[ -]white|sepia(?:[ -]toned)?|colou?r(?:ized)?|old|vintage|historical|faded),? )*"
)
_PICTURE = r"(?:image|photo|photograph|picture|postcard|illustration|painting|drawing)"
_SHOWS = (
    r"(?:(?:we|i|you) can see|there (?:is|are)|(?:that )?(?:show|depict|captur|featur)(?:e?s|ing)|(?:is )?of)"
)
_PREAMBLE = re.compile(
    rf"^(?:(?:(?:this|it) is |in )?(?:this|the|an?) {_MEDIUM}{_PICTURE},? (?:{_SHOWS} )?)*"
    r"(?:there (?:is|are) |this is )?",
    re.IGNORECASE,
)
_OF_THE_PRINT = re.compile(rf",? in (?:this |the |an? )?(?:black[ -]and[ -]white|{_MEDIUM}{_PICTURE})\b.*")
_COUNT = re.compile(r"(?i)\b(?:two|three|four|five|six|seven|eight|nine|ten|a dozen|\d+) ")
# From a quotation or a capital on, the model is reading or naming, and may be wrong.
_READ = re.compile(
    r""",? (?:(?:that|which) (?:says|reads)|named|called|labell?ed|titled)\b.*| (?=["“'A-Z\d]).*"""
)
_LOWER_WORD = re.compile(r"(?<= )[a-z]{4,}\b")


def scene_sentence(description: str, wordnet: WordNet) -> Sentence:
    text = re.split(r"(?<=[.!?])\s", " ".join(description.split()))[0]
    whole = text.endswith(".")
    text = _COUNT.sub("", _OF_THE_PRINT.sub("", _PREAMBLE.sub("", text.rstrip("."))))
    # A small model now and then makes a word up.
    made_up = (
        one for one in _LOWER_WORD.finditer(text) if not (lexicon.is_common(one[0]) or wordnet.has(one[0]))
    )
    cut = _READ.sub("", text[: next((one.start() - 1 for one in made_up), None)])
    if not cut or not lexicon.is_common(re.split(r"[^\w-]", cut)[0]):
        return Sentence()
    # The last phrase of a sentence that was cut short is not whole. No phrase with a number in it is used.
    return Sentence(cut if whole and cut == text else f"{cut} 0")
