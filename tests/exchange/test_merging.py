import numpy as np
import pytest
from analysis.synthetic import make_study, without

from rlde.analysis.comparison import comparisons
from rlde.errors import InputError
from rlde.exchange.merging import merged, ranked_against
from rlde.results import Study

pytestmark = pytest.mark.filterwarnings("error")


def error(label, function, variant, seed):
    return ord(label[0]) + function + seed / 100


def study(labels, seeds=range(1, 6), columns=(), **fields):
    made = make_study(error, name=labels.lower(), labels=list(labels), seeds=list(seeds), **fields)
    return Study(made.record, made.runs.assign(**{"settings": "{}", "code_version": "1", **dict(columns)}))


def own(labels, *names, **fields):
    numbering = ", ".join(f"F{k} = {name}" for k, name in enumerate(names, start=1))
    return study(labels, suite="own", numbering=numbering, functions={3: list(range(1, len(names) + 1))}, **fields)


def missing(study):
    cells = comparisons(study)[0].cells["missing_seeds"]
    return {(function, label): seeds for (function, _, label), seeds in cells.items() if seeds}


@pytest.mark.parametrize("seed", range(6))
def test_an_algorithm_in_two_studies_is_one(seed):
    random = np.random.default_rng(seed)
    seeds = [sorted(random.choice(12, random.integers(2, 7), replace=False).tolist()) for _ in range(2)]
    [both] = merged([study("AB", seeds[0]), study("AC", seeds[1], functions={10: [3, 4, 5]})])
    assert (both.record.labels, both.record.functions) == (["A", "B", "C"], {10: [3, 4]})
    assert both.runs.groupby(["label", "function"])["error"].nunique().tolist() == [min(map(len, seeds))] * 6


@pytest.mark.parametrize(
    ("seeds", "columns"),
    [([1, 2], {"settings": '{"F":1}'}), ([5, 6], {"error": 1.0}), ([6, 7], {"code_version": "2"})],
)
def test_one_label_with_other_settings_results_or_code_stays_apart(seeds, columns):
    [both] = merged([study("A", unusual={}), study("AC", seeds, columns, unusual={"A": {"F": 1}})])
    assert (both.record.labels, both.record.unusual) == (["A", "A (ac)", "C"], {"A (ac)": {"F": 1}})


def test_what_failed_stays_missing_and_cuts_nobody():
    holed = without(study("CD"), "label == 'C' and seed == 2 or label == 'D' and function == 3 and seed == 4")
    [both] = merged([without(study("F", [1]), "seed > 0"), study("AB"), holed])
    assert (both.record.seeds, both.record.reference) == ([1, 2, 3, 4, 5], "A")
    gone = {(f, label): seeds for f in (1, 3, 4) for label, seeds in (("F", [1, 2, 3, 4, 5]), ("C", [2]))}
    assert missing(both) == gone | {(3, "D"): [4]}


def test_other_seeds_keep_their_gaps():
    [both] = merged([study("A"), without(study("B", range(11, 17)), "seed == 12 and function == 1")])
    assert missing(both) == {(1, "B"): [2]}


def test_a_short_cell_is_not_summarised_as_whole():
    means = study("M", [1], {"std": 1.0, "runs": 30}, summary=True)
    [both] = merged([without(study("A"), "seed == 2 and function == 3"), means, without(study("F"), "seed > 0")])
    assert set(missing(both)) == {(3, "A"), (1, "F"), (3, "F"), (4, "F")}
    assert comparisons(both)[0].cells.loc[(1, "", "A"), "mean"] == pytest.approx(65 + 1 + 0.03)


def test_other_problems_are_refused_whatever_their_names():
    first, second = own("A", "f", terms={"F1": "a", "F1 at 3D": "x"}), own("B", "f", terms={"F1": "b"})
    for merge in (lambda: merged([first, second]), lambda: ranked_against([first], [second])):
        with pytest.raises(InputError, match=r"other problems: they differ in F1 .*merge=false"):
            merge()
    with pytest.raises(InputError, match="differ in stop_when_solved"):
        merged([own("A", "f"), own("B", "f", stop_when_solved=True)])


def test_lists_of_own_problems_merge_only_where_their_numbers_agree():
    studies = [
        own("A", "f", "g", terms={"F2": "g"}),
        own("B", "g", "f"),
        own("C", "f", terms={"F1": "f"}),
        own("D", "ff"),
    ]
    found = merged(studies)
    assert [each.record.labels for each in found] == [["A", "C"], ["B"], ["D"]]
    assert (found[0].record.numbering, found[0].record.terms) == ("F1 = f", {"F1": "f", "F2": "g"})
    with pytest.raises(InputError, match="No comparison fits"):
        ranked_against(studies[:1], studies[1:2])
