import numpy as np
import pytest
from scipy import special
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rlde.control import classifiers
from rlde.control.dqn import DQN
from rlde.control.network import initial_weights
from rlde.control.values import DECISION, choose, learn_table, q_network, sizes_of, softmax_choice
from rlde.numerics.random import stream


def learnt(episode, gamma):
    arrays = {"weights": initial_weights(sizes_of(4), 1), "inputs": 4}
    learner = DQN(arrays["weights"], sizes_of(4), {}, rate=0.01, gamma=gamma, batch=32, replay=500, sync=20, seed=0)
    generator = np.random.default_rng(0)
    while learner.seen < 1500:
        learner.learn(np.array(episode(generator), DECISION))
    return lambda k: choose(q_network(arrays), np.eye(5)[k], stream(0))


def test_the_dqn_learns_a_best_action_that_depends_on_the_state():
    def episode(generator):
        return [(np.eye(5)[k], a, float(a == (k + 1) % 3)) for k, a in generator.integers(3, size=(20, 2))]

    best = learnt(episode, gamma=0.5)
    assert [best(k) for k in range(3)] == [1, 2, 0]


@pytest.mark.parametrize(("gamma", "expected"), [(0.0, 0), (0.9, 2)])
def test_the_dqn_waits_for_a_larger_reward_unless_it_is_myopic(gamma, expected):
    def episode(generator):
        first, second = generator.integers(3, size=2)
        return [(np.eye(5)[0], first, float(first == 0)), (np.eye(5)[1 + (first == 2)], second, 3.0 * (first == 2))]

    assert learnt(episode, gamma)(0) == expected


def test_epsilon_is_the_share_of_random_choices():
    weights, rng = np.zeros(len(initial_weights(sizes_of(4), 0))), stream(0)
    weights[-2] = 1  # the bias of action 1
    network = q_network({"weights": weights, "inputs": 4}, epsilon=0.3)
    shares = np.bincount([choose(network, np.zeros(5), rng) for _ in range(5000)]) / 5000
    assert shares == pytest.approx([0.1, 0.8, 0.1], abs=0.02)


def test_softmax_choice():
    values, rng = np.array([0.0, 1.0, -1.0, 0.5]), stream(0)
    shares = np.bincount([softmax_choice(values, rng) for _ in range(5000)]) / 5000
    assert shares == pytest.approx(special.softmax(values), abs=0.02)


def test_a_worked_q_table():
    table = np.array([[0.0, 1.0], [2.0, 4.0]])
    learn_table(table, np.array([([0] * 5, 1, 0.5), ([1] * 5, 0, 1.0)], DECISION), rate=0.8, gamma=0.5)
    np.testing.assert_allclose(table, [[0, 0.2 * 1 + 0.8 * (0.5 + 0.5 * 4)], [0.2 * 2 + 0.8 * 1, 4]])


@pytest.mark.parametrize("classes", [[0, 1, 2], [1, 2]])
def test_the_stored_arrays_vote_as_scikit_learn_does(classes):
    generator = np.random.default_rng(0)
    (features, queries), labels = generator.normal(size=(2, 150, 4)) * [1, 10, 0.1, 5], generator.choice(classes, 150)
    forest, _ = classifiers.fit_forest(features, labels, trees=15, seed=3)
    expected = RandomForestClassifier(15, random_state=3).fit(features, labels).predict(queries)
    assert [classifiers.forest_vote(forest, query) for query in queries] == expected.tolist()
    examples, _ = classifiers.fit_neighbours(features, labels, k=13)
    expected = make_pipeline(StandardScaler(), KNeighborsClassifier(13)).fit(features, labels).predict(queries)
    assert [classifiers.neighbours_vote(examples, query, 13) for query in queries] == expected.tolist()
