"""The section that opens a report of the papers' studies: each claim's verdict, and whether the learning helps."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from rlde.analysis.comparison import Comparison
from rlde.analysis.contrasts import contrasts
from rlde.analysis.verdicts import FEW_PROBLEMS
from rlde.claims.claim import NOT_REPRODUCED, NOT_TESTABLE, REPRODUCED, TOLERANCE, VERDICTS, Claim, Paper, Z, papers
from rlde.claims.judge import Evidence, Finding, judge
from rlde.claims.measures import MEASURES
from rlde.reports import unusual
from rlde.reports.canvas import COLOURS, INK, QUIET, add_legend, set_grid
from rlde.reports.document import Block, Cell, Chart, Note, Stamp, Table
from rlde.reports.export import slug
from rlde.reports.parts.common import ABSENT, obstacle
from rlde.reports.wording import count, percent
from rlde.results import StudyRecord

TITLE = "The papers' claims"
STAMP = Stamp("", "the official ones, as each study's section says", "")
CONTROLS = {"constant_policy": "a constant choice", "random_policy": "random choices"}
_RULE = (
    f"Ours is given with ± {Z} standard errors, from drawing the runs again. A claim is not reproduced if its "
    "algorithm has no lead over the strongest rival. With a lead, it is reproduced if the printed value is within "
    f"{TOLERANCE:.0%} of ours or within their noise or, where none is printed, if the lead exceeds its own noise; "
    "otherwise it has the same direction. An indicative verdict rests on a study that is smaller than the paper's."
)


def place(study: str) -> int:
    """Where a study's section goes: the papers' in the order of their claims, then any others."""
    order = [name for paper in papers() for name in (*(n for c in paper.claims for n in c.studies), paper.controls)]
    return order.index(study) if study in order else len(order)


def parts(
    studies: Sequence[tuple[StudyRecord, Sequence[Comparison]]], anchors: Collection[str]
) -> dict[str, Iterator[Block]]:
    """For each paper that has a study here. A claim is listed if its first study is."""
    evidence = {record.name: (record, compared) for record, compared in reversed(studies)}
    found, ranked = {}, []
    for paper in papers():
        findings = [judge(claim, evidence) for claim in paper.claims if claim.studies[0] in evidence]
        if findings or paper.controls in evidence:
            found[paper.name] = _blocks(paper, findings, evidence, anchors)
        ranked += [f for f in findings if f.claim.measure == "mean_rank" and f.claim.dimension and f.rival]
    if ranked:
        legend = "The mean rank of each paper's algorithm among the rivals of that paper; 1 is best."
        legend += " *: indicative." * any(finding.indicative for finding in ranked)
        records, draw = _records(ranked, evidence), partial(_draw, ranked)
        chart = Chart(kind="ranks", title="Printed and measured ranks", legend=legend, studies=records, draw=draw)
        found["Ranks"] = iter([chart])
    return found


def _records(findings: Sequence[Finding], evidence: Evidence) -> list[StudyRecord]:
    return [evidence[name][0] for finding in findings for name in finding.claim.studies if name in evidence]


def _blocks(paper: Paper, findings: list[Finding], evidence: Evidence, anchors: Collection[str]) -> Iterator[Block]:
    if findings:
        verdicts = [finding.verdict for finding in findings]
        tally = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in VERDICTS)
        yield Note(f"{count(len(findings), 'claim')} of the {paper.name} paper: {tally}.")
    if paper.controls in evidence:
        yield from _answer(paper.name, *evidence[paper.controls])
    if not findings:
        return
    data = pd.DataFrame(
        finding.claim.model_dump(include={"says", "dimension", "measure", "printed"})
        | {"where": finding.claim.source}
        | finding._asdict()
        for finding in findings
    ).drop(columns="claim")
    yield Table(
        kind=f"claims_{slug(paper.name)}",
        title=f"The claims of {paper.name}",
        legend=_RULE,
        studies=_records(findings, evidence),
        data=data,
        header=["Claim", "Printed", "Ours", "Lead over the strongest rival", "Verdict"],
        rows=[_row(finding, anchors) for finding in findings],
    )


def _answer(paper: str, record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Note]:
    tables = {e.dimension: contrasts(e, record.arms, pooled=True) for e in comparisons if not obstacle(e, algorithms=2)}
    for ablation, control in CONTROLS.items():
        label = f"{paper} {ablation}"
        rows = {dimension: table.loc[label] for dimension, table in tables.items() if label in table.index}
        if not rows:
            continue
        verdicts = {row["verdict"] for row in rows.values()}  # of the control
        if "worse" in verdicts:
            answer = "Yes" if len(verdicts) == 1 else "At some dimensions only"
        elif "better" in verdicts:
            answer = "No, it is worse"
        else:
            answer = f"There are {FEW_PROBLEMS}" if FEW_PROBLEMS in verdicts else "No, there is no clear difference"
        changes = "; ".join(
            f"{percent(row['change'])} at {dimension}D ({_interval(row)}, Holm's p = {row['p_holm']:.2g})"
            for dimension, row in rows.items()
        )
        text = (
            f"Does {paper}'s learned controller beat {control}? {answer}. That control changes the error by {changes}."
        )
        parts = [text, unusual.of_study(record), record.caveat and f"Indicative. {record.caveat}"]
        yield Note(" ".join(filter(None, parts)), link=slug(record.name))


def _interval(row: pd.Series) -> str:
    return "no interval" if row["no_interval"] else f"{percent(row['low'])} to {percent(row['high'])}"


def _row(finding: Finding, anchors: Collection[str]) -> list[Cell]:
    claim = finding.claim
    study = slug(claim.studies[0])
    options = (f"{study}_{claim.table}_{claim.dimension}", f"{study}_{claim.table}", study)
    says = claim.says + (f", at {claim.dimension}D" if claim.dimension else "")
    name = Cell(says, f"{claim.source}. {finding.reason}".strip(" ."), link=next(a for a in options if a in anchors))
    if finding.verdict == NOT_TESTABLE:
        return [name, _printed(claim), ABSENT, ABSENT, Cell(finding.verdict, mark="absent")]
    measure = MEASURES[claim.measure]
    value = Cell(_signs(f"{finding.value:{measure.form}} ± {Z * finding.error:{measure.form}}"), measure.name)
    form = ".0f" if measure.lead else measure.form
    lead = Cell(_signs(f"{finding.lead:+{form}} ± {Z * finding.lead_error:{form}}"), f"{finding.rival}{measure.lead}")
    verdict = Cell(finding.verdict, "indicative" * finding.indicative)
    if finding.verdict in (REPRODUCED, NOT_REPRODUCED):
        verdict = replace(verdict, mark="better" if finding.verdict == REPRODUCED else "worse")
    return [name, _printed(claim), value, lead, verdict]


def _printed(claim: Claim) -> Cell:
    if claim.printed is None:
        return ABSENT
    values = claim.printed if isinstance(claim.printed, tuple) else [claim.printed]
    shares = MEASURES[claim.measure].form.endswith("%")
    return Cell(" to ".join(f"{100 * value:g}%" if shares else f"{value:,g}" for value in values))


def _draw(findings: Sequence[Finding], figure: Figure) -> None:
    set_grid(figure, 1, 0.9 + 0.3 * len(findings))
    figure.subplots_adjust(left=0.2)
    axes = figure.add_subplot(xlabel="Mean rank", xlim=(1, 8), ylim=(len(findings) - 0.5, -0.8))
    ours: dict[str, Any] = {"color": INK, "marker": "o", "linestyle": "", "markersize": 7}
    printed: dict[str, Any] = ours | {"markerfacecolor": "white"}
    rival: dict[str, Any] = ours | {"color": COLOURS[1], "marker": "D", "markersize": 4.5, "zorder": 3}
    for y, finding in enumerate(findings):
        best = finding.value + finding.lead
        axes.errorbar(finding.value, y, xerr=Z * finding.error, **ours)
        axes.plot(best, y, **rival)
        if isinstance(finding.claim.printed, float):
            axes.plot(finding.claim.printed, y, **printed)
        axes.annotate(finding.rival, (best, y), (0, 5), textcoords="offset points", size=7, color=QUIET, ha="center")
    names = [f"{f.claim.paper}, {f.claim.studies[0].split('_')[-1].upper()} {f.claim.dimension}D" for f in findings]
    names = [name + "*" * finding.indicative for name, finding in zip(names, findings, strict=True)]
    axes.set_yticks(range(len(findings)), names, color=INK)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y")
    add_legend(figure, {"As printed": printed, "Measured here": ours, "Its best rival here": rival})


def _signs(text: str) -> str:
    return text.replace("-", "−")
