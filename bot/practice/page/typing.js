// Goes inside simcord's createCommandPicker, and uses its variables.

function otherOptions(commandDraft, name) {
  return Object.entries(commandDraft.values).filter(([other]) => other !== name).map(([, value]) => value.raw);
}

function suggestOnTap(option, typed) {
  // Redrawing focuses the field again, which must not ask again.
  const asked = autocomplete.option === option.name && autocomplete.state === "loading" && pendingKind;
  if (!asked && !autocompleteResults.has(autocompleteKey(draft, option.name, typed))) queryAutocomplete(option, typed);
}

// Enter sends what was typed. It takes a suggestion that the arrow keys chose, or that completes a fixed choice.
let arrowedIn = null;
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") arrowedIn = ["ArrowUp", "ArrowDown"].includes(event.key) ? event.target : null;
}, true);

function takesSuggestion(field, active) {
  const option = optionsFor().find((each) => each.name === field.dataset.option);
  const arrowed = arrowedIn === field;
  arrowedIn = null;
  if (arrowed || (option && !option.autocomplete && field.value)) active.click();
  if (arrowed && !commandElement().contains(document.activeElement)) commandElement().querySelector(".command-chip").focus();
  return arrowed;
}

// "d8 d6 vs: 7" as each option with its text. Text before any name is the first option's, as in Discord.
function typedOptions(entry, text) {
  if (!entry.options.length) return [];
  const names = entry.options.map((option) => option.name).join("|");
  const [first, ...rest] = text.split(new RegExp(`(?:^|\\s)(${names}):`, "i"));
  const typed = [[entry.options[0], first.trim()]];
  for (let at = 0; at < rest.length; at += 2) {
    typed.push([entry.options.find((option) => option.name === rest[at].toLowerCase()), rest[at + 1].trim()]);
  }
  return typed.filter(([, value]) => value);
}

// A command typed or pasted whole is run, where simcord would post it as chat.
form.addEventListener("submit", (event) => {
  const text = input.value.trim().replace(/\s+/g, " ");
  if (draft || composer.report().editTargetId || !text.startsWith("/")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const entry = catalog?.entries?.find((each) => `${text.toLowerCase()} `.startsWith(`/${each.invocation} `));
  if (!entry) {
    if (mode !== "browsing") renderPopup(input, "THERE IS NO SUCH COMMAND. TYPE / FOR THE LIST.", [], () => {});
    return;
  }
  select(entry);
  for (const [option, value] of typedOptions(entry, text.slice(entry.invocation.length + 1))) {
    const choice = optionChoices(option).find((each) => each.name.toLowerCase() === value.toLowerCase());
    if (!option.required) drafts.add(option.name);
    drafts.value(option.name, { raw: option.type === "boolean" && choice ? choice.value : String(choice?.value ?? value) });
  }
  drafts.focus(null);
  document.activeElement?.blur();
  validateAndRun();
}, true);
input.addEventListener("input", () => { if (!draft && mode !== "browsing") clearPopup(); });

// Tapping a command in a message puts it in the message box.
document.addEventListener("click", (event) => {
  const shown = event.target.closest?.("#channel-message-list code")?.textContent;
  if (!shown?.startsWith("/")) return;
  exitCommand();
  input.value = shown;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  input.focus();
});
