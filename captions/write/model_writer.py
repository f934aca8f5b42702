"""The writer that the user has chosen. A caption that the checker refuses is asked for once more."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.captions.brief.brief import Brief, Template
from cutline.captions.check.checker import Checker, Refusal
from cutline.captions.drafts import NO_SETTING, WHOLE_SENTENCE, Draft
from cutline.captions.facts import Fact
from cutline.captions.text.finishing import finish
from cutline.captions.text.sentence import Sentence
from cutline.captions.write.built_in import template_draft
from cutline.captions.write.prompt import INSTRUCTIONS, Reply, facts_of, parse_reply, second_try
from cutline.core.spelling import digest, spaced
from cutline.graph.review.stored_draft import StoredReply
from cutline.models.chat.conversation import ChatModel, Conversation, NoAnswer

_SURE, _UNSURE = 0.97, 0.6  # That what a caption says beyond its names and its date is true.
_CONTEXT = ("close_captions", "likely_setting", "other_names")
_SHORTEST, _LONGEST_ACTION = 3, 16  # Words.


@dataclass(frozen=True)
class WriterResult:
    """What a model wrote for one photo. Without a draft, `refusal` or `failure` says why."""

    draft: Draft | None = None
    reply: StoredReply | None = None
    tokens: int = 0
    refusal: Refusal | None = None
    failure: NoAnswer | None = None


class ModelWriter:
    def __init__(self, checker: Checker) -> None:
        self._checker, self._brief = checker, checker.brief
        self._facts = facts_of(checker.brief, checker.forgotten)
        own = {name: value for name, value in self._facts.items() if name not in _CONTEXT}
        people = sorted(
            one.entity.id
            for one in checker.brief.names
            if one.introduction or (one.own and one.status == "accepted")
        )
        self._basis = digest(json.dumps([own | {"people": people, "group": None}]))

    def conversation(self, photo: str, picture: bytes) -> Conversation:
        question = json.dumps(self._facts, ensure_ascii=False, indent=1)
        return Conversation(photo, INSTRUCTIONS, picture, (question,))

    def keep(self, earlier: StoredReply) -> WriterResult | None:
        """Reuse an earlier reply if the photo's own facts are unchanged and it still passes the checker."""
        try:
            if earlier.basis == self._basis:
                return WriterResult(self._checked(parse_reply(earlier.text)), earlier)
        except Refusal:
            pass
        return None

    async def write(self, model: ChatModel, conversation: Conversation) -> WriterResult:
        written = WriterResult()
        for _ in range(2):
            try:
                answer = await model.ask(conversation)
            except NoAnswer as failure:
                return replace(written, failure=failure)
            written, reply = replace(written, tokens=written.tokens + answer.tokens), parse_reply(answer.text)
            try:
                draft = self._checked(reply)
            except Refusal as refusal:
                written = replace(written, refusal=refusal)
                said = "…" if self._checker.forgotten.may_be_in(answer.text) else answer.text
                words = refusal.words if said == answer.text else None
                conversation = replace(
                    conversation, turns=(*conversation.turns, said, second_try(refusal.cause, words))
                )
                continue
            if written.refusal:
                doubt = f"the model's first try was refused, since {written.refusal.cause}"
                draft, reply = replace(draft, doubts=(*draft.doubts, doubt)), replace(reply, unsure=None)
            return WriterResult(draft, self._stored(model.name, draft, reply.unsure), written.tokens)
        return written

    def _stored(self, writer: str, draft: Draft, unsure: Sequence[str] | None) -> StoredReply:
        """The reply to store, with only the words that have passed the checker."""
        caption = draft.sentence.text
        doubts = unsure and [one if spaced(one) in spaced(caption) else "…" for one in unsure]
        kept = {"caption": caption, "alt_text": draft.alt_text, "unsure": doubts}
        if own := [one.text for one in draft.claims if one.part == "action" and one.ground == "writer"]:
            kept["action"] = own[0]
        return StoredReply(writer=writer, basis=self._basis, text=json.dumps(kept, ensure_ascii=False))

    def _with_action(self, template: Template, reply: Reply) -> Template:
        """Put the model's action into the desk's template, unless the template already has one."""
        if not (template.action and reply.action) or template.action_fact:
            return template
        words = self._checker.check_phrase(reply.action.strip(" .,"))
        if len(words.split()) > _LONGEST_ACTION or not words[:1].islower():
            raise Refusal("its action is not a few words that begin with a verb")
        (start, end), text, doubts = (
            template.action,
            template.fact.text,
            _doubts(replace(reply, caption=words)),
        )
        fact = Fact("action", words, _UNSURE if doubts else _SURE, "writer")
        filled = replace(template.fact, text=text[:start] + " " * (start == end) + words + text[end:])
        left = (
            one
            for one in template.doubts
            if not (start < end and text[start:end] in one and filled.text.count(text[start:end]) == 0)
        )
        return replace(
            template, fact=filled, doubts=(*left, *doubts), action_key=WHOLE_SENTENCE, action_fact=fact
        )

    def _checked(self, reply: Reply) -> Draft:
        brief = self._brief
        if (template := brief.template) and template.is_users:
            return self._checker.check(
                template_draft(brief, self._with_action(template, reply), reply.alt_text)
            )
        if len(reply.caption.split()) < _SHORTEST:
            raise Refusal("it is no sound sentence")
        copied = (one for one in brief.close_captions if spaced(reply.caption) in spaced(one.text))
        if not brief.template and any(copied):
            raise Refusal("it is the caption of another photo")
        doubts = tuple(_doubts(reply))
        claims = (
            Fact("wording", reply.caption, _UNSURE if doubts else _SURE, "writer"),
            *filter(None, [brief.date]),
        )
        draft = self._checker.check(
            Draft("writer", Sentence(reply.caption), reply.alt_text, claims, doubts=doubts)
        )
        if not (brief.setting or any(one.kind != "Person" for one in draft.sentence.names)):
            draft = replace(draft, doubts=(*doubts, NO_SETTING))
        return _finished(draft, brief)


def _doubts(reply: Reply) -> list[str]:
    """The model's doubts, for the editor. Only words that stand in the checked caption are quoted."""
    if reply.unsure is None:
        return ["the model has not said whether it is sure"]
    quoted = [
        f"“{one}”" for one in reply.unsure if spaced(one).strip() and spaced(one) in spaced(reply.caption)
    ]
    return [f"the model is unsure of {' and '.join(quoted) or 'some of it'}"] * bool(reply.unsure)


def _finished(draft: Draft, brief: Brief) -> Draft:
    """Add the date and the full stop, where the model has left them out."""
    sentence = draft.sentence
    if all(one.kind for one in sentence.marks):
        stand_in = ", " + Sentence.name(brief.style.date.example.removeprefix("on "), None, None)
        sentence = finish(sentence.sub(r"\.$") + stand_in, brief.taken, brief.preset.date)
    elif not sentence.text.endswith((".", "!", "?", '"', "”")):
        sentence += "."
    wording, *rest = draft.claims
    return replace(draft, sentence=sentence, claims=(replace(wording, text=sentence.text), *rest))
