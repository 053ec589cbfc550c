"""The options of each method. Pass one to `grank.fit` in place of the method's name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from grank import _core
from grank._checks import check_choice, check_flag, check_integer, check_number
from grank._table import as_vector


@dataclass(frozen=True)
class Method:
    """The base of all options. `name` is what `grank.fit` takes in place of the defaults."""

    name: ClassVar[str]

    def to_core(self) -> Any:
        """The same options, for the C++ core, which checks their ranges."""
        raise NotImplementedError


@dataclass(frozen=True)
class RankLasso(Method):
    """gRankLasso (Tran & Yu 2022).

    Each penalty is `c` times the 1 - `alpha` quantile of the largest gradient that pure noise
    gives, over `draws` permutations: by default 512 to 10,000, more where they are cheap.
    """

    name = "rank_lasso"
    alpha: float = 0.1
    c: float = 1.01
    draws: int | None = None

    def to_core(self) -> _core.RankLasso:
        draws = None if self.draws is None else check_integer("draws", self.draws, 1)
        return _core.RankLasso(check_number("alpha", self.alpha), check_number("c", self.c), draws)


_ETA_FACTORS = (1.0, 0.8, 0.6)


@dataclass(frozen=True)
class RankMCP(Method):
    """gRankLasso, then one reweighting by the MCP. HBIC picks eta among eta_factors * lambda_j."""

    name = "rank_mcp"
    gamma: float = 3
    eta_factors: Sequence[float] = _ETA_FACTORS

    def to_core(self) -> _core.RankMCP:
        factors = as_vector(self.eta_factors, "eta_factors").tolist()
        return _core.RankMCP(check_number("gamma", self.gamma), factors)


@dataclass(frozen=True)
class RankSCAD(Method):
    """As `RankMCP`, with the SCAD penalty."""

    name = "rank_scad"
    a: float = 3.7
    eta_factors: Sequence[float] = _ETA_FACTORS

    def to_core(self) -> _core.RankSCAD:
        factors = as_vector(self.eta_factors, "eta_factors").tolist()
        return _core.RankSCAD(check_number("a", self.a), factors)


@dataclass(frozen=True)
class Refined(Method):
    """The rank fit, de-biased and shrunk: the smallest error, with more edges."""

    name = "refined"

    def to_core(self) -> _core.Refined:
        return _core.Refined()


@dataclass(frozen=True)
class _FixedPenalty(Method):
    penalty: float | None = None
    """None: the default of the method's paper."""

    def to_core(self) -> Any:
        penalty = None if self.penalty is None else check_number("penalty", self.penalty)
        return getattr(_core, type(self).__name__)(penalty)


@dataclass(frozen=True)
class _TunedPenalty(Method):
    penalty: float | Literal["cv"] = "cv"
    """By default five-fold cross-validation, of each column apart except in `GLasso`."""

    def to_core(self) -> Any:
        penalty = None if self.penalty == "cv" else check_number("penalty", self.penalty)
        return getattr(_core, type(self).__name__)(penalty)


@dataclass(frozen=True)
class Tiger(_FixedPenalty):
    """The scaled or square-root lasso (Liu & Wang 2017; Sun & Zhang 2013).

    The default penalty is sqrt(log(d) / n).
    """

    name = "tiger"


@dataclass(frozen=True)
class PMLE(_FixedPenalty):
    """The penalised maximum likelihood regression (Staedler, Buehlmann & van de Geer 2010).

    The default penalty is 2 sqrt(log(d) / n).
    """

    name = "pmle"


@dataclass(frozen=True)
class Neighborhood(_TunedPenalty):
    """A lasso for each column (Meinshausen & Buehlmann 2006)."""

    name = "neighborhood"


@dataclass(frozen=True)
class Dantzig(_TunedPenalty):
    """A Dantzig selector for each column (Yuan 2010)."""

    name = "dantzig"


@dataclass(frozen=True)
class SCIO(_TunedPenalty):
    """The sparse column-wise inverse operator (Liu & Luo 2015). A penalty must be below 1."""

    name = "scio"


@dataclass(frozen=True)
class CLIME(_TunedPenalty):
    """Constrained l1 minimisation (Cai, Liu & Luo 2011)."""

    name = "clime"


@dataclass(frozen=True)
class GLasso(_TunedPenalty):
    """The graphical lasso (Friedman, Hastie & Tibshirani 2008), with an unpenalised diagonal."""

    name = "glasso"


@dataclass(frozen=True)
class GMACS(Method):
    """CLIME at the penalty that simultaneous 1 - `alpha` intervals imply (Zhang 2011)."""

    name = "gmacs"
    alpha: float = 0.05
    threshold: bool = False

    def to_core(self) -> _core.GMACS:
        threshold = check_flag("threshold", self.threshold)
        return _core.GMACS(check_number("alpha", self.alpha), threshold)


BY_NAME: dict[str, type[Method]] = {
    method.name: method
    for family in (
        (RankLasso, RankMCP, RankSCAD, Refined),
        (Tiger, PMLE, Neighborhood, SCIO, GLasso),
        (Dantzig, CLIME, GMACS),
    )
    for method in family
}


def resolve(method: str | Method) -> Method:
    """The options object that a name stands for."""
    if isinstance(method, Method):
        return method
    check_choice("method", method, BY_NAME)
    return BY_NAME[method]()
