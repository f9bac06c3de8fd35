"""What every command and control is built from: the reply, options, autocomplete, taps and forms."""
