"""The NumPy and faiss peers, as programs for package impls/external.

    peers.py PEER              speaks the protocol; encoding queries and decoding answers are off its clock
    peers.py PEER --version    prints the peer's version and build, or fails if it is missing
"""
import ctypes
import functools
import json
import os
import sys
import time

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
import numpy as np

ERASED = -1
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


def hopfield(words, alphabet, overlap):
    def spins(w):
        return np.where(w == ERASED, 0, 2 * w.astype(np.int8) - 1).astype(np.int8)

    x = spins(words).astype(F)
    weights = x.T @ x
    np.fill_diagonal(weights, 0)

    def step(state):
        s = state.astype(F)
        if overlap:
            up = (s @ x.T) @ x >= np.multiply(s, len(x), out=s)
        else:
            up = s @ weights >= 0
        return 2 * up.view(np.int8) - 1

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


def binary_index(words, alphabet, hashed):
    import faiss
    faiss.omp_set_num_threads(1)
    bits = words.shape[1]
    index = faiss.IndexBinaryMultiHash(bits, 16, 16) if hashed else faiss.IndexBinaryFlat(bits)

    def pack(w):
        return np.packbits(w.astype(np.uint8), axis=1)

    index.add(pack(words))
    return pack, lambda q: index.search(q, 1)[1], lambda ranks: words[ranks[:, 0]]


PEERS = {
    "numpy-matrix": lambda *a: hopfield(*a, overlap=False),
    "numpy-overlap": lambda *a: hopfield(*a, overlap=True),
    "numpy": gbnn,
    **{f"numpy-{model.__name__}-{rule}": functools.partial(model, rule=rule)
       for model in (potts, sparse) for rule in ("willshaw", "amari", "covariance", "bcpnn")},
    "faiss-flat": lambda *a: binary_index(*a, hashed=False),
    "faiss-multihash": lambda *a: binary_index(*a, hashed=True),
}


def describe(peer):
    if peer.startswith("faiss"):
        import faiss
        return f"faiss {faiss.__version__}, {faiss.get_compile_options().strip()}"
    blas = ctypes.CDLL("libopenblas.so.0")
    blas.openblas_get_config.restype = ctypes.c_char_p
    return f"NumPy {np.__version__}, {blas.openblas_get_config().decode()}"


def serve(peer):
    for line in sys.stdin:
        request = json.loads(line)
        if request["op"] == "store":
            encode, answer, decode = PEERS[peer](np.array(request["words"], np.int32), request["alphabet"])
            reply = {}
        else:
            queries = encode(np.array(request["queries"], np.int32))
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
