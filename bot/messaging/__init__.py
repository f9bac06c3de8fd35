"""Talking to Discord: a handler's Reply, answering an interaction in time, and sending to a channel."""
