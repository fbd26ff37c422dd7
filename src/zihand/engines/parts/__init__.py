"""The parts engine: find the recurring parts in the writer's ink, and build every other character from them."""

from zihand.engines.parts.engine import PartsEngine

__all__ = ["PartsEngine"]
