import pytest
import torch

from cutline.core.errors import CutlineError
from cutline.models.hub import choose_device


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a GPU that cannot be used")
def test_a_gpu_that_is_listed_but_cannot_compute_gives_way_to_the_cpu(monkeypatch, caplog):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert [choose_device("auto")[0].type for _ in range(2)] == ["cpu", "cpu"]
    assert sum("so Cutline uses the CPU" in one for one in caplog.messages) == 1
    with pytest.raises(CutlineError, match="device is cuda, but PyTorch cannot use that GPU"):
        choose_device("cuda")
