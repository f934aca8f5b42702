"""Cutline drafts photo captions from a knowledge graph of the captions you already have.

The names in `__all__` are the public interface. Every module below this one is internal.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cutline.caption_model import CaptionModel
    from cutline.captions.rows import Caption, Claim, Evidence, Name, Seen
    from cutline.core.errors import CutlineError, Problem
    from cutline.library import Library
    from cutline.models.descriptions import Description, VisualEntity
    from cutline.services.jobs.job_status import Job

# Read when these libraries load. Without the first, ONNX Runtime stores a device id and reports to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

__all__ = [
    "Caption",
    "CaptionModel",
    "Claim",
    "CutlineError",
    "Description",
    "Evidence",
    "Job",
    "Library",
    "Name",
    "Problem",
    "Seen",
    "VisualEntity",
]

_MODULES = {
    "Library": "library",
    "Job": "services.jobs.job_status",
    "CaptionModel": "caption_model",
    **dict.fromkeys(("Description", "VisualEntity"), "models.descriptions"),
    **dict.fromkeys(("Caption", "Claim", "Evidence", "Name", "Seen"), "captions.rows"),
    **dict.fromkeys(("CutlineError", "Problem"), "core.errors"),
}


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that `cutline --help` stays fast."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
