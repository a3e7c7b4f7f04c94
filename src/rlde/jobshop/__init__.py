"""The flexible job shop: instances, decoders for the engine, a scheduler and exact models."""

from rlde.jobshop.instance import Instance, Schedule
from rlde.jobshop.reader import read
from rlde.jobshop.scheduler import schedule

__all__ = ["Instance", "Schedule", "read", "schedule"]
