import rlde
from rlde.training.catalogue import TRAININGS


def train(workers=1, seed=1):
    logged = []
    training = TRAININGS["rlde"](functions=[1, 9], epochs=2, trajectories=3, evals_per_dimension=205, seed=seed)
    return training.run(10, workers, lambda epoch, points: logged.append((epoch, points["return"]))), logged


def test_a_training_follows_from_its_seed_alone():
    assert train()[0].hash == train(workers=3)[0].hash != train(seed=2)[0].hash


def test_a_trained_policy_is_recorded_and_usable(tmp_path):
    checkpoint, logged = train()
    assert logged == list(zip((1, 2), checkpoint.record["curves"]["return"], strict=True))
    checkpoint.save(tmp_path / checkpoint.filename)
    problem, options = rlde.problem("cec2017", 1, 10), {"algorithm": "rlde", "max_evals": 2000, "seed": 1}
    assert rlde.minimize(problem, policy=str(tmp_path), **options).fun != rlde.minimize(problem, **options).fun
