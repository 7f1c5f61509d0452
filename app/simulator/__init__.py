"""A simulated portfolio with its truth, so that a matcher can be tried and scored without anyone's personal data."""

from badgelink.app.simulator.portfolio import simulate

__all__ = ["simulate"]
