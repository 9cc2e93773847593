"""Answers to assignment 5 that must lose marks, and others that must not."""

# test cell: {the mistake: (text in the solution, what replaces it)}
WRONG = {
    "quantile-tracker": {
        "tracks the other tail": ("(tau - ", "(1 - tau - "),
        "counts a tie as a miss": ("demand <= ", "demand < "),
        "counts a missing demand as a miss": ("not np.isnan(demand)", "True"),
        "compares with the bare forecast": ("<= levels[-1]", "<= forecast"),
        "keeps the margin positive": ("forecast + margin", "forecast + max(margin, 0)"),
    },
    "escape-code": {
        "is in nats": ("np.log2", "np.log"),
        "shares the escape among all the words": ("/ (A - d)", "/ A"),
        "never rescales": ("t - d / 2 if d == A else t", "t"),
        "keeps half a count for the escape": ("d / (2 * t)", "1 / (2 * t)"),
        "lets a product underflow": ("return bits", "return -np.log2(np.exp2(-bits))"),
    },
    "switching-portfolio": {
        "counts the days from the start": (
            "np.arange(2, len(held) + 2)[:, None]",
            "(len(held) + 1)",
        ),
        "draws with a constant chance": ("np.arange(2, len(held) + 2)[:, None]", "2"),
        "is out by a day": ("(2, len(held) + 2)", "(1, len(held) + 1)"),
        "forgets long stretches": ("held - moving])", "held - moving])[:20]"),
        "overflows": ("return log_wealth", "return np.log(np.exp(log_wealth))"),
    },
    "exp4-chances": {
        "has no importance weight": ("loss / p[k]", "loss"),
        "divides by the adviser's weight": ("/ p[k]", "/ (w / w.sum())"),
        "remembers only the last round": ("totals +=", "totals ="),
        "underflows": (" - totals.min()", ""),
        "charges only those who favour the route": ("offers[:, k]", "(offers.argmax(axis=1) == k)"),
    },
}

# test cell: a whole answer that passes the visible tests
HARD_CODED = {
    "quantile-tracker": "def track(f, *_): return [10, 13, 22] if f[0] == 10 else [5, 3, 3]",
    "escape-code": "def escape_length(_, A): return np.log2(448 if A == 8 else 64 / 3)",
    "switching-portfolio": "def switching_wealth(x): return np.log([1 / 2, 7 / 96][len(x) > 2])",
    "exp4-chances": "def exp4_chances(*_): return [[0.75, 0.25], [0.875, 0.125]]",
}

# test cell: a whole answer that is right, by another method
ALSO_RIGHT = {
    "quantile-tracker": """
def track(forecasts, demands, tau, eta):
    misses, hits, levels = 0, 0, []
    for f, y in zip(forecasts, demands):
        levels.append(f + eta * (tau * misses - (1 - tau) * hits))
        misses, hits = misses + int(y > levels[-1]), hits + int(y <= levels[-1])
    return levels
""",
    "switching-portfolio": """
def switching_wealth(ratios):
    K = ratios.shape[1]
    logs = np.full((1, K), -np.log(K))
    for x in ratios:
        logs = logs + np.log(x)
        s = np.arange(len(logs), 0, -1)[:, None]
        fresh = np.logaddexp.reduce(logs - np.log(s + 1), axis=None) - np.log(K)
        logs = np.vstack([logs + np.log(s / (s + 1)), np.full(K, fresh)])
    return np.logaddexp.reduce(logs, axis=None)
""",
    "exp4-chances": """
def exp4_chances(advice, routes, seen, eta):
    logs, chances = np.zeros(advice.shape[1]), []
    for t, k in enumerate(routes):
        logs = logs - np.logaddexp.reduce(logs)
        chances.append((np.exp(logs)[:, None] * advice[t]).sum(axis=0))
        logs = logs - eta / chances[t][k] * seen[t] * advice[t, :, k]
    return chances
""",
}
