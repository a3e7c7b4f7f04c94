"""matplotlib's SVG as an element of a page, at a third of its length."""

import re
from itertools import groupby, pairwise
from zlib import crc32


def minified(document: str) -> str:
    """Each style becomes a class that is named after its content, so that a page's figures cannot clash."""
    rules: dict[str, str] = {}

    def attribute(found: re.Match[str]) -> str:
        key, value = found.groups()
        if key == "d":
            return f' d="{_path(value)}"'
        rules[name := f"s{crc32(value.encode()):x}"] = value
        return f' class="{name}"'

    element = re.sub(r'<g id="[^"]*"', "<g", document[document.index("<svg") :])  # each figure counts its groups from 1
    element = re.sub(r"<[^>]*>", lambda tag: re.sub(r' (d|style)="([^"]*)"', attribute, tag[0]), element)
    sheet = "".join(f".{name}{{{rule}}}" for name, rule in rules.items())
    return re.sub(r">\n *<", "><", element).replace("</svg>", f"<style>{sheet}</style></svg>")


def _path(data: str) -> str:
    """To a tenth of a point, and without repeated steps or commands."""
    data = re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.1f}", data)
    steps = [step for step, _ in groupby(map(str.strip, data.split("\n")))]
    return " ".join(step[2:] if step[:1] == last[:1] == "L" else step for last, step in pairwise(["", *steps])).strip()
