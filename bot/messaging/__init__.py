"""Talking to Discord: answering an interaction in time, sending to a channel, and who can read one."""
