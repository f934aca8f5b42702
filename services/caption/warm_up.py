"""Load the models before the first photo has to wait for them."""

from concurrent.futures import ThreadPoolExecutor

from cutline.core.progress import Progress, silent
from cutline.core.records import Post
from cutline.core.settings import Settings
from cutline.ingest.annotate import Annotator
from cutline.models.hub import SIGLIP_MODEL, SMOLVLM_MODEL, model_folder
from cutline.models.text.taggers import Taggers
from cutline.models.vision.loaded_models import image_captioner, image_encoder, text_encoder
from cutline.services.library.workspace import Workspace

_SAMPLE = Post("", "", "", description="Mayor Ann Lee opens a bridge in Leeds.", tags=("Ann Lee", "Leeds"))


def load_text_models(taggers: Taggers) -> None:
    """Load the taggers and dictionaries, by annotating a sample caption."""
    Annotator(taggers).annotate([_SAMPLE])


def load_vision_models(settings: Settings, progress: Progress) -> None:
    for load in (image_encoder, text_encoder):
        load(model_folder(SIGLIP_MODEL, progress), settings.device)
    if not settings.has_writer:
        image_captioner(model_folder(SMOLVLM_MODEL, progress), settings.device)


def start_with_tagger(workspace: Workspace) -> None:
    """Start Neo4j if need be, and load the tagger meanwhile. Errors wait for the tagger's first real use."""
    if not workspace.is_running:
        english = Taggers(workspace.settings.model_copy(update={"languages": ()}), silent)
        with ThreadPoolExecutor(1) as pool:
            pool.submit(load_text_models, english)
            _ = workspace.database
