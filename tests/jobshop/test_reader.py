import pytest
from hypothesis import given
from hypothesis import strategies as st
from jobshop.shops import SMALL, SMALL_TEXT, instances

from rlde.errors import InputError
from rlde.jobshop import Instance, read


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    path = tmp_path_factory.mktemp("reader") / "shop.fjs"

    def parse(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return read(path)

    return parse


@pytest.mark.parametrize(
    "text",
    [
        SMALL_TEXT,
        SMALL_TEXT.rstrip(),
        "\ufeff" + SMALL_TEXT,
        SMALL_TEXT.replace(" ", "\t"),
        SMALL_TEXT.replace("\n", "\r\n"),
        SMALL_TEXT.replace("\n", "\r"),
        "\n" + SMALL_TEXT.replace("\n", "\n\n  "),
        "# a comment\n" + SMALL_TEXT.replace("\n", " # 1 2\n"),
        SMALL_TEXT.replace(" 1.5", ""),
        SMALL_TEXT.replace("1.5", "99"),
        SMALL_TEXT.replace("1.5", "1,5"),
        "2 3\n2 2 1 3\n2 5 1 2 2 2 1 2 4 2 1\n2 3 6.0",
    ],
)
def test_every_form_gives_the_same_jobs(parse, text):
    assert parse(text).jobs == SMALL.jobs


@given(instances(), st.sampled_from([0, 1]), st.randoms(use_true_random=True))
def test_written_instances_come_back_with_their_own_machine_numbers(parse, instance, shift, random):
    jobs = [[{k - shift: time for k, time in times.items()} for times in job] for job in instance.jobs]
    text = f"{len(jobs)} 4\n"
    for job in jobs:
        numbers = [len(job)] + [n for times in job for n in (len(times), *sum(times.items(), ()))]
        text += "".join(f"{n}{random.choice([' ', chr(9), chr(10), '  '])}" for n in numbers)
    assert parse(text).jobs == jobs


def test_a_file_cut_anywhere_is_refused(parse):
    for length in range(len(SMALL_TEXT) - 1):
        with pytest.raises(InputError, match=r"line \d: the file ends before"):
            parse(SMALL_TEXT[:length])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\n1 1 3 5", "line 2: a machine of job 1, operation 1 is '3', .* from 0 to 2"),
        ("2 2\n1 1 0 5\n1 1 2 5", r"line 3: machine 2 \(line 3\) is out of range, because machine 0 \(line 2\)"),
        ("1 2\n\n1 1 1 -5", "line 3: the time of job 1, operation 1 on machine 1 is '-5'"),
        ("1 2\n1 1 1 3.7", "line 2: the time .* is '3.7'"),
        ("1 2\n1 1 1 1.000", "line 2: the time .* is '1.000'"),
        ("1 2\n1 2 1 3 1 4", "line 2: job 1, operation 1 lists machine 1 twice"),
        ("1 2\n1 0", "line 2: the number of machines for job 1, operation 1 is '0'"),
        ("1 2\n1 1 1 3\n1 1 1 3", "line 3: '1' follows job 1"),
        ("1 2 1 1 1 3", "line 1: the header"),
        ("999999999999 2\n", "line 1: the number of jobs is '999999999999'"),
        ("1 " + "9" * 5000, "line 1: the number of machines is '9"),
        ("2 2\n1 1 1 1\n20000", "line 3: job 2 takes the operations past the limit of 20,000"),
        pytest.param(" " * 10_000_001, "too long", id="long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_line(parse, text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_too_many_options_are_refused_where_they_occur(parse, monkeypatch):
    monkeypatch.setattr("rlde.jobshop.reader.MAX_OPTIONS", 3)
    with pytest.raises(InputError, match=r"line 3: job 2 takes the \(machine, time\) pairs past"):
        parse(SMALL_TEXT)


def test_other_files_are_refused(parse, tmp_path):
    with pytest.raises(InputError, match="not UTF-8"):
        parse(SMALL_TEXT, "utf-16")
    with pytest.raises(InputError, match="Cannot read"):
        read(tmp_path / "absent.fjs")


@pytest.mark.parametrize("jobs", [[], [[]], [[{}]], [[{1: -1}]], [[{1: 2.5}]], [[{1: 1}] * 20_001]])
def test_instances_made_in_python_are_checked_too(jobs):
    with pytest.raises(InputError, match="mine"):
        Instance("mine", jobs)
