"""Keeping members in order of value when only some of them change."""

from rlde.numerics.arrays import Records, structure
from rlde.numerics.compiler import kernel, private

MEMBER = structure(f="f8", row="i4", changed="i4")
_RUN = 16  # shorter merges would spend their time on mispredicted branches


@private
def _merge(left: Records, right: Records, out: Records) -> None:
    """Works from the back, so `out` may start where `left` does. Ties go to `right` first."""
    i, j = len(left) - 1, len(right) - 1
    while i >= 0 and j >= 0:
        a, b = left[i], right[j]
        from_left = a.f >= b.f
        out[i + j + 1] = a if from_left else b
        i, j = i - from_left, j - 1 + from_left
    for k in range(i + 1 if out.ctypes.data != left.ctypes.data else 0):
        out[k] = left[k]
    for k in range(j + 1):
        out[k] = right[k]


@private
def _sort_by_counting(run: Records, out: Records) -> None:
    """A member's place is the number that go before it. Of equals, the later goes first."""
    for i in range(len(run)):
        place = 0
        for j in range(len(run)):
            place += (run[j].f < run[i].f) | ((run[j].f == run[i].f) & (j > i))
        out[place] = run[i]


@kernel
def rerank(members: Records, spare: Records) -> None:
    """Sort the members marked as changed, and merge them with the rest. `spare` is twice as long."""
    kept, n = 0, 0
    for member in members:
        f, row, changed = member.f, member.row, member.changed
        spare[n].f, spare[n].row, spare[n].changed = f, row, 0
        members[kept].f, members[kept].row, members[kept].changed = f, row, 0
        kept, n = kept + 1 - changed, n + changed
    merge_in(members, kept, spare, n)


@kernel
def merge_in(members: Records, kept: int, spare: Records, n: int) -> None:
    """Add the first n of `spare` to the first `kept` of `members`, which are in order."""
    other, fresh, width = spare[:n], spare[n : 2 * n], _RUN
    for start in range(0, n, _RUN):
        _sort_by_counting(other[start : start + _RUN], fresh[start:])
    while width < n:
        for start in range(0, n, 2 * width):
            _merge(fresh[start : start + width], fresh[start + width : start + 2 * width], other[start:])
        fresh, other, width = other, fresh, 2 * width
    _merge(members[:kept], fresh, members)
