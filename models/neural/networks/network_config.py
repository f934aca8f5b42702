"""A network's configuration, as its checkpoint stores it beside the weights."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from cutline.core.records import Kind
from cutline.models.descriptions import Target
from cutline.models.training_runs import Family

Architecture = Literal["cnn-lstm", "base-ic", "interpret-ic", "steered-ic"]


class BackboneConfig(BaseModel):
    """Where a network's features come from. A digest marks weights or regions that a user supplied."""

    model_config = ConfigDict(frozen=True)

    encoder: Literal["siglip", "resnet18", "resnet34", "resnet50", "resnet101", "resnet152", "vgg16"]
    width: int = Field(gt=0)
    weights_digest: str | None = None
    regions: Literal["detr", "file"] | None = None
    region_width: int = Field(default=0, ge=0)


class NetworkConfig(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True)

    architecture: Architecture
    backbone: BackboneConfig = Field(
        validation_alias="eyes", serialization_alias="eyes"
    )  # Its key in a file.
    words: tuple[str, ...] = Field(min_length=5)
    slots: dict[str, Kind] = {}  # The coarse type of each slot's name.
    word_width: int = Field(gt=0)
    hidden: int = Field(gt=0)
    dropout: float = Field(ge=0, lt=1)
    target: Target | None = None
    least_words: int = 1
    saw_photos: bool = True
    concepts: tuple[str, ...] = ()  # Empty for a network that attends to regions, or to nothing.
    concept_width: int = Field(default=0, ge=0)
    taught: float = Field(default=0, ge=0, le=1)  # The share of captions that attend by the true mask.

    @property
    def family(self) -> Family:
        return "template" if self.architecture == "cnn-lstm" else "masked"
