"""Checkpoints: safetensors files whose header holds a format version and JSON. Loading one runs no code."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from cutline.core.errors import CutlineError
from cutline.core.folders import write_private
from cutline.models.neural.networks.caption_network import CaptionNetwork
from cutline.models.neural.networks.masked_net import BaseIC, InterpretIC
from cutline.models.neural.networks.network_config import NetworkConfig
from cutline.models.neural.networks.steered_net import SteeredIC
from cutline.models.neural.networks.template_net import TemplateNet

FORMAT = 2  # It adds an encoder and an architecture to format 1, and changes nothing.
_FORMAT_KEY = "cutline_format"
_NETWORKS: dict[str, type[CaptionNetwork]] = {
    "cnn-lstm": TemplateNet,
    "base-ic": BaseIC,
    "interpret-ic": InterpretIC,
    "steered-ic": SteeredIC,
}

Tensors = Mapping[str, Tensor]


def new_network(config: NetworkConfig) -> CaptionNetwork:
    return _NETWORKS[config.architecture](config)


@dataclass(frozen=True)
class Checkpoint:
    """A saved model. `groups` holds its weights under "network", and any other tensors beside them."""

    file: Path
    config: NetworkConfig
    notes: dict[str, Any]
    groups: Mapping[str, Tensors]

    def save(self) -> None:
        tensors = {
            f"{group}/{name}": tensor.detach().cpu().contiguous().clone()
            for group, members in self.groups.items()
            for name, tensor in members.items()
        }
        header = {
            _FORMAT_KEY: str(FORMAT),
            "blueprint": self.config.model_dump_json(by_alias=True),
            "notes": json.dumps(self.notes),
        }
        write_private(self.file, save(tensors, header))

    @classmethod
    def load(cls, file: Path) -> "Checkpoint":
        groups: dict[str, dict[str, Tensor]] = {}
        try:
            with safe_open(file, "pt") as opened:
                header = opened.metadata() or {}
                if _FORMAT_KEY not in header:
                    raise CutlineError(f"{file} is not a Cutline checkpoint.")
                if int(header[_FORMAT_KEY]) > FORMAT:
                    raise CutlineError(
                        f"{file} has format {header[_FORMAT_KEY]} and this Cutline reads up to {FORMAT}; "
                        "upgrade Cutline."
                    )
                for key in opened.keys():  # noqa: SIM118 (It is no mapping.)
                    group, _, name = key.partition("/")
                    groups.setdefault(group, {})[name] = opened.get_tensor(key).clone()  # Off the file.
            return cls(
                file,
                NetworkConfig.model_validate_json(header["blueprint"]),
                json.loads(header["notes"]),
                groups,
            )
        except (SafetensorError, ValidationError, ValueError, KeyError) as error:
            raise CutlineError(f"{file} is damaged, or is not a Cutline checkpoint.") from error

    def network(self) -> CaptionNetwork:
        """Build the network on the meta device, so a header cannot claim more memory than the file has."""
        try:
            with torch.device("meta"):
                network = new_network(self.config)
            network.load_state_dict(self.groups["network"], assign=True)
        except (RuntimeError, KeyError) as error:
            raise CutlineError(f"{self.file} is damaged: its weights do not fit its header.") from error
        return network.eval()
