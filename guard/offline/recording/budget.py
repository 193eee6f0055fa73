"""The spending cap. Money is set aside before a question starts, so those in flight cannot pass the cap together."""


class Budget:
    """Used by one thread. A question is known by what its prompts cost, since that much is known beforehand."""

    def __init__(self, cap: float | None) -> None:
        self.cap = cap
        self.spent = 0.0
        self._in_flight: list[float] = []
        self._dearest_answers: float | None = None

    def reserve(self, prompts_usd: float) -> bool:
        """Whether a question may start now. The first goes alone, to learn what answers cost."""
        if self.cap is not None:
            if self._dearest_answers is None and self._in_flight:
                return False
            held = sum(usd + (self._dearest_answers or 0) for usd in [*self._in_flight, prompts_usd])
            if held and self.spent + held > self.cap:
                return False
        self._in_flight.append(prompts_usd)
        return True

    def settle(self, prompts_usd: float, usd: float, *, whole: bool) -> None:
        """A question that failed part way is paid for, and says nothing of what a whole one costs."""
        self._in_flight.remove(prompts_usd)
        self.spent += usd
        if whole:
            self._dearest_answers = max(self._dearest_answers or 0, usd - prompts_usd)
