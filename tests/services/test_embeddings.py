import json
from itertools import combinations, product
from typing import get_args

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from desk import post
from drawings import TINY
from hypothesis import given
from hypothesis import strategies as st

from cutline import CutlineError, Library
from cutline.cli import main
from cutline.core.progress import silent
from cutline.models import embeddings
from cutline.models.embeddings import embed, hold_out
from cutline.services.train.training_options import GraphModel

ON_CPU = {"seed": 0, "device": torch.device("cpu"), "progress": silent}
CREWS = {
    "Heron Park": ["Ada Vane", "Tom Reed", "Mia Holt", "Ben Frost", "Eva Lind", "Sam Okoro"],
    "Otter Stadium": ["Ann Marsh", "Joe Birch", "Lea Stone", "Max Weber", "Ida Novak", "Leo Grant"],
}


def test_vectors_find_an_entitys_own_crew_and_beat_frequency(desk):
    captions = [
        f"Rower {one} and rower {other} wait at {place}."
        for place, crew in CREWS.items()
        for one, other in combinations(crew, 2)
    ]
    desk.load(*(post(str(at), ["rowing"], text) for at, text in enumerate(captions)))
    with pytest.raises(CutlineError, match="run `cutline train embeddings`"):
        desk.library.similar("Ada Vane")
    report = desk.library.train_embeddings(dimensions=16)
    assert (report.entities, report.tested) == (14, 8)
    assert report.ranks.mrr > report.frequency.mrr
    nearest = desk.library.similar("ada vane", limit=4)
    assert len(nearest) == 4 and {one.name for one in nearest} < {"Heron Park", *CREWS["Heron Park"][1:]}
    desk.load(post("more", ["rowing"], "Coach Ada M. Vane meets rower Zoe Quinn."), file="more.jsonl")
    assert desk.library.similar("Ada Vane", limit=4) == nearest
    with pytest.raises(CutlineError, match="no vector yet"):
        desk.library.similar("Zoe Quinn")


def test_a_tiny_graph_trains_with_any_model_and_size(desk):
    with pytest.raises(CutlineError, match="no entities"):
        desk.library.train_embeddings()
    desk.load(post("1", ["rowing"], "Rower Ada Vane waits at Heron Park."))
    library = ["--library", str(desk.library.path)]
    for size, model in enumerate(("transe", "TransH", "DistMult", "ComplEx", "RotatE"), 2):
        arguments = ["train", "embeddings", "--model", model, "--dimensions", str(size), "--epochs", "2"]
        assert "too small to hold any triple out" in CliRunner().invoke(main, [*arguments, *library]).stdout
        found = json.loads(CliRunner().invoke(main, ["similar", "Ada Vane", "--json", *library]).stdout)
        assert [(one["name"], one["type"]) for one in found] == [("Heron Park", "Facility")]


def test_a_knowledge_base_gives_vectors_to_its_resources_and_facts_to_concepts(desk, scenes):
    (file := desk.folder / "facts.txt").write_text(
        "Ball\tusedIn\tRowing\nTent\tusedIn\tCamping\nAda_Vane\tsport\tRowing\n"
    )
    desk.library.load_knowledge(file)
    desk.load(post("1", ["rowing"], "Rower Ada Vane waits."))
    desk.library.train_embeddings(epochs=2)
    assert sorted(one.name for one in desk.library.similar("Tent")) == [
        "Ada Vane",
        "Ball",
        "Camping",
        "Rowing",
    ]
    before, said = desk.library.status(), []
    Library(desk.library.path, on_message=said.append).train_masked(scenes, **TINY, epochs=1)
    assert said[0].endswith("2 from the knowledge base.")
    assert desk.library.status() == before


@pytest.mark.parametrize("model", get_args(GraphModel))
def test_every_model_puts_nodes_with_the_same_partners_together(model):
    triples = [
        (f"{crew}{one}", "with", f"hub {crew}{hub}") for crew, one, hub in product("ab", range(6), range(3))
    ]
    vectors = embed(triples, (), model=model, width=16, epochs=60, symmetric={"with"}, **ON_CPU).vectors
    unit = {node: vector / np.linalg.norm(vector) for node, vector in vectors.items()}
    own, others = (np.mean([unit["a0"] @ unit[f"{crew}{at}"] for at in range(1, 6)]) for crew in "ab")
    assert own > others + 0.3


def test_the_baseline_ranks_by_frequency_with_known_links_filtered():
    train = [("a", "in", "x"), ("b", "in", "x"), ("c", "in", "y"), ("d", "near", "a")]
    found = embed(train, [("d", "in", "x")], model="TransE", width=4, epochs=1, symmetric=(), **ON_CPU)
    # The tail x is first. Of the heads, a and b are filtered, c is first, and d ties with x and y.
    assert found.frequency.mrr == pytest.approx((1 + 1 / 3) / 2, abs=1e-3)


@given(st.lists(st.tuples(*[st.sampled_from("abcdefghijkl")] * 3), unique=True, max_size=60))
def test_holding_out_leaves_every_node_and_relation_in_training(triples):
    train, test = hold_out(triples, 0)
    assert sorted(train + test) == sorted(triples)
    assert {end for one in test for end in one[::2]} <= {end for one in train for end in one[::2]}
    assert {one[1] for one in test} <= {one[1] for one in train}


def test_ranking_keeps_no_tensor_of_any_batch():
    evaluator, scores = embeddings._Evaluator(), torch.tensor([[0.1, 0.9, 0.5]])
    for true in (1, 2):
        evaluator.process_scores_(torch.tensor([[0, 0, true]]), "tail", scores, scores[:, true : true + 1])
    kept = [
        one for arrays in (*evaluator.ranks.values(), *evaluator.num_candidates.values()) for one in arrays
    ]
    assert kept and all(one.flags.owndata for one in kept)
    assert evaluator.ranks["tail", "realistic"][0].tolist() == [1, 2]
