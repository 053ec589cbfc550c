"""How the examples read a user's CSV file."""

import pandas as pd


def read_table(path):
    """A first column of text, such as dates, or without a name, labels the rows."""
    table = pd.read_csv(path)
    first = table.columns[0]
    if first == "Unnamed: 0" or pd.to_numeric(table[first], errors="coerce").isna().all():
        return table.set_index(first)
    return table
