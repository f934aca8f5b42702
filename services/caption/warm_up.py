"""Load the models before the first photo has to wait for them."""

from cutline.core.progress import Progress
from cutline.core.records import Post
from cutline.core.settings import Settings
from cutline.ingest.annotate import Annotator
from cutline.models.hub import LOOK_MODEL, SCENE_MODEL, model_folder
from cutline.models.text.taggers import Taggers
from cutline.models.vision.loaded_models import look_model, meaning_model, scene_model

_SAMPLE = Post("", "", "", description="Mayor Ann Lee opens a bridge in Leeds.", tags=("Ann Lee", "Leeds"))


def load_text_models(taggers: Taggers) -> None:
    """With the dictionaries that reading a caption needs."""
    Annotator(taggers).annotate([_SAMPLE])


def load_vision_models(settings: Settings, progress: Progress) -> None:
    for load in (look_model, meaning_model):
        load(model_folder(LOOK_MODEL, progress), settings.device)
    if not (settings.vision_url or settings.vision_model):
        scene_model(model_folder(SCENE_MODEL, progress), settings.device)
