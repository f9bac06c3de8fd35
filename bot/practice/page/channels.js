// Goes in simcord's app.js. It shows one channel; this menu moves it to another that the viewer can see.
const channelPicker = document.getElementById("channel-picker");

function listChannels(snapshot) {
  const seen = CHANNELS.filter((each) => each.viewers.includes(snapshot.viewerId));
  const listed = `${snapshot.viewerId} ${snapshot.channelId}`;
  if (channelPicker.dataset.listed === listed) return;
  channelPicker.dataset.listed = listed;
  channelPicker.replaceChildren(...seen.map((each) => new Option(each.label, each.id)));
  channelPicker.value = snapshot.channelId;
}

for (const picker of [ui.viewer, channelPicker]) {
  picker.addEventListener("change", () => dispatch("viewer", { viewer_id: ui.viewer.value, channel_id: channelPicker.value }));
}
