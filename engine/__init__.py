"""The rules of Smallville and Signature: pure, synchronous, standard library only."""

from engine import old_names

old_names.install()
