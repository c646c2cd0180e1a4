"""A Hopfield network with Hebb's rule, for mlam --exec 'python3 hopfield.py'."""
import json, sys, time
import numpy as np

def spins(words):  # each bit of a symbol is +1 or -1, and those of an erased symbol are 0
    symbols = np.array(words)[:, :, None]
    return np.where(symbols < 0, 0, 2 * (symbols >> shifts & 1) - 1).reshape(len(words), -1).astype(np.float32)

def settle(state):
    before, moving = state, np.ones((len(state), 1), bool)
    for _ in range(100):
        after = np.where(state @ weights >= 0, np.float32(1), np.float32(-1))
        before, state, earlier = state, np.where(moving, after, state), before
        moving &= ((state != before).any(axis=1) & (state != earlier).any(axis=1))[:, None]  # not at rest, nor in a cycle
        if not moving.any():
            break
    return state

for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "store":
        alphabet = request["alphabet"]
        shifts = np.arange((alphabet - 1).bit_length())[::-1]
        patterns = spins(request["words"])
        weights = patterns.T @ patterns
        np.fill_diagonal(weights, 0)
        reply = {"bytes": weights.nbytes}
    else:
        queries = spins(request["queries"])
        start = time.perf_counter()
        states = settle(queries)
        seconds = time.perf_counter() - start
        symbols = (states > 0).reshape(len(states), -1, len(shifts)) @ (1 << shifts)
        reply = {"answers": np.where(symbols < alphabet, symbols, -1).tolist(), "seconds": seconds}
    print(json.dumps(reply), flush=True)
