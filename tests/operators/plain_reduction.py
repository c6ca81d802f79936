"""The reduce framework's searches, candidate by candidate, to check the product's shortcuts against."""

from itertools import takewhile
from math import prod


def up(a, m):
    return -(-a // m) * m


def plain_cuts(d, graph, tile_bytes, result_bytes, cores):
    """Return (iA, a, iR, r) for a non-empty x, or None if the smallest tile does not fit."""
    s, wide, z = graph.element_bytes, graph.widest, len(d) - 1
    e, g, cap, line = 32 // s, 32 // graph.narrowest, tile_bytes // s, 256 // s
    p = [*d[:-1], up(d[z], e if z % 2 else g)]

    def size(i, f):
        return f * prod(p[i + 2 :: 2])

    def count(i, f):
        return -(-d[i] // f) * prod(d[i % 2 : i : 2])

    def busy(slabs, chunks):
        b = slabs * chunks // -(-slabs * chunks // cores)
        return b // slabs * slabs if b > slabs else b

    def fills(slabs, chunks):
        return 20 * busy(slabs, chunks) > 19 * cores

    def fitting(candidates, i, chunk, room):
        """Return those before the first that is too big, and whether that is all."""
        kept = list(takewhile(lambda f: size(i, f) * chunk <= cap and size(i, f) * wide <= room, candidates))
        return kept, len(kept) == len(candidates)

    c = max((i for i in range(z + 1) if prod(d[i:]) > line), default=None)
    c, t = (0, d[0]) if c is None else (c, -(-line // prod(d[c + 1 :])))
    least = prod(p[j] for j in range(1, z + 1, 2) if j > c)
    finest = count(c, t) if c % 2 else prod(d[1:c:2])
    for i in range(c - c % 2, -1, -2):
        a = t if i == c else 1
        raw = range(a, min(d[i], 2 * cap + line) + 1, 1 if z else 4)
        kept, has_room = fitting([f // g * g or 1 if i == z else f for f in raw], i, least, 512 if z else 2**99)
        if good := [f for f in kept if fills(count(i, f), finest)]:
            a = max(good, key=lambda f, i=i: (busy(count(i, f), finest), -f)) if z % 2 else max(good)
        if a != d[i] or not has_room:
            break
    j = c if c % 2 else c - 1
    while j > 0 and size(i, a) * size(j, p[j]) <= cap:
        j -= 2
    if j > 0:
        r = min(cap // (size(i, a) * size(j, 1)), d[j])
        r = r // e * e if j == z else r
        candidates = range(r, t - 1, -e) if j == z else range(r, t if j == c else 1, -1)
        r = next((f for f in candidates if fills(count(i, a), count(j, f))), r)
        return (i, a, j, r) if r else None
    first = a + 1
    while True:
        raw = range(first, min(d[i], first + 2 * cap) + 1)
        kept, has_room = fitting([up(f, g) if i == z else f for f in raw], i, size(-1, 1), result_bytes)
        for f in kept:
            if size(i, f) <= 256 // graph.narrowest or 20 * count(i, f) >= 19 * up(count(i, f), cores):
                a = f
        if not has_room or not i:
            return (i, a, -1, 1) if size(i, a) * size(-1, 1) <= cap else None
        i, a, first = i - 2, 1, 1
