import numpy as np
import pytest

from mathcore import InputError, distributions
from mathcore.simulation.sampling import study_means
from mathcore.simulation.structural import simulate
from mathcore.worked import answer_of

PHOTOSYNTHESIS = """
photosynthesis = 0.003 + 0.527 nitrogen + 0.498 stomata
nitrogen ~ Normal(0.035, 1.006)
stomata ~ Normal(-0.031, 1.017)
"""


def test_the_photosynthesis_model():
    model = answer_of(simulate(PHOTOSYNTHESIS, 50_000, 1))
    assert model.equations[-1].name == "photosynthesis"
    assert (model.theory.means[-1], model.theory.sds[-1]) == pytest.approx(
        (0.006007, 0.733198), 1e-6
    )
    assert model.sample.sds == pytest.approx(model.theory.sds, 0.02)
    assert model.paths["stomata", "photosynthesis"] == 0.498


def test_paths_that_meet_again_are_not_independent():
    text = "a = Exponential(mean=2); b = -a/2 + Poisson(3); c = 2(a + b) - uniform(0, 6)"
    model = answer_of(simulate(text, 50_000, 2))
    assert model.theory.sds[2] ** 2 == pytest.approx(4 + 12 + 3)
    simulated = np.corrcoef(list(model.data.values()))
    assert np.array(model.theory.correlations) == pytest.approx(simulated, abs=0.02)


def test_parameters_may_depend_on_causes():
    model = answer_of(simulate("x = Uniform(0, 1)\ny = Bernoulli(x^2)", 5000, 3))
    assert model.sample.means[1] == pytest.approx(1 / 3, abs=0.02)
    assert model.theory.means == [0.5, None]


def test_a_seed_repeats_a_simulation():
    first, again, other = (answer_of(simulate(PHOTOSYNTHESIS, 9, s)).sample for s in (4, 4, 5))
    assert first == again != other


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a = b + 1\nb = a", "cycle.*a → b → a"),
        ("y = 2 * heigth\nheight = 1", "“heigth” is not known. Did you mean “height”"),
        ("y = Nromal(0, 1)", "Did you mean “Normal”"),
        ("y = Normal(0, -1)", "equation for y: Standard deviation"),
        ("y = log(Normal(0, 1))", "rows are undefined"),
        ("y = 1\ny = 2", "Line 2"),
        ("y = 10^10^10", "undefined or beyond"),
    ],
)
def test_faults_in_a_model_are_named(text, words):
    with pytest.raises(InputError, match=words) as error:
        answer_of(simulate(text, 100, 1))
    assert error.value.field == "model"


@pytest.mark.parametrize("sigma_known", [True, False])
def test_intervals_from_a_normal_population_cover_as_promised(sigma_known):
    study = answer_of(study_means(distributions.Normal(3, 2), 4, 40_000, 1, 0.9, sigma_known))
    assert study.coverage == pytest.approx(0.9, abs=0.006)
    assert (study.spread, study.limit.sd) == pytest.approx((1, 1), 0.02)


def test_a_cauchy_has_no_limit_and_no_coverage():
    study = answer_of(study_means(distributions.Cauchy(), 50, 4000, 1))
    assert (study.limit, study.coverage) == (None, None)
    assert np.quantile(study.means, [0.25, 0.75]) == pytest.approx([-1, 1], abs=0.15)


def test_sizes_are_checked_at_the_call():
    with pytest.raises(InputError, match="rows: Rows must be"):
        simulate(PHOTOSYNTHESIS, 1, 1)
    with pytest.raises(InputError, match="seed: Seed must be"):
        simulate(PHOTOSYNTHESIS, 9, -1)
    with pytest.raises(InputError, match="size: Size must be"):
        study_means(distributions.Normal(0, 1), 0, 10, 1)


def test_a_model_may_be_a_list_of_lines_but_a_population_is_a_distribution():
    assert simulate(["x = Normal(0, 1)", "y = 3x"], 10, 1).answer.theory.sds == [1, 3]
    with pytest.raises(InputError, match="population"):
        study_means([1, 2, 3], 3, 100, 1)
