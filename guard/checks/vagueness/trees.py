"""Boosted decision trees, as plain data."""

from collections.abc import Mapping
from typing import TypeAlias

from pydantic import BaseModel, ConfigDict


class Split(BaseModel):
    model_config = ConfigDict(frozen=True)

    feature: str
    limit: float
    low: "Tree"
    high: "Tree"


Tree: TypeAlias = Split | float


class Forest(BaseModel):
    """log-odds = intercept + the sum of the leaves that the features lead to. A feature that is left out is 0."""

    model_config = ConfigDict(frozen=True)

    intercept: float
    trees: tuple[Tree, ...]

    def log_odds(self, features: Mapping[str, float]) -> float:
        total = self.intercept
        for node in self.trees:
            while isinstance(node, Split):
                node = node.low if features.get(node.feature, 0) <= node.limit else node.high
            total += node
        return total
