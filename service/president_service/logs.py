"""Logging: readable on a terminal, JSON elsewhere, and the ids of its request and its trace on every line."""

import logging
import random
import sys
import traceback
from contextvars import ContextVar

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()

request_id: ContextVar[str] = ContextVar("request_id", default="server")
trace_id: ContextVar[str | None] = ContextVar("trace_id", default=None)


def new_request_id() -> str:
    return f"{random.getrandbits(64):016x}"


def configure(level: str) -> None:
    renderer: Processor = (
        structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer()
    )
    stamps: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        _add_ids,
        _describe_exception,
    ]
    structlog.configure(
        processors=[*stamps, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    # Libraries stay at WARNING whatever our level is, because their lower levels log URLs and Redis commands.
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=stamps))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)


def _add_ids(_logger: WrappedLogger, _level: str, entry: EventDict) -> EventDict:
    entry["request_id"] = request_id.get()
    if trace := trace_id.get():
        entry["trace_id"] = trace
    return entry


def _describe_exception(_logger: WrappedLogger, _level: str, entry: EventDict) -> EventDict:
    """Logs only an exception's type and stack, because its message and locals could hold a hand or a token."""
    info = entry.pop("exc_info", None)
    error = sys.exception() if info is True else info[1] if isinstance(info, tuple) else info
    if error:
        entry["error"] = type(error).__name__
        entry["stack_trace"] = [
            f"{frame.filename}:{frame.lineno} {frame.name}" for frame in traceback.extract_tb(error.__traceback__)
        ]
    return entry
