"""The public data tables, which are not part of the project."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(os.environ.get("GRANK_DATA", Path(__file__).parents[2] / "shared" / "data"))
TABLES = (
    "gene_expression",
    "stock_returns",
    "sachs",
    "bfi",
    "riboflavin",
    "fmri_rest68",
    "credit_default",
)


def read(name):
    """A file as it is."""
    return pd.read_csv(FOLDER / f"{name}.csv")


def table(name):
    """Complete rows, and stocks as log returns."""
    if name == "stock_returns":
        return np.log(read("stock_prices")).diff().dropna()
    return read(name).dropna()
