"""The portfolio of least variance, judged on days that the fit has not seen.

    python examples/stock_portfolio.py [prices.csv]

The file has a column of prices for each stock and a row for each day, oldest first, perhaps with a
column of dates. Without a file, the data are simulated. The weights go to the current folder.
"""

import argparse

import numpy as np
import pandas as pd

import grank
from user_table import read_table


def simulated_prices(stocks=100, days=300):
    """Sectors, a market that moves them all, and heavy tails."""
    sectors = np.linalg.inv(grank.simulate.precision("cluster", stocks, weight=-0.3))
    exposure = np.linspace(0.3, 1.7, stocks)
    precision = np.linalg.inv(sectors + np.outer(exposure, exposure))
    returns = 0.01 * grank.simulate.sample(precision, days, df=5)
    return pd.DataFrame(100 * np.exp(returns.cumsum(axis=0))).add_prefix("stock")


def least_variance(precision):
    return precision.sum(axis=1) / precision.sum()


parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("table", nargs="?")
parser.add_argument("--method", default="glasso")
args = parser.parse_args()
prices = read_table(args.table) if args.table else simulated_prices()
returns = np.log(prices).diff()[1:]  # Prices themselves drift, so they are no sample.
if returns.isna().any(axis=None):
    print(f"Left out {returns.isna().any(axis=1).sum()} days with a missing price")
    returns = returns.dropna()
past, future = returns[: len(returns) // 2], returns[len(returns) // 2 :]

# Weights need the many small entries that a common market causes. The default method is made to
# keep out false edges, and drops them; a cross-validated likelihood keeps them.
net = grank.fit(past, args.method)
print(net.summary())

weights = pd.DataFrame(index=returns.columns)
weights["equal"] = 1 / len(weights)
weights["sample covariance"] = least_variance(np.linalg.pinv(past.cov()))
weights["grank"] = least_variance(net.precision)
volatility = (future @ weights).std() * np.sqrt(252)
print(f"\nYearly volatility over the last {len(future)} days:")
print(volatility.map("{:.1%}".format).to_string())

weights["grank"].to_csv("stock_weights.csv", index_label="stock", header=["weight"])
print("\nWrote stock_weights.csv")
