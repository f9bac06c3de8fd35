"""The rules of Smallville and Signature: pure, synchronous, standard library only."""
