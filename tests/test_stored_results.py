"""The folder results/, and what the README says of it."""

import re
from pathlib import Path

import pandas as pd
import pytest

from rlde.analysis.comparison import comparisons
from rlde.claims.claim import VERDICTS, papers
from rlde.claims.judge import judge
from rlde.cli.conf import pipelines
from rlde.cli.study import plan_study
from rlde.control.checkpoint import SHIPPED, Checkpoint
from rlde.reports import standings
from rlde.results import find_studies, read_study

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "results"


@pytest.fixture(scope="module")
def studies():
    return {study.record.name: study for study in map(read_study, find_studies(RESULTS))}


def test_it_is_small():
    assert sum(path.stat().st_size for path in RESULTS.rglob("*")) < 25e6


def test_it_holds_every_run_of_the_stored_profile_with_the_shipped_policies(studies):
    shipped = {"", *(Checkpoint.load(path).hash for path in SHIPPED.glob("*.npz"))}
    for name in pipelines()["studies"]:
        plan, runs = plan_study({"experiment": name, "profile": "stored"}), studies[name].runs
        assert len(runs) == len(list(plan.cells())) * len(plan.seed_list), name
        assert set(runs["policy_hash"]) <= shipped, name


def test_the_report_and_the_readme_give_the_verdicts_of_the_stored_runs(studies):
    evidence = {name: (study.record, comparisons(study)) for name, study in studies.items()}
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for paper in papers():
        verdicts = [judge(claim, evidence).verdict for claim in paper.claims]
        assert pd.read_csv(RESULTS / f"tables/papers_claims_{paper.name.lower()}.csv")["verdict"].tolist() == verdicts
        assert f"| {paper.name} | {' | '.join(str(verdicts.count(verdict)) for verdict in VERDICTS)} |" in readme


def test_autos_page_gives_the_standings_of_the_stored_runs(studies):
    [table] = standings.blocks(
        standings.tests_of([(s.record, comparisons(s)) for s in studies.values() if "auto" in s.record.labels])
    )
    page = (ROOT / "docs/auto.md").read_text(encoding="utf-8").replace("**", "")
    for name, *cells in table.rows:
        shown = (f"{cell.text} ({cell.detail})" if cell.detail else cell.text for cell in cells)
        assert f"| {name.text} | {' | '.join(shown)} |" in page


def test_the_report_has_no_dead_link():
    page = (RESULTS / "index.html").read_text(encoding="utf-8")
    anchors, links = set(re.findall(r'\bid="([^"]*)"', page)), set(re.findall(r'<a [^>]*href="([^"]*)"', page))
    assert len(links) > 500
    assert not [link for link in links if link[1:] not in anchors and not (RESULTS / link).is_file()]
