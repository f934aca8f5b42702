"""Pretrained models from Hugging Face, and the device that they run on."""

import logging
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.core.errors import CutlineError, is_full_disk, one_line
from cutline.core.progress import Progress
from cutline.core.watchdog import watchdog_suspended

if TYPE_CHECKING:
    import torch

SIGLIP_MODEL = "google/siglip-base-patch16-224"
SMOLVLM_MODEL = "HuggingFaceTB/SmolVLM-500M-Instruct"
RESNETS = {"resnet50": "timm/resnet50.a1_in1k", "resnet18": "timm/resnet18.a1_in1k"}
REGION_MODEL = "facebook/detr-resnet-50"
# Files are asked for by name, because not every mirror of the hub lists a model's files.
_BASICS = ("config.json", "preprocessor_config.json", "model.safetensors")
_TEXT = ("processor_config", "generation_config", "chat_template", "tokenizer_config", "tokenizer")
_FILES = {
    SIGLIP_MODEL: (*_BASICS, "tokenizer.json"),
    SMOLVLM_MODEL: (*_BASICS, *(f"{name}.json" for name in _TEXT)),
    REGION_MODEL: _BASICS,
    **dict.fromkeys(RESNETS.values(), ("model.safetensors",)),
}
# A model's owner can change it, and the thresholds and the 8-bit layouts hold for these commits.
_REVISIONS = {
    SIGLIP_MODEL: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    SMOLVLM_MODEL: "753c1752602b5e739af7a7fa6947a635051897a3",
    REGION_MODEL: "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    RESNETS["resnet50"]: "767268603ca0cb0bfe326fa87277f19c419566ef",
    RESNETS["resnet18"]: "491b427b45c94c7fb0e78b5474cc919aff584bbf",
}


@watchdog_suspended()
def is_fetched(name: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return all(
        isinstance(try_to_load_from_cache(name, file, revision=_REVISIONS[name]), str)
        for file in _FILES[name]
    )


def model_folder(name: str, progress: Progress) -> str:
    """The model's folder in the user's Hugging Face cache. A cached model needs no network."""
    from huggingface_hub import hf_hub_download

    def fetch(offline: bool) -> str:
        files = [
            hf_hub_download(name, one, revision=_REVISIONS[name], local_files_only=offline)
            for one in _FILES[name]
        ]
        return str(Path(files[0]).parent)

    with suppress(OSError):
        return fetch(offline=True)
    progress(f"Fetching {name}", 0, 1)
    try:
        folder = fetch(offline=False)
    except Exception as error:  # The hub client passes on its HTTP library's errors as they are.
        if is_full_disk(error):
            raise
        way_out = (
            "run `cutline setup`, or caption with --no-vision"
            if name not in RESNETS.values()
            else "run the command again"
        )
        raise CutlineError(
            f"Cannot fetch {name}, which is needed once ({type(error).__name__}); "
            f"connect to the network and {way_out}."
        ) from error
    progress(f"Fetching {name}", 1, 1)
    return folder


def choose_device(wanted: str) -> "tuple[torch.device, torch.dtype]":
    """CUDA, else MPS, else the CPU, with the narrowest number type that the device computes natively."""
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    name = next(name for name in present if present[name]) if wanted == "auto" else wanted
    if not present.get(name):
        raise CutlineError(f"The setting device is {name}, but PyTorch finds no such device.")
    if name != "cpu" and (fault := _fault_of(name)):
        if wanted != "auto":
            raise CutlineError(f"The setting device is {name}, but PyTorch cannot use that GPU ({fault}).")
        _warn_once(f"PyTorch cannot use this machine's GPU ({fault}), so Cutline uses the CPU.")
        name = "cpu"
    narrow = False
    if name == "cuda":
        narrow = torch.cuda.is_bf16_supported(including_emulation=False)
    elif name == "cpu":
        narrow = torch.cpu._is_avx512_bf16_supported()
    return torch.device(name), torch.bfloat16 if narrow else torch.float32


def _fault_of(gpu: str) -> str | None:
    """The error from a trial computation on a GPU, or None. An "available" GPU may lack kernels."""
    import torch

    try:
        square = torch.ones(2, 2, device=gpu)
        (square @ square + square).sum().item()
    except (RuntimeError, AssertionError) as error:  # The second is for a build without CUDA.
        return one_line(str(error).strip().partition("\n")[0])[:200] or type(error).__name__
    return None


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("cutline").warning(message)


def quieten_transformers() -> None:
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
