"""A brain connectivity matrix: the partial correlations of regional fMRI signals.

    python examples/brain_connectivity.py [signals.csv]

The file has a column for each region and a row for each scan, in order of time. Names such as
lh_insula and rh_insula mark twin regions. Without a file, the data are simulated. The outputs go
to the current folder.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import grank
from user_table import read_table


def simulated_signals(regions=20, scans=400):
    """Neighbouring regions and twins are linked, and each scan resembles the one before."""
    chain = np.eye(regions, k=1) + np.eye(regions, k=-1)
    links = 0.22 * np.kron(np.eye(2), chain) + 0.45 * np.kron([[0, 1], [1, 0]], np.eye(regions))
    noise = grank.simulate.sample(np.eye(2 * regions) - links, scans)
    names = [f"{side}_region{k}" for side in ("lh", "rh") for k in range(regions)]
    return pd.DataFrame(lfilter([1], [1, -0.6], noise, axis=0), columns=names)


parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("table", nargs="?")
args = parser.parse_args()
signals = read_table(args.table) if args.table else simulated_signals()

# Consecutive scans are correlated. The serial safeguard allows for that, and says so in a note.
net = grank.fit(signals)
print(net.summary())

matrix = pd.DataFrame(net.partial_correlation, net.names, net.names)
twins = [(left, "r" + left[1:]) for left in net.names if left.startswith("lh_")]
linked = [matrix.loc[twin] != 0 for twin in twins if twin[1] in matrix]
if linked:
    print(f"\n{sum(linked)} of {len(linked)} regions are linked to their twin")

matrix.to_csv("partial_correlations.csv")
hemispheres = [name[:2] for name in net.names] if linked else None
net.plot("matrix", groups=hemispheres).figure.savefig("brain_connectivity.png", dpi=150)
print("Wrote partial_correlations.csv and brain_connectivity.png")
