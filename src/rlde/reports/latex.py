"""Any text as LaTeX that pdflatex, xelatex and lualatex all compile, without further packages."""

import unicodedata
from itertools import groupby

from rlde.reports.wording import substitute

_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu µmu νnu ξxi πpi ρrho σsigma "
    "ςvarsigma τtau υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon "
    "ΦPhi ΨPsi ΩOmega"
)
_SIGNS = "±pm ×times ·cdot †dagger ≤leq ≥geq ≈approx ≠neq ∞infty →to"
_LETTERS = "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi …ldots"
_KNOWN = (
    {chr(code): chr(code) for code in range(32, 127)}
    | {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # at the start of a row, they would be an argument of \\
    | {char: f"${char}$" for char in "<>|"}
    | {entry[0]: f"$\\{entry[1:]}$" for entry in f"{_GREEK} {_SIGNS}".split()}
    | {entry[0]: f"{{\\{entry[1:]}}}" for entry in _LETTERS.split()}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", [*"ABEZHIKMNOPTX", "$o$"], strict=True))
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"−": "$-$", "–": "--", "—": "---", "²": "$^2$", "“": "``", "”": "''", "‘": "`", "’": "'"}
)
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)

FOREIGN = r"\textorelse"
FOREIGN_MACRO = (
    "% The text if the font has its script, which takes xelatex or lualatex; otherwise its substitute.\n"
    rf'\def{FOREIGN}#1#2#3{{\ifdefined\Umathchar\iffontchar\font"#1 #2\else #3\fi\else #3\fi}}'
)


def escape(text: str) -> str:
    parts: list[str] = []
    for script, chars in groupby(unicodedata.normalize("NFC", " ".join(text.split())), _script):
        run = "".join(chars)
        if not script:
            parts += map(_native, run)
            continue
        plain = "".join(_KNOWN[char] for char in "".join(map(substitute, run)))
        parts.append(f"{FOREIGN}{{{ord(run[0]):X}}}{{{run}}}{{{plain}}}" if run.isprintable() else plain)
    return "".join(parts)


def _script(char: str) -> str:
    """Empty for a character that LaTeX's own fonts can set."""
    return "" if char in _KNOWN or _native(char) else unicodedata.name(char, "unnamed").split()[0]


def _native(char: str) -> str:
    if char in _KNOWN:
        return _KNOWN[char]
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base not in _KNOWN or not base.isalpha() or not set(marks) <= _ACCENTS.keys():
        return ""
    if not base.isascii():  # Greek, which is set as mathematics and without its accents
        return _KNOWN[base]
    return f"\\{_ACCENTS[marks[0]]}{{{base}}}" if len(marks) == 1 else ""
