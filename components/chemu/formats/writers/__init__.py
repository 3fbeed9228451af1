"""Extractions to files, one format a module. Each writer streams, and loads its libraries only when used."""

from chemu.formats.writers.output import FORMATS, Output

__all__ = ["FORMATS", "Output"]
