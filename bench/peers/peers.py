"""The NumPy and faiss peers, as programs for package impls/external.

    peers.py PEER              speaks the protocol; encoding queries and decoding answers are off its clock
    peers.py PEER --version    prints the peer's version and build, or fails if it is missing
"""
import ctypes
import json
import os
import sys
import time

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
import numpy as np

ERASED = -1
F = np.float32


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
