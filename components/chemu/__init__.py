"""Reactions from chemical patents. Importing this package registers its spaCy components and extensions."""

import chemu.pipes.context_ner
import chemu.pipes.language
import chemu.pipes.relations
import chemu.training.augmentation  # noqa: F401
