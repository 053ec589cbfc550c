# Written by scripts/stubs.py. Do not edit.
from __future__ import annotations
import collections.abc
import numpy
import numpy.typing
import typing

__all__: list[str] = [
    "CLIME",
    "ColumnFits",
    "ColumnFitter",
    "Dantzig",
    "DataOptions",
    "EdgeCounts",
    "FitOptions",
    "GLasso",
    "GMACS",
    "GraphSelection",
    "GraphTest",
    "InputError",
    "Intervals",
    "LinearProgram",
    "Neighborhood",
    "PMLE",
    "PairTests",
    "PrecisionEstimate",
    "RankLasso",
    "RankMCP",
    "RankSCAD",
    "Refined",
    "RegressionFit",
    "SCIO",
    "SimultaneousJob",
    "SolverError",
    "Subsampler",
    "Tiger",
    "closest_columns",
    "compare",
    "edge_tests",
    "error_bound",
    "fit_columns",
    "instruction_set",
    "pairwise_lp",
    "rank_lasso",
    "rank_loss",
    "rank_subgradient",
    "require_memory",
    "simulate_lambda",
]

class InputError(ValueError):
    """
    The input or an option cannot be used. The message names the columns or the argument.
    """

class SolverError(RuntimeError):
    """
    A solve could not be certified.
    """

class RankLasso:
    def __init__(
        self,
        alpha: typing.SupportsFloat | typing.SupportsIndex,
        c: typing.SupportsFloat | typing.SupportsIndex,
        draws: typing.SupportsInt | typing.SupportsIndex | None,
    ) -> None: ...

class RankMCP:
    def __init__(
        self,
        gamma: typing.SupportsFloat | typing.SupportsIndex,
        eta_factors: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
    ) -> None: ...

class RankSCAD:
    def __init__(
        self,
        a: typing.SupportsFloat | typing.SupportsIndex,
        eta_factors: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
    ) -> None: ...

class Refined:
    def __init__(self) -> None: ...

class Tiger:
    def __init__(self, penalty: typing.SupportsFloat | typing.SupportsIndex | None) -> None: ...

class PMLE:
    def __init__(self, penalty: typing.SupportsFloat | typing.SupportsIndex | None) -> None: ...

class Neighborhood:
    def __init__(self, penalty: typing.SupportsFloat | typing.SupportsIndex | None) -> None: ...

class Dantzig:
    def __init__(self, penalty: typing.SupportsFloat | typing.SupportsIndex | None) -> None: ...

class SCIO:
    def __init__(self, penalty: typing.SupportsFloat | typing.SupportsIndex | None) -> None: ...

class CLIME:
    def __init__(self, penalty: typing.SupportsFloat | typing.SupportsIndex | None) -> None: ...

class GLasso:
    def __init__(self, penalty: typing.SupportsFloat | typing.SupportsIndex | None) -> None: ...

class GMACS:
    def __init__(
        self, alpha: typing.SupportsFloat | typing.SupportsIndex, threshold: bool
    ) -> None: ...

class DataOptions:
    def __init__(
        self,
        standardize: bool,
        outliers: bool | None,
        ties: bool | None,
        serial: bool | None,
        missing: typing.SupportsInt | typing.SupportsIndex,
        transform: typing.SupportsInt | typing.SupportsIndex,
        covariates: numpy.ndarray,
        seed: typing.SupportsInt | typing.SupportsIndex,
        names: collections.abc.Sequence[str],
    ) -> None: ...

class ColumnFits:
    @property
    def coefficients(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def correlations(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def details(self) -> dict[str, numpy.typing.NDArray[numpy.float64]]: ...
    @property
    def duality_gap(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def indices(self) -> numpy.typing.NDArray[numpy.int64]: ...
    @property
    def lambdas(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def location(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def n_samples(self) -> int: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def residual_variance(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def scale(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def starts(self) -> numpy.typing.NDArray[numpy.int64]: ...

class FitOptions:
    def __init__(
        self,
        method: RankLasso
        | RankMCP
        | RankSCAD
        | Refined
        | Tiger
        | PMLE
        | Neighborhood
        | Dantzig
        | SCIO
        | CLIME
        | GLasso
        | GMACS,
        data: DataOptions,
        forbidden: typing.Annotated[numpy.typing.ArrayLike, numpy.int64],
        required: typing.Annotated[numpy.typing.ArrayLike, numpy.int64],
    ) -> None: ...

class ColumnFitter:
    def __init__(
        self,
        x: numpy.ndarray,
        options: FitOptions,
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def fit(
        self,
        first: typing.SupportsInt | typing.SupportsIndex,
        last: typing.SupportsInt | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> ColumnFits: ...

class RegressionFit:
    @property
    def coef(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def dual(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def duality_gap(self) -> float: ...
    @property
    def intercept(self) -> float: ...
    @property
    def objective(self) -> float: ...
    @property
    def penalty(self) -> numpy.typing.NDArray[numpy.float64]: ...

class LinearProgram:
    @property
    def col_lower(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def col_upper(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def cost(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def data(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def indices(self) -> numpy.typing.NDArray[numpy.int32]: ...
    @property
    def indptr(self) -> numpy.typing.NDArray[numpy.int32]: ...
    @property
    def row_lower(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def row_upper(self) -> numpy.typing.NDArray[numpy.float64]: ...

class PairTests:
    @property
    def estimate(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def lower(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def n_samples(self) -> list[int]: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def p_value(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def q_value(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def source(self) -> numpy.typing.NDArray[numpy.int64]: ...
    @property
    def target(self) -> numpy.typing.NDArray[numpy.int64]: ...
    @property
    def upper(self) -> numpy.typing.NDArray[numpy.float64]: ...

class EdgeCounts:
    @property
    def count(self) -> numpy.typing.NDArray[numpy.int64]: ...
    @property
    def n_samples(self) -> int: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def source(self) -> numpy.typing.NDArray[numpy.int64]: ...
    @property
    def target(self) -> numpy.typing.NDArray[numpy.int64]: ...

class Subsampler:
    def __init__(
        self,
        x: numpy.ndarray,
        options: FitOptions,
        agreement: typing.SupportsInt | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def count(
        self,
        first: typing.SupportsInt | typing.SupportsIndex,
        last: typing.SupportsInt | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
        progress: typing.Any,
    ) -> EdgeCounts: ...

class Intervals:
    @property
    def estimate(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def kappa(self) -> float: ...
    @property
    def lower(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def thresholded(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def upper(self) -> numpy.typing.NDArray[numpy.float64]: ...

class PrecisionEstimate:
    @property
    def estimate(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def norm(self) -> float: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def penalty(self) -> float: ...
    @property
    def t(self) -> float: ...
    @property
    def threshold(self) -> float: ...
    @property
    def thresholded(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def xi(self) -> float: ...

class GraphTest:
    @property
    def critical_value(self) -> float: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def rejected(self) -> bool: ...
    @property
    def rows_needed(self) -> float: ...
    @property
    def statistic(self) -> float: ...

class GraphSelection:
    @property
    def critical_values(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def edges(self) -> list[tuple[int, int]]: ...
    @property
    def fits(self) -> ColumnFits: ...
    @property
    def rows_needed(self) -> float: ...
    @property
    def statistics(self) -> numpy.typing.NDArray[numpy.float64]: ...

class SimultaneousJob:
    def __init__(
        self,
        alpha: typing.SupportsFloat | typing.SupportsIndex,
        data: DataOptions,
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def gmacs(self, x: numpy.ndarray, standardize: bool, gaussian: bool) -> PrecisionEstimate: ...
    def intervals(self, x: numpy.ndarray, standardize: bool, gaussian: bool) -> Intervals: ...
    def select_graph(self, x: numpy.ndarray) -> GraphSelection: ...
    def test_graph(
        self,
        x: numpy.ndarray,
        edges: collections.abc.Sequence[
            tuple[
                typing.SupportsInt | typing.SupportsIndex, typing.SupportsInt | typing.SupportsIndex
            ]
        ],
    ) -> GraphTest: ...

def closest_columns(
    x: numpy.ndarray, options: FitOptions, threads: typing.SupportsInt | typing.SupportsIndex
) -> tuple[numpy.typing.NDArray[numpy.int64], numpy.typing.NDArray[numpy.float64]]: ...
def compare(
    x1: numpy.ndarray,
    x2: numpy.ndarray,
    options1: DataOptions,
    options2: DataOptions,
    threads: typing.SupportsInt | typing.SupportsIndex,
    progress: typing.Any,
) -> PairTests: ...
def edge_tests(
    x: numpy.ndarray,
    options: DataOptions,
    alpha: typing.SupportsFloat | typing.SupportsIndex,
    threads: typing.SupportsInt | typing.SupportsIndex,
    progress: typing.Any,
) -> PairTests: ...
def error_bound(
    penalty: typing.SupportsFloat | typing.SupportsIndex,
    norm: typing.SupportsFloat | typing.SupportsIndex,
    degree: typing.SupportsInt | typing.SupportsIndex,
) -> float: ...
def fit_columns(
    x: numpy.ndarray,
    options: FitOptions,
    threads: typing.SupportsInt | typing.SupportsIndex,
    progress: typing.Any,
) -> ColumnFits: ...
def instruction_set() -> str: ...
def pairwise_lp(
    x: numpy.ndarray,
    y: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
    penalty: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
    names: collections.abc.Sequence[str],
) -> LinearProgram: ...
def rank_lasso(
    x: numpy.ndarray,
    y: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
    penalty: typing.Annotated[numpy.typing.ArrayLike, numpy.float64] | None,
    seed: typing.SupportsInt | typing.SupportsIndex,
    names: collections.abc.Sequence[str],
    guess_vertex: bool = True,
) -> RegressionFit: ...
def rank_loss(residuals: typing.Annotated[numpy.typing.ArrayLike, numpy.float64]) -> float: ...
def rank_subgradient(
    x: numpy.ndarray,
    residuals: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
    names: collections.abc.Sequence[str],
) -> numpy.typing.NDArray[numpy.float64]: ...
def require_memory(
    size: typing.SupportsFloat | typing.SupportsIndex, what: str, alternative: str
) -> None: ...
def simulate_lambda(
    x: numpy.ndarray,
    rule: RankLasso,
    seed: typing.SupportsInt | typing.SupportsIndex,
    names: collections.abc.Sequence[str],
) -> numpy.typing.NDArray[numpy.float64]: ...
