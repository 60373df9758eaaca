"""Draws the leap suite's curves: plot_sizes.py CURVES.json PICTURE. It runs in the peers' environment."""

import json
import sys
from pathlib import Path

from matplotlib import pyplot, ticker  # type: ignore[import-not-found]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
STYLES = {"leap": ("#0072B2", "o"), "search": ("#009E73", "s"), "DIDP": ("#D55E00", "^")}


def main() -> None:
    panels = json.loads(Path(sys.argv[1]).read_text())
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(1, len(panels), figsize=(9, 3.8), sharey=True, layout="constrained")
    for axis, (fight, curves) in zip(axes, panels.items(), strict=True):
        for solver, curve in curves.items():
            colour, marker = STYLES[solver]
            axis.plot(list(map(int, curve)), list(curve.values()), color=colour, marker=marker, label=solver)
        axis.set(title=f"{fight}.fight", xlabel="size n", yscale="log", xticks=range(2, 19, 2), ylim=(0.002, 15))
        axis.xaxis.set_major_formatter(ticker.StrMethodFormatter("$10^{{{x}}}$"))
        axis.yaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
        axis.grid(alpha=0.3)
    axes[0].set_ylabel("seconds to a proof")
    axes[-1].legend(title="until 10 s is too little")
    figure.savefig(sys.argv[2], metadata={"Date": None})


if __name__ == "__main__":
    main()
