"""Train the first paper's CNN-LSTM to write templates."""

from collections.abc import Iterator
from pathlib import Path

import torch

from cutline.captions.training.compression import MIN_TOKENS
from cutline.core.errors import CutlineError, Report
from cutline.core.folders import LibraryFolder
from cutline.core.progress import Say
from cutline.models.neural.checkpoint import Checkpoint, new_network
from cutline.models.neural.networks.caption_network import CaptionNetwork
from cutline.models.neural.networks.network_config import NetworkConfig
from cutline.models.neural.training_batches import TrainingCaption, TrainingSet
from cutline.models.neural.vocabulary import SLOT, Vocabulary, key_of
from cutline.models.neural.word_vectors import Vectors, start_from, width_of
from cutline.models.training_runs import Runs
from cutline.services.library.workspace import Workspace
from cutline.services.train.sizes import sizes_for
from cutline.services.train.training_data import PreparedTargets, TrainingData
from cutline.services.train.training_job import TrainingJob, TrainingReport, choose_encoder
from cutline.services.train.training_options import TemplateOptions

_FEW_SLOTS = 0.3  # Of the targets.


def train_template(
    workspace: Workspace, file: Path | None, options: TemplateOptions, report: Report, say: Say
) -> TrainingReport:
    base = _base(workspace.folder, options)
    target = options.target or (base and base.config.target) or "fine"
    least = options.min_words or MIN_TOKENS
    backbone, weights = (
        (base.config.backbone, base.groups.get("encoder")) if base else choose_encoder(options)
    )
    job = TrainingJob(workspace, file, options, backbone, weights, report, say)
    if options.preset:
        job.note(
            "What still differs from the paper: " + "; ".join(_differences(least, backbone.encoder)) + "."
        )
    training_data = TrainingData(workspace, file, options.images, report)
    examples = training_data.training(options.all_splits)
    prepared = training_data.templates(examples, target, least)
    _check_targets(job, prepared, least, slotted=target in ("coarse", "fine"))
    with job.features() as store:
        examples = job.readable(
            [one for one in examples if any(map(prepared.targets.get, one.captions))], store
        )
        pairs = [(one, text) for one in examples for text in map(prepared.targets.get, one.captions) if text]
        texts = [text for one, text in pairs if one.split == "train"]
        if not texts:
            raise CutlineError(
                "No caption is left in the training split; --all-splits trains on the test split too."
            )
        sizes = sizes_for(len(texts), options)
        vocabulary = Vocabulary.of(texts, sizes.least_count, base.config.words if base else ())
        vectors = job.vectors(options.word_vectors, vocabulary.ids)
        if base and options.word_vectors and width_of(vectors) != base.config.word_width:
            raise CutlineError(
                f"{options.word_vectors} has vectors of another size than {options.start_from}'s words."
            )
        config = NetworkConfig(
            architecture="cnn-lstm",
            backbone=backbone,
            words=vocabulary.words,
            slots=(base.config.slots if base else {}) | prepared.slots,
            word_width=base.config.word_width if base else width_of(vectors),
            hidden=base.config.hidden if base else sizes.hidden,
            dropout=sizes.dropout,
            target=target,
            least_words=least,
            saw_photos=any(one.image for one in examples) or bool(base and base.config.saw_photos),
        )
        if not config.saw_photos:
            job.note(
                "The captions have no photos, so only the decoder learns; go on from this run with --from."
            )
        train, val = (
            TrainingSet(
                [
                    TrainingCaption(one.image, vocabulary.encode(text))
                    for one, text in pairs
                    if one.split == split
                ],
                store,
                split == "val",
            )
            for split in ("train", "val")
        )
        return job.fit(config, sizes.plan, train, val, lambda: _initial_network(config, vectors, base))


def _base(folder: LibraryFolder, options: TemplateOptions) -> Checkpoint | None:
    if options.start_from is None:
        return None
    base = Checkpoint.load(Runs(folder.path).model_file(str(options.start_from), "template"))
    if base.config.family != "template":
        raise CutlineError(f"{options.start_from} is a masked model, and --from needs a template model.")
    if options.hidden not in (None, base.config.hidden) or (
        options.encoder and choose_encoder(options)[0] != base.config.backbone
    ):
        raise CutlineError("--from keeps its run's size and encoder; leave out --hidden and --encoder.")
    return base


def _check_targets(job: TrainingJob, prepared: PreparedTargets, least: int, slotted: bool) -> None:
    total, kept = len(prepared.targets), list(filter(None, prepared.targets.values()))
    if not kept:
        raise CutlineError(f"No caption to train on has {least} words or more; lower --min-words.")
    if len(kept) < total:
        job.note(
            f"{total - len(kept):,} of {total:,} captions have fewer than {least} words "
            "(--min-words), and are not used."
        )
    share = sum(bool(SLOT.search(text)) for text in kept) / len(kept)
    if share < _FEW_SLOTS:
        advice = "train on captions that name people and places" if slotted else "use --target coarse or fine"
        job.note(
            f"Warning: only {share:.0%} of the targets have a slot, "
            f"so few captions will get a name; {advice}."
        )


def _initial_network(config: NetworkConfig, vectors: Vectors, base: Checkpoint | None) -> CaptionNetwork:
    """A new network with any base's weights as its first rows, since the base's words keep their ids."""
    network = new_network(config)
    if width_of(vectors) == config.word_width:
        start_from(network.embedding, list(map(key_of, config.words)), vectors)
    weights = network.state_dict()
    with torch.no_grad():
        for name, learned in base.network().state_dict().items() if base else ():
            weights[name][: len(learned)] = learned
    return network


def _differences(least: int, encoder: str) -> Iterator[str]:
    yield "spaCy parses and finds names, for Stanford's tools"
    yield "fine types come from the text and the library, for entity linking to YAGO's 95"
    yield "dates are taken out of templates"
    yield "it publishes no sizes, ResNet depth or optimiser, so these are the second paper's"
    if not encoder.startswith("resnet"):
        yield f"the encoder is {encoder}, for a ResNet"
    if least != MIN_TOKENS:
        yield f"--min-words is {least}, for {MIN_TOKENS}"
