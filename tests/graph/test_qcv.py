from itertools import combinations, product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from query_cost import cost_of

from cutline.graph.qcv import Choice, ForbiddenPair, validate

NAMES = "abcdefg"


def load(database, posts, prefix="post"):
    """One post for each collection of entity ids. Returns the keys."""
    rows = [
        {"key": f"{prefix}{number}", "ids": sorted(ids), "pairs": list(combinations(sorted(ids), 2))}
        for number, ids in enumerate(posts)
    ]
    with database.session() as session:
        session.run(
            """UNWIND $rows AS row
            CREATE (p:Post {key: row.key})
            FOREACH (id IN row.ids | MERGE (e:Entity {id: id}) CREATE (p)-[:MENTIONS]->(e))
            FOREACH (pair IN row.pairs |
              MERGE (a:Entity {id: pair[0]}) MERGE (b:Entity {id: pair[1]})
              CREATE (a)-[:CO_OCCURS {post: row.key}]->(b))""",
            rows=rows,
        ).consume()
    return [row["key"] for row in rows]


def unweighted(*slots):
    return [dict.fromkeys(slot, 0.0) for slot in slots]


def brute_force(posts, slots, bans=(), coherence=1.0):
    """The (score, frequency) of every allowed combination."""

    def f(*names):
        return sum(set(names) <= set(post) for post in posts)

    found = {}
    for chosen in product(*([*slot, None] for slot in slots)):
        names = list(filter(None, chosen))
        if len(set(names)) < len(names) or any(
            (chosen[ban.slot], chosen[ban.other_slot]) == (ban.entity, ban.other_entity) for ban in bans
        ):
            continue
        priors = sum(slot[name] for slot, name in zip(slots, chosen, strict=True) if name)
        weights = sum(f(a, b) / max(f(a), f(b), 1) for a, b in combinations(names, 2))
        found[chosen] = round(priors + coherence * weights, 7), sum(map(f, names))
    return found


@st.composite
def problems(draw):
    names = st.sampled_from(NAMES)
    posts = st.lists(st.frozensets(names, max_size=5), max_size=8)
    priors = st.sampled_from([0.0, 0.0, 0.1, 0.2, 0.3, 1.0, -0.5])  # Few values, so that sums tie.
    slots = [draw(st.dictionaries(names, priors, max_size=4)) for _ in range(draw(st.integers(1, 6)))]
    options = [(number, name) for number, slot in enumerate(slots) for name in slot]
    pairs = [ForbiddenPair(*one, *other) for one, other in product(options, repeat=2) if one[0] != other[0]]
    bans = draw(st.lists(st.sampled_from(pairs), max_size=6)) if pairs else []
    return draw(posts), draw(posts), slots, bans, draw(st.sampled_from([1.0, 1.0, 0.25, 0.0]))


def test_the_choice_is_the_best_that_brute_force_finds(database):
    run = iter(range(10_000))

    @settings(max_examples=80)
    @given(problems())
    @example((["abc", "cdefg", "ag"], [], unweighted(*(NAMES[n % 3 :][:5] for n in range(6))), [], 1.0))
    def check(problem):
        inside, outside, slots, bans, coherence = problem
        context = load(database, [*inside, *outside], f"run{next(run)}-")[: len(inside)]
        choice = validate(database, context, slots, bans, coherence)
        expected = brute_force(inside, slots, bans, coherence)
        assert expected[choice.entities] == max(expected.values())
        assert choice.score == pytest.approx(expected[choice.entities][0], abs=1e-6)

    check()


def test_junior_doctors(database):
    """The example of Lu et al., with invented counts in which frequency alone would pick wrongly."""
    hospital = "Norfolk and Norwich University Hospital"
    context = load(
        database,
        [{"Junior doctors", "Tories", hospital, "Colney"}] * 2
        + [{"Junior doctors", "Colney"}, {"Junior doctors", "Tories"}]
        + [{"Test Minister"}] * 5
        + [{"London"}] * 5
        + [{"Test Minister", "NHS"}, {"NHS", "London"}, {"Test Infirmary", "London"}],
    )
    slots = unweighted(
        ["Test Minister", "Junior doctors"],
        ["NHS", "Tories"],
        ["Test Infirmary", hospital],
        ["London", "Colney"],
    )
    choice = validate(database, context, slots)
    assert choice.entities == ("Junior doctors", "Tories", hospital, "Colney")
    assert choice.score == pytest.approx(3 / 4 + 2 / 4 + 3 / 4 + 2 / 3 + 2 / 3 + 2 / 3)


def test_frequency_decides_a_single_slot(database):
    context = load(database, ["a", "b", "b"])
    assert validate(database, context, unweighted("ab")).entities == ("b",)


def test_a_post_given_twice_counts_once(database):
    context = load(database, ["ab", "a"])
    assert validate(database, [*context, context[0]], unweighted("a", "b")).score == 0.5


def test_a_full_tie_fills_the_earlier_slots_in_the_given_order(database):
    context = load(database, ["ab"])
    assert validate(database, context, unweighted("ba", "ba", "ba")).entities == ("b", "a", None)


def test_priors_alone_decide_with_no_context(database):
    assert validate(database, [], [{"a": 0.2, "b": 0.7}, {"c": -0.1}]) == Choice(("b", None), 0.7)
    assert validate(database, [], [{}, {}]) == Choice((None, None), 0.0)


def test_bans_that_cannot_apply_are_ignored(database):
    bans = [
        ForbiddenPair(0, "a", 1, "absent"),
        ForbiddenPair(0, "absent", 1, "b"),
        ForbiddenPair(0, "a", 0, "c"),
    ]
    assert validate(database, [], [{"a": 1, "c": 0}, {"b": 1}], bans).entities == ("a", "b")


def test_more_than_five_candidates_are_refused(database):
    with pytest.raises(ValueError, match="at most 5"):
        validate(database, [], unweighted("abcdef"))


def test_the_bounded_search_finds_a_coherent_group_among_millions_of_combinations(database):
    slots = [[f"slot{slot}-{number}" for number in range(5)] for slot in range(10)]
    group = [slot[3] for slot in slots]
    context = load(database, [group, *([slot[0]] for slot in slots * 2)])
    choice = validate(database, context, unweighted(*slots))
    assert choice == Choice(tuple(group), 45.0)
    banned = validate(database, context, unweighted(*slots), [ForbiddenPair(9, group[9], 0, group[0])])
    assert banned.score == 36.0
    assert not {group[0], group[9]} <= set(banned.entities)


def test_the_cost_does_not_grow_with_posts_outside_the_context(database):
    def cost():
        job = {"posts": context, "entities": ["a", "b"], "coherence": 1.0, "choices": [[[], 0.0, 0]]}
        job["slots"] = [[[0, 0.0, []]], [[1, 0.0, []]]]
        return cost_of(database, "context/qcv", job=job, keep=1)

    context = load(database, ["abc"] * 5)
    before = cost()
    load(database, ["abc"] * 500, "history")
    assert 0 < cost() <= before
