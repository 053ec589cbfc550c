"""The experiments of Tran & Yu (2022). Run them with benchmarks/paper.py."""
