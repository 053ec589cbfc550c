"""A gene network: its hubs, a picture, and a file for Cytoscape.

    python examples/gene_network.py [expression.csv] [--genes-in-rows]

The file holds log expression, with a header and perhaps a first column of labels. Without a file,
the data are simulated. The outputs go to the current folder.
"""

import argparse

import pandas as pd

import grank
from user_table import read_table

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("table", nargs="?")
parser.add_argument("--genes-in-rows", action="store_true", help="the first column names them")
args = parser.parse_args()

if args.table is None:
    truth = grank.simulate.precision("random", 80, probability=0.025, weight=(0.3, 0.6))
    expression = pd.DataFrame(grank.simulate.sample(truth, 200, df=5)).add_prefix("gene")
elif args.genes_in_rows:
    expression = pd.read_csv(args.table, index_col=0).T
else:
    expression = read_table(args.table)

net = grank.fit(expression)
print(net.summary())

neighbours = net.edges()[["source", "target"]].stack().value_counts()
print("\nHubs, by their number of neighbours:", neighbours.head().to_string(), sep="\n")

net.plot().figure.savefig("gene_network.png", dpi=150)
net.to_graphml("gene_network.graphml")
print("\nWrote gene_network.png and gene_network.graphml")
