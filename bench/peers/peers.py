"""The NumPy and faiss peers, as programs for package impls/external.

    peers.py PEER              speaks the protocol; encoding queries and decoding answers are off its clock
    peers.py PEER --version    prints the peer's version and build, or fails if it is missing
"""
import ctypes
import functools
import itertools
import json
import math
import os
import sys
import time

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
import numpy as np

ERASED = -1
KEPT_BATCHES, WARM_UP_SECONDS = 8, 0.03
F = np.float32
BLOCK = 64  # queries whose fields are summed together


def settle(state, step, cap, cycles):
    """Steps all rows together, and drops each row once it has stopped."""
    final, rows, before = np.empty_like(state), np.arange(len(state)), None
    for _ in range(cap):
        after = step(state)
        going = (after != state).any(axis=1)
        if cycles and before is not None:
            going &= (after != before).any(axis=1)
        before, state = state, after
        if not going.all():
            final[rows[~going]] = state[~going]
            rows, before, state = rows[going], before[going], state[going]
        if len(rows) == 0:
            break
    final[rows] = state
    return final


def spins(words):
    return np.where(words == ERASED, 0, 2 * words.astype(np.int8) - 1).astype(np.int8)


# Each rule returns two factors, and the weights are left.T @ right without its diagonal. Words are learned by rank.
def hebb(x):
    return x, x


def projection(x):
    basis = np.linalg.qr(x.T)[0].T
    return basis, basis


def fields_of(pattern, x, gains):
    """Under the weights x.T @ gains + gains.T @ x, without their diagonal."""
    return (gains @ pattern) @ x + (x @ pattern) @ gains - 2 * np.einsum("ij,ij->j", x, gains) * pattern


def storkey(x):
    gains, neurons = np.zeros_like(x), x.shape[1]
    for rank, pattern in enumerate(x):
        fields = fields_of(pattern, x, gains)
        gains *= 1 + 2 / neurons
        gains[rank] = pattern / 2 - fields / neurons
    return np.vstack([x, gains]), np.vstack([gains, x])


def perceptron(x):
    gains, neurons = np.zeros_like(x), x.shape[1]
    for _ in range(1000):
        before = gains.copy()
        for pattern, gain in zip(x, gains):
            stabilities, changes = pattern * fields_of(pattern, x, gains), 0
            for i in np.flatnonzero(stabilities < neurons):
                if stabilities[i] + changes < neurons:  # each change adds 1 to the stability of every other neuron
                    gain[i] += pattern[i]
                    changes += 1
        if (gains == before).all():
            break
    return np.vstack([x, gains]), np.vstack([gains, x])


def hopfield(words, alphabet, rule, overlap):
    """A step is one product with the weights or, in the overlap form, one with each of their factors."""
    left, right = rule(spins(words).astype(float))
    weights = (left.T @ right).astype(F)
    diagonal, left, right = weights.diagonal().copy(), left.astype(F, order="C"), right.astype(F, order="C")
    np.fill_diagonal(weights, 0)

    def step(state):
        s = state.astype(F)
        if overlap:
            up = (s @ left.T) @ right >= np.multiply(s, diagonal, out=s)
        else:
            up = s @ weights >= 0
        return 2 * up.view(np.int8) - 1

    return spins, lambda q: settle(q, step, 100, True), lambda s: s > 0


def cubic(words, alphabet):
    """The dense memory of degree 3. With o the whole overlap, a field is the sum of x * (3 * (o - x * s)**2 + 1) over the patterns x."""
    x = spins(words).astype(F)
    totals = x.sum(axis=0)

    def step(state):
        s = state.astype(F)
        overlaps = s @ x.T
        fields = (3 * overlaps * overlaps + 4) @ x
        if not state.all():
            fields -= (state == 0) * (3 * totals)
        return 2 * (fields >= np.multiply(s, 6 * overlaps.sum(axis=1, keepdims=True), out=s)).view(np.int8) - 1

    return spins, lambda q: settle(q, step, 100, True), lambda s: s > 0


def exponential(words, alphabet):
    """The dense memory of degree exp. Overlaps are one product, and a softmax reads only the patterns that float32 can tell from 0."""
    bits = spins(words)
    x, room = bits.astype(F), {}

    def step(state):
        if len(room.get("overlaps", ())) < len(state):
            room["overlaps"] = np.empty((len(state), len(x)), F)
        end = np.flatnonzero(state.any(axis=0))[-1] + 1
        overlaps = np.matmul(state[:, :end].astype(F), x[:, :end].T, out=room["overlaps"][:len(state)])
        best = overlaps.argmax(axis=1)
        highest = overlaps[np.arange(len(state)), best]
        rows, ranks = np.divmod(np.flatnonzero(overlaps >= highest[:, None] - 16), len(x))
        weights = np.exp(overlaps[rows, ranks] - highest[rows])
        totals, starts = np.bincount(rows, weights), np.searchsorted(rows, np.arange(len(state) + 1))
        after = bits[best]
        for row in np.flatnonzero(totals - 1 >= np.exp(-2)):  # elsewhere the best pattern outweighs the rest
            near = slice(starts[row], starts[row + 1])
            up = weights[near] @ x[ranks[near]] >= np.tanh(1) * totals[row] * state[row]  # which leaves each neuron out of its overlaps
            after[row] = 2 * up.view(np.int8) - 1
        return after

    return spins, lambda q: settle(q, step, 100, True), lambda s: s > 0


def gbnn(words, alphabet):
    """Sum-of-max as one product a cluster: a neuron needs support from every cluster."""
    n = words.shape[1]

    def active(w):
        return ((w[:, :, None] == np.arange(alphabet)) | (w[:, :, None] == ERASED)).reshape(len(w), -1)

    cliques = active(words).astype(F)
    weights = (cliques.T @ cliques > 0).astype(F)  # within a cluster, a used neuron supports itself

    def step(state):
        s, alive = state.astype(F), state.copy()
        for c in range(0, n * alphabet, alphabet):
            alive &= s[:, c:c + alphabet] @ weights[c:c + alphabet] > 0
        return alive

    return active, lambda q: settle(q, step, n * alphabet, False), lambda s: s.reshape(len(s), n, -1).argmax(axis=2)


def learn(active, cluster, rule):
    """Returns the weights and biases of potts or sparse. They are whole numbers, whose sums float32 holds exactly at our sizes."""
    m, both = len(active), (active.T @ active).astype(float)
    c = both.diagonal().copy()
    weights, biases = both, np.zeros_like(c)
    if rule == "willshaw":
        weights = np.minimum(both, 1)
    elif rule == "covariance":
        weights = m * both - np.outer(c, c)
    elif rule == "bcpnn":
        chance = np.outer(c, c)
        ratios = np.where(chance == 0, 1, np.where(both == 0, 1 / (m + 1), m * both / np.maximum(chance, 1)))
        weights, biases = (np.rint(65536 * np.log(x)) for x in (ratios, np.where(c == 0, (m + 1.0) ** -2, c / m)))
    clusters = np.arange(len(c)) // cluster
    return np.where(clusters[:, None] == clusters, 0, weights).astype(F), biases.astype(F)


@functools.cache
def room(purpose, *shape):
    """An array that outlives the call, so that its pages are mapped only once."""
    return np.empty(shape, F)


def add_rows(fields, table, rows):
    """Adds table[r] to fields for each r of rows. With so few active neurons, that is far quicker than a product."""
    taken = room("rows", BLOCK, *fields.shape[1:])[:len(fields)]
    for r in rows:
        fields += table.take(r, axis=0, out=taken, mode="clip")
    return fields


def settle_free(shape, start, recurrent, choose):
    """Settles the winners that are not clamped, in blocks that stay in the cache. The clamped neurons' fields are summed once.

    Those fields have the shape given, and start(queries) gives them. recurrent(fields, queries, winners) adds
    the fields that the winners cause, and choose(fields) picks the next winners.
    """
    def blocks(length):
        return (slice(i, i + BLOCK) for i in range(0, length, BLOCK))

    def step(state):  # a row is a query's number, and then its winners
        after = state.copy()
        for b in blocks(len(state)):
            queries = state[b, 0]
            after[b, 1:] = choose(recurrent(clamped[queries], queries, state[b, 1:]))
        return after

    count, clamped, first = shape[0], room("clamped", *shape), []
    for b in blocks(count):
        clamped[b] = fields = start(b)
        first.append(choose(fields))
    return settle(np.column_stack([np.arange(count), np.concatenate(first)]), step, 99, True)[:, 1:]


def potts(words, alphabet, rule):
    """Clamped potts, for queries that have equally many erasures. It sums only the fields of the erased clusters."""
    n = words.shape[1]
    weights, biases = learn((words[:, :, None] == np.arange(alphabet)).reshape(len(words), -1).astype(F), alphabet, rule)
    table, biases = weights.reshape(-1, alphabet), biases.reshape(n, alphabet)  # row i·n + p goes from neuron i to cluster p

    def answer(queries):
        erased = queries == ERASED
        free = erased.nonzero()[1].reshape(len(queries), -1)
        shown = n * (queries + alphabet * np.arange(n))[~erased].reshape(len(queries), -1)
        r = free.shape[1]
        others = (np.arange(1, r)[:, None] + np.arange(r)) % r

        def start(b):
            return add_rows(biases[free[b]], table, shown[b].T[:, :, None] + free[b])

        def recurrent(fields, numbers, symbols):
            clusters = free[numbers]
            return add_rows(fields, table, (n * (alphabet * clusters + symbols))[:, others].swapaxes(0, 1) + clusters)

        answers = queries.copy()
        answers[erased] = settle_free((*free.shape, alphabet), start, recurrent, lambda fields: fields.argmax(axis=2)).ravel()
        return answers

    return lambda q: q, answer, lambda s: s


def sparse(words, alphabet, rule):
    """Clamped sparse, for queries that have equally many ones. A few passes of argmax are quicker than a partition."""
    weights, biases = learn(words.astype(F), 1, rule)
    clamping = weights.copy()
    np.fill_diagonal(clamping, -np.inf)  # a clamped neuron does not compete
    k = int(words.sum() / len(words) + 0.5)

    def answer(shown):
        def choose(fields):
            rows, winners = np.arange(len(fields)), np.empty((k - shown.shape[1], len(fields)), np.intp)
            for winner in winners:
                fields[rows, fields.argmax(axis=1, out=winner)] = -np.inf
            return np.sort(winners.T, axis=1)

        def start(b):
            fields = add_rows(clamping[shown[b, 0]], clamping, shown[b, 1:].T)
            return np.add(fields, biases, out=fields) if rule == "bcpnn" else fields

        def recurrent(fields, _, winners):
            return add_rows(fields, weights, winners.T)

        return np.hstack([shown, settle_free((len(shown), len(weights)), start, recurrent, choose)])

    def decode(ones):
        answers = np.zeros((len(ones), words.shape[1]), bool)
        np.put_along_axis(answers, ones, True, axis=1)
        return answers

    return lambda q: (q == 1).nonzero()[1].reshape(len(q), -1), answer, decode


def modern(words, alphabet, similarity):
    """At beta = 1. Scores are one product, and a mean reads only the words that weigh something. A state has
    the values 2s - top, and 0 where it is erased, so the alphabet must be even."""
    top = alphabet - 1
    x = (2 * words - top).astype(F)
    squares = x * x / -2
    biased = np.hstack([np.zeros((len(x), 1), F), x])  # column 0 takes a bias for each word
    both = np.hstack([x, squares])
    lengths, lower = squares.sum(axis=1), np.empty_like(x)

    def scores_of(s, out):
        shown = s != 0
        if similarity == "l1":  # -|a - b| = 2 min(a, b) - a - b
            for row, state, mask in zip(out, s, shown):
                row[:] = np.minimum(x, state, out=lower) @ (mask * F(2 * top))
            out -= (shown * F(top)) @ x.T
            return out
        columns = np.flatnonzero(shown.any(axis=0))
        end = columns[-1] + 1
        if similarity == "dot" or top == 1:
            return np.matmul(s[:, :end], x[:, :end].T, out=out)
        if (shown != shown[0]).any():
            return np.matmul(np.hstack([s, shown]), both.T, out=out)
        biased[:, 0] = lengths if len(columns) == x.shape[1] else squares[:, :end] @ shown[0, :end].astype(F)
        return np.matmul(np.hstack([np.ones((len(s), 1), F), s[:, :end]]), biased[:, :end + 1].T, out=out)

    def step(s):
        scores = scores_of(s, room("scores", max(len(s), 1024), len(x))[:len(s)])
        best = scores.argmax(axis=1)
        highest = scores[np.arange(len(s)), best]
        rows, ranks = np.divmod(np.flatnonzero(scores >= (highest - F(25 * np.log(2) * top * top))[:, None]), len(x))
        weights = np.exp((scores[rows, ranks] - highest[rows]) / F(top * top))
        totals, starts = np.bincount(rows, weights), np.searchsorted(rows, np.arange(len(s) + 1))
        after = x[best]
        for row in np.flatnonzero(2 * top * (totals - 1) >= totals):  # elsewhere the best word is the rounded mean
            near = slice(starts[row], starts[row + 1])
            after[row] = 2 * np.floor((weights[near] @ x[ranks[near]] / totals[row] + top + 1) / 2) - top
        return after

    return lambda w: np.where(w == ERASED, 0, 2 * w - top).astype(F), lambda q: settle(q, step, 100, True), lambda s: (s + top) / 2


def pcg(high, low):
    """Yields what Go's rand.NewPCG(high, low) does."""
    state, mask = high << 64 | low, 2**64 - 1
    while True:
        state = (state * 0x2360ED051FC65DA44385DF649FCCF645 + 0x5851F42D4C957F2D14057B7EF767814F) % 2**128
        mixed = (state >> 64 ^ state >> 96) * 0xDA942042E4DD58B5 & mask
        yield (mixed ^ mixed >> 48) * (state | 1) & mask


def sdm(words, alphabet, gather):
    """On binary words, with the default options. A step sums by a second product, or gathers the rows that it reaches."""
    (count, bits), locations = words.shape, 4096
    draws = np.fromiter(pcg(0, 0x73646D), "<u8", locations * -(-bits // 64))
    addresses = np.unpackbits(draws.view(np.uint8), bitorder="little").reshape(locations, -1)[:, :bits].astype(F) * 2 - 1
    within = itertools.accumulate(math.comb(bits, k) for k in range(bits + 1))
    radius = next(r for r, reached in enumerate(within) if 2 * count * locations * reached**3 >= 8**bits)

    def reach(state):
        return state.astype(F) @ addresses.T >= bits - 2 * radius

    counters = reach(spins(words)).T.astype(F) @ spins(words).astype(F)
    short = np.vstack([counters, np.zeros(bits)]).astype(np.int16)

    def step(state):
        if not gather:
            return 2 * (reach(state).astype(F) @ counters >= 0).view(np.int8) - 1
        rows, reached = np.divmod(np.flatnonzero(reach(state)), locations)
        places = np.arange(len(rows)) - np.searchsorted(rows, np.arange(len(state)))[rows]
        table = np.full((places.max(initial=0) + 1, len(state)), locations)  # the last row of short is zero
        table[places, rows] = reached
        sums = np.zeros(state.shape, np.int16)
        for layer in table:
            sums += short.take(layer, axis=0)
        return 2 * (sums >= 0).view(np.int8) - 1

    return spins, lambda q: settle(q, step, 100, True), lambda s: s > 0


def multi_hash(words, alphabet):
    import faiss
    faiss.omp_set_num_threads(1)
    bits = words.shape[1]
    index = faiss.IndexBinaryMultiHash(bits, 16, 16)

    def pack(w):
        return np.packbits(w.astype(np.uint8), axis=1)

    index.add(pack(words))
    return pack, lambda q: index.search(q, 1)[1], lambda ranks: words[ranks[:, 0]]


PEERS = {
    "numpy-matrix": lambda *a: hopfield(*a, hebb, overlap=False),
    "numpy-overlap": lambda *a: hopfield(*a, hebb, overlap=True),
    **{f"numpy-{rule.__name__}-{form}": functools.partial(hopfield, rule=rule, overlap=form == "overlap")
       for rule in (storkey, projection, perceptron) for form in ("matrix", "overlap")},
    "numpy-cubic": cubic,
    "numpy-exp": exponential,
    "numpy": gbnn,
    **{f"numpy-{model.__name__}-{rule}": functools.partial(model, rule=rule)
       for model in (potts, sparse) for rule in ("willshaw", "amari", "covariance", "bcpnn")},
    "numpy-l2": lambda *a: modern(*a, "l2"),
    "numpy-dot": lambda *a: modern(*a, "dot"),
    "numpy-l1": lambda *a: modern(*a, "l1"),
    "numpy-product": lambda *a: sdm(*a, gather=False),
    "numpy-gather": lambda *a: sdm(*a, gather=True),
    "faiss-multihash": multi_hash,
}


def describe(peer):
    if peer.startswith("faiss"):
        import faiss
        return f"faiss {faiss.__version__}, {faiss.get_compile_options().strip()}"
    blas = ctypes.CDLL("libopenblas.so.0")
    blas.openblas_get_config.restype = ctypes.c_char_p
    return f"NumPy {np.__version__}, {blas.openblas_get_config().decode()}"


def warm_up(answer, batches):
    """Answers earlier batches again, so that the next is timed as in a steady run and not just after reading JSON."""
    start = time.perf_counter()
    for batch in batches:
        if time.perf_counter() - start < WARM_UP_SECONDS:
            answer(batch)


def serve(peer):
    for line in sys.stdin:
        request = json.loads(line)
        if request["op"] == "store":
            encode, answer, decode = PEERS[peer](np.array(request["words"], np.int32), request["alphabet"])
            earlier, reply = [], {}
        else:
            queries = encode(np.array(request["queries"], np.int32))
            warm_up(answer, earlier)
            earlier = [queries] + earlier[:KEPT_BATCHES]
            start = time.perf_counter()
            states = answer(queries)
            seconds = time.perf_counter() - start
            reply = {"answers": decode(states).astype(np.int32).tolist(), "seconds": seconds}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    if sys.argv[2:] == ["--version"]:
        print(describe(sys.argv[1]))
    else:
        serve(sys.argv[1])
