// Goes where simcord draws a link. One to a message opens it here, or else its channel, and not discord.com.
const [, linkedChannel, linkedMessage] = /^https:\/\/discord\.com\/channels\/\d+\/(\d+)\/(\d+)$/.exec(href) ?? [];
if (linkedMessage) {
  link.href = "#";
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const picker = document.getElementById("channel-picker");
    if (picker.value !== linkedChannel) {
      picker.value = linkedChannel;
      picker.dispatchEvent(new Event("change"));
      return;
    }
    document.getElementById("message-exact-id").value = linkedMessage;
    document.getElementById("message-exact-form").requestSubmit();
  });
}
