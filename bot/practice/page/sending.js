// Goes at the end of simcord's app.js, and uses its variables.

// simcord drops a command that is sent while it waits for suggestions.
let waitingToRun = null;
function runAfterSuggestions(body, metadata) {
  clearTimeout(waitingToRun);
  if (state.pendingAction?.kind === "autocomplete_command") waitingToRun = setTimeout(runAfterSuggestions, 20, body, metadata);
  else dispatch("run_command", body, metadata);
}
