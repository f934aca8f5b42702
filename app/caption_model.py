"""Caption pictures with a trained checkpoint alone, without a library or Neo4j."""

import io
import os
from pathlib import Path

from PIL import Image

from cutline.core.errors import CutlineError, plain_os_errors
from cutline.core.progress import silent
from cutline.models.descriptions import Description
from cutline.models.neural.describer import Describer
from cutline.models.text.wordnet import WordNet, load_wordnet, wordnet_file
from cutline.models.training_runs import checkpoint_at
from cutline.models.vision.picture_files import UnreadablePicture, as_shown, open_picture
from cutline.services.arguments import PathLike, Texts, texts


class CaptionModel:
    """A trained model. `path` is a checkpoint or its run's folder. `device` is auto, cpu, cuda or mps."""

    def __init__(self, path: PathLike, *, device: str = "auto") -> None:
        with plain_os_errors():
            self._describer = Describer(checkpoint_at(Path(path).expanduser()), device, silent)
        self._describer.check_sees_new_photos()

    def caption(
        self,
        image: Image.Image | bytes | PathLike,
        *,
        include: Texts = (),
        exclude: Texts = (),
        constrain: bool = True,
    ) -> Description:
        """Generate the model's own sentence, with its slots. Without `constrain`, only the mask steers it."""
        if isinstance(image, Image.Image):
            picture = as_shown(image)
        else:
            source = io.BytesIO(image) if isinstance(image, bytes) else os.fspath(image)
            try:
                picture = open_picture(source, self._describer.extractor.side)
            except UnreadablePicture as cause:
                raise CutlineError(
                    f"{source if isinstance(source, str) else 'The image'}: {cause}."
                ) from cause
        image_features = self._describer.extractor.image_features(picture)
        wordnet = _wordnet() if exclude else None
        found = self._describer.describe(
            image_features, texts(include), texts(exclude), wordnet, force=constrain
        )
        if not found:
            raise CutlineError("The model can write no sentence that obeys these includes and excludes.")
        return found[0]


def _wordnet() -> WordNet:
    return load_wordnet(wordnet_file(os.environ.get("CUTLINE_MAVEN_MIRROR") or None, silent))
