"""`load` runs many turns over two workers and over one. `outages` kills a worker, Redis and Postgres."""

import argparse
import sys
from collections.abc import Sequence

from evals.cluster.load import MOST_TURNS, load_trial
from evals.cluster.outages import outage_trial
from evals.cluster.scene import scene


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser("python -m evals.cluster", description=__doc__)
    parser.add_argument("trial", choices=["load", "outages"])
    parser.add_argument("--turns", type=int, default=500, help=f"for `load`, 2 to {MOST_TURNS} (500)")
    parser.add_argument("--at-once", type=int, default=50, help="how many users ask at a time (50)")
    parser.add_argument("--workers", type=int, nargs="+", help="(`load`: 2 1, `outages`: 2)")
    parser.add_argument("--model-seconds", type=float, default=0.3, help="each model call's wait (0.3)")
    parser.add_argument("--sentences", type=int, default=1, help="in an answer, of about 10 tokens each (1)")
    options = parser.parse_args(arguments)
    if not 2 <= options.turns <= MOST_TURNS:
        parser.error(f"--turns must be 2 to {MOST_TURNS}")
    all_faults = []
    for workers in options.workers or ([2, 1] if options.trial == "load" else [2]):
        with scene(workers, options.model_seconds, {}, options.sentences) as (stack, web):
            if options.trial == "load":
                figures, faults = load_trial(stack, web, options.turns, options.at_once)
            else:
                figures, faults = outage_trial(stack, web, options.at_once)
        lines = {"workers": workers, **figures, "outside queries": len(web.queries), "faults": len(faults)}
        print(*(f"{name}: {value}" for name, value in lines.items()), *faults[:10], "", sep="\n", flush=True)
        all_faults += faults
    return int(bool(all_faults))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
