"""Reactions from chemical patents. Importing this package registers its spaCy components and extensions."""

import chemu.architectures.solid_markers
import chemu.pipes.context_ner
import chemu.pipes.ensemble
import chemu.pipes.language
import chemu.pipes.procedures
import chemu.pipes.reactions
import chemu.pipes.relations
import chemu.pipes.similarity_fix
import chemu.pipes.span_normalizer
import chemu.pipes.workup_fix
import chemu.training.augmentation  # noqa: F401
from chemu.formats.reading import read

__all__ = ["read"]
