"""Compression by context-tree weighting and arithmetic coding (the compression chapter)."""

from ._file import compress, decompress
from ._length import code_length
from ._tree import ContextTree

__all__ = ["ContextTree", "code_length", "compress", "decompress"]
