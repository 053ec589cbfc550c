"""Which measurements of 442 diabetes patients depend on each other directly?

    python examples/quickstart.py [PICTURE]

The table comes with scikit-learn (Efron et al. 2004). A picture needs matplotlib.
"""

import sys

from sklearn.datasets import load_diabetes

import grank

patients = load_diabetes(as_frame=True, scaled=False).frame
patients = patients.rename(
    columns={"s2": "ldl", "s3": "hdl", "s5": "triglycerides", "s6": "glucose", "target": "progress"}
)
# Total cholesterol and its ratio to HDL follow from the other lipids.
net = grank.fit(patients.drop(columns=["s1", "s4"]))
print(net.summary())

if len(sys.argv) > 1:
    net.plot().figure.savefig(sys.argv[1], dpi=150)
