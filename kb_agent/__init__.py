"""Learn and teach knowledge-based agents: logic, behavior trees and planning."""

__version__ = "0.2.0"
