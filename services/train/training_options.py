"""What a user may choose about training. None leaves a setting to the data's size, or to the preset."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from cutline.core.errors import CutlineError
from cutline.models.descriptions import Target

GraphModel = Literal["TransE", "TransH", "DistMult", "ComplEx", "RotatE"]


def _existing(path: Path) -> Path:
    if not path.expanduser().exists():
        raise CutlineError(f"{path} does not exist.")
    return path.expanduser().resolve()


Existing = Annotated[Path, AfterValidator(_existing)]


class _Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    epochs: int | None = Field(None, ge=1, le=10_000)
    seed: int = Field(0, ge=0, lt=2**32)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate({name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            cause = "there is no such option" if fault["type"] == "extra_forbidden" else fault["msg"]
            raise CutlineError(f"{fault['loc'][0]}: {cause[0].lower()}{cause[1:]}.") from error


class EmbeddingOptions(_Options):
    model: GraphModel = "TransE"
    dimensions: int = Field(64, ge=2, le=1_024)


class NetworkOptions(_Options):
    name: str | None = None
    overwrite: bool = False
    images: Existing | None = None
    all_splits: bool = False
    preset: Literal["paper"] | None = None
    batch_size: int | None = Field(None, ge=1, le=4_096)
    hidden: int | None = Field(None, ge=8, le=4_096)
    encoder: str | Path | None = None
    word_vectors: Existing | None = None


class TemplateOptions(NetworkOptions):
    target: Target | None = None
    min_words: int | None = Field(None, ge=1)
    start_from: str | Path | None = None


class MaskedOptions(NetworkOptions):
    architecture: Literal["interpret-ic", "base-ic"] = "interpret-ic"
    features: Literal["entities", "regions"] = "entities"
    regions: Existing | None = None
    entity_vectors: GraphModel | Literal["random"] = "TransE"
    match_vectors: Existing | None = None
