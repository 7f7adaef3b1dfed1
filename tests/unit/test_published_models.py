import csv
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from wordracer.errors import WordRacerError
from wordracer.lexicon.phonemes import PHONEMES
from wordracer.lexicon.similarity import EditDistances, phoneme_similarity
from wordracer.lexicon.words import commonest, unit_vectors
from wordracer.students.belief_propagation import chance, incoming, log_odds
from wordracer.students.ensembles import mixing_weight
from wordracer.students.evidence import Evidence, Sound
from wordracer.students.frequency import FrequencyFit, lemma_zipf
from wordracer.students.registry import MODELS, load_model
from wordracer.students.word_kernel import WordKernel

PUBLISHED = [name for name in MODELS if name != "adaptive"]
WORDS = ("cat", "dog", "puppy", "hat", "sheep", "goat", "window", "cats", "Ice Cream", "zzqx")
model_named = cache(load_model)

evidence_lists = st.lists(
    st.builds(
        Evidence,
        st.sampled_from([*WORDS, "horse"]),
        st.sampled_from(["said", "chose", "used", "shown"]),
        st.floats(0, 1),
        just_heard=st.booleans(),
    ),
    max_size=12,
)


def belief_after(model, scores, words):
    model = model_named(model) if isinstance(model, str) else model
    evidence = [Evidence(word, score=score) for word, score in scores.items()]
    return model.believe(model.update(model.start(), evidence), words)


@pytest.mark.parametrize("name", PUBLISHED)
@settings(max_examples=15)
@given(evidence=evidence_lists)
def test_a_belief_is_the_same_however_the_evidence_was_split_or_stored(name, evidence):
    model = model_named(name)
    whole = model.believe(model.update(model.start(), evidence), WORDS)
    state = model.start()
    for item in evidence:
        model.believe(state, WORDS)
        before, kept = state, model.dump(state)
        state = model.update(state, [item])
        assert model.dump(before) == kept
    for each in state, model.load(model.dump(state)):
        assert model.believe(each, WORDS).mean == pytest.approx(whole.mean)
        assert model.believe(each, WORDS).variance == pytest.approx(whole.variance)
    assert ((whole.mean >= 0) & (whole.mean <= 1) & (whole.variance >= 0)).all()


@pytest.mark.parametrize("name", PUBLISHED)
def test_no_evidence_all_right_and_all_wrong_give_sensible_answers(name):
    asked, others = ["cat", "dog", "hat", "goat"], ["puppy", "sheep", "horse"]
    assert belief_after(name, {}, WORDS).mean == pytest.approx(0.5)
    assert belief_after(name, dict.fromkeys(asked, 1), others).mean.min() > 0.5
    assert belief_after(name, dict.fromkeys(asked, 0), others).mean.max() < 0.5


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_state_stays_small_and_sane_after_thousands_of_repeats(name):
    model = model_named(name)
    state = model.update(model.start(), [Evidence("cat"), Evidence("window", score=0)] * 1000)
    cat, window = model.believe(state, ["cat", "window"]).mean
    assert len(model.dump(state)) < 400
    assert 0 <= window <= 1 and 0 <= cat <= 1
    assert cat > window


@pytest.mark.parametrize(
    ("name", "means", "variances"),
    [
        (
            "word-gpr",
            [0.8542, 0.4284, 0.6761, 0.5322, 0.5892],
            [0.0808, 0.0808, 0.5237, 0.5042, 0.8784],
        ),
        (
            "phoneme-gpr",
            [0.8638, 0.4255, 0.6315, 0.7046, 0.6126],
            [0.0803, 0.0798, 0.7364, 0.5078, 0.6984],
        ),
    ],
)
def test_with_the_published_similarity_the_gprs_match_the_original(corpora, name, means, variances):
    model = load_model(name, similarity=corpora / "original" / "wpsm.csv")
    belief = belief_after(
        model, {"cat": 0.9, "sheep": 0.4}, ["cat", "sheep", "dog", "goat", "window"]
    )
    assert belief.mean == pytest.approx(means, abs=1e-3)
    assert belief.variance == pytest.approx(variances, abs=1e-3)


def test_the_word_kernel_matches_the_originals(corpora):
    header, *rows = csv.reader((corpora / "original" / "word_kernel.csv").read_text().splitlines())
    kernel = WordKernel(header[1:], phoneme_similarity(corpora / "original" / "wpsm.csv"))
    apart = np.abs(kernel.rows(header[1:]) - np.array(rows)[:, 1:].astype(float))
    same = [word != "bucket" for word in header[1:]]  # The dictionary has since reordered it.
    assert apart[same][:, same].max() < 1e-3


def test_word_gpr_is_the_papers_formula_with_a_row_for_each_repeat():
    words, asked, scores = ("cat", "dog", "hat", "window"), [0, 1, 0], np.array([0.9, 0.2, 0.6])
    kernel = WordKernel(words, phoneme_similarity()).rows(words)
    gain = kernel[:, asked] @ np.linalg.inv(kernel[np.ix_(asked, asked)] + 0.09005 * np.eye(3))
    model = model_named("word-gpr")
    evidence = [Evidence(words[at], score=score) for at, score in zip(asked, scores, strict=True)]
    belief = model.believe(model.update(model.start(), evidence), words)
    assert belief.mean == pytest.approx(0.5 + gain @ (scores - 0.5))
    assert belief.variance == pytest.approx(np.diag(kernel - gain @ kernel[asked]))


def test_word_gpr_stays_sane_once_a_long_list_has_broken_its_kernel():
    words, model = tuple(commonest(160)), model_named("word-gpr")
    assert (
        np.linalg.eigvalsh(WordKernel(words, phoneme_similarity()).rows(words[:120])[:, :120])[0]
        < -0.09
    )
    state = model.start()
    for word in words[:120]:
        state = model.update(state, [Evidence(word, score=0.8)])
        belief = model.believe(state, words)
        assert belief.variance.min() >= 0
        assert belief.mean == pytest.approx(model.believe(dict(state), words).mean)
    assert belief.mean == pytest.approx(0.8, abs=0.15)


def test_word_gpr_refuses_a_job_that_would_exhaust_memory():
    with pytest.raises(WordRacerError, match="too many for a Gaussian process"):
        belief_after("word-gpr", {f"w{n}": 1 for n in range(6000)}, ["cat"])


def test_phoneme_gpr_survives_every_phoneme_under_a_similarity_that_is_no_kernel():
    matrix = np.random.default_rng(0).random((39, 39)).round(2)
    lines = [
        ["", *PHONEMES],
        *([p, *map(str, row)] for p, row in zip(PHONEMES, matrix, strict=True)),
    ]
    model = load_model("phoneme-gpr", similarity="\n".join(map(",".join, lines)).encode())
    said = Evidence("x", sounds=tuple(Sound(phoneme, 0.8, phoneme) for phoneme in PHONEMES))
    belief = model.believe(model.update(model.start(), [said]), ["toy"])
    assert belief.phoneme_variance.min() > 0
    assert belief.phoneme_mean == pytest.approx(0.8, abs=0.1)


def test_a_repetition_tells_only_of_sounds_and_another_word_only_of_the_word():
    sounds = (Sound("K", 0.0, "T"),)
    repeated = Evidence("cat", score=0, sounds=sounds, just_heard=True)
    other = Evidence("cat", score=0, sounds=sounds, other_word=True)
    word_gpr, phoneme_gpr = model_named("word-gpr"), model_named("phoneme-gpr")
    assert word_gpr.update({}, [repeated, other]) == {"cat": (1, 0)}
    assert phoneme_gpr.update({}, [repeated, other]) == {"K": (1, 0)}


def test_a_similarity_that_lacks_a_phoneme_is_refused():
    with pytest.raises(WordRacerError, match="no similarity for AA and AE"):
        phoneme_similarity(",".join(["", *PHONEMES]).encode())


def test_edit_distances_are_levenshteins():
    distances = EditDistances([list(word) for word in (b"sitting", b"", b"kitten", b"tten")])
    assert distances.to(list(b"kitten")).tolist() == [3, 6, 0, 2]


def enumerated(evidence, edges, cosines):
    states = np.array(list(product((0, 1), repeat=len(evidence))))
    weights = np.where(states, evidence, 1 - evidence).prod(axis=1)
    for (i, j), cosine in zip(edges, cosines, strict=True):
        weights *= np.exp(-np.where(states[:, i] == states[:, j], 1 - cosine, cosine))
    return weights @ states / weights.sum()


@pytest.mark.parametrize(("more_edges", "tolerance"), [(0, 1e-5), (4, 0.01)])
@given(seed=st.integers(0, 10_000))
def test_belief_propagation_is_exact_on_trees_and_close_with_loops(more_edges, tolerance, seed):
    random = np.random.default_rng(seed)
    edges = {(node, random.integers(node)) for node in [*range(1, 8), *range(4, 4 + more_edges)]}
    cosines = random.uniform(0.6, 0.85, len(edges))
    evidence = random.choice([0, 1, 0.5, 0.5, 0.5, 0.8], 8)
    own = log_odds(evidence)
    marginals = chance(own + incoming(own, np.array(list(edges)).T, 2 * cosines - 1))
    assert marginals == pytest.approx(enumerated(evidence, edges, cosines), abs=tolerance)


def test_mrf_matches_enumeration_over_real_words_and_reports_those_with_no_path():
    words = ["cat", "dog", "puppy", "kitten", "window"]
    cosines = np.tril(unit_vectors(words) @ unit_vectors(words).T, -1)
    exact = enumerated(
        np.array([1, 0.5, 0, 0.5, 0.5]), np.argwhere(cosines >= 0.6), cosines[cosines >= 0.6]
    )
    belief = belief_after(load_model("mrf", graph_words=["cat"]), {"cats": 1, "puppy": 0}, words)
    assert belief.mean == pytest.approx(exact, abs=0.005)
    assert belief.extras["connected"].tolist() == [1, 1, 1, 1, 0]
    assert belief.mean[-1] == 0.5


def test_each_neighbour_model_copies_its_own_kind_of_nearest_word():
    scores = {"kitten": 1, "bat": 0}
    assert belief_after("glove-neighbour", scores, ["cat", "zzqx"]).mean.tolist() == [1, 0.5]
    assert belief_after("graph-neighbour", scores, ["cat", "zzqx"]).mean.tolist() == [1, 0.5]
    assert belief_after("phonetic", scores, ["cat", "mitten"]).mean.tolist() == [0, 1]


SCORES = {"the": 1, "dog": 1, "house": 1, "goat": 1, "time": 1, "kettle": 0, "mother": 0}


def test_frequency_is_scikit_learns_balanced_logistic_regression():
    peer = LogisticRegression(class_weight="balanced", tol=1e-9)
    peer.fit([[lemma_zipf(word)] for word in SCORES], list(SCORES.values()))
    expected = peer.predict_proba([[lemma_zipf(word)] for word in WORDS])[:, 1]
    assert belief_after("frequency", SCORES, WORDS).mean == pytest.approx(expected, abs=1e-4)


def test_an_answer_left_out_is_predicted_less_well_than_when_it_is_fitted():
    fit, known = FrequencyFit(SCORES), np.array(list(SCORES.values()))
    assert (np.abs(fit.left_out() - known) > np.abs(fit.chances(list(SCORES)) - known)).all()


def test_the_ensembles_combine_mrf_and_frequency():
    a, b, both, mixed, weighted = (
        belief_after(name, SCORES, WORDS).mean
        for name in ("mrf", "frequency", "product", "mixture", "weighted")
    )
    assert both == pytest.approx(a * b / (a * b + (1 - a) * (1 - b)))
    assert mixed == pytest.approx((a + b) / 2)
    assert ((weighted - a) * (weighted - b) <= 1e-12).all()


def test_the_learned_weight_goes_to_the_model_that_predicted_the_child():
    scores = np.array([1.0, 0] * 10)
    good, useless = 0.1 + 0.8 * scores, np.full(20, 0.5)
    assert mixing_weight(scores, good, useless) > 0.85
    assert mixing_weight(scores, useless, good) < 0.15


def test_knowledge_tracing_starts_from_the_gpr_and_follows_a_word_being_learned():
    model = model_named("gpr-bkt")
    start = belief_after("word-gpr", {"dog": 0.2}, ["cat"]).mean
    assert belief_after(model, {"dog": 0.2}, ["cat"]).extras["known"] == pytest.approx(start)
    state, known = model.start(), []
    for step in Evidence("cat", score=0), Evidence("cat", "shown"), Evidence("cat"):
        state = model.update(state, [step])
        known.append(model.believe(state, ["cat"]).extras["known"][0])
    # By hand: 0.5 falls to 0.1 at the miss; then 5% of the rest is learned and 2% forgotten.
    assert known[0] == pytest.approx(0.1 * 0.98 + 0.9 * 0.05)
    assert known[0] < known[1] < 0.5 < known[2]
