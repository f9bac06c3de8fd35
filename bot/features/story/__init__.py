"""Speaking as a character, portraits, and adding messages to the story."""
