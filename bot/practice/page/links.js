// Goes where simcord draws a link. One to a message opens it here, and not on discord.com.
const linkedMessage = /^https:\/\/discord\.com\/channels\/\d+\/\d+\/(\d+)$/.exec(href)?.[1];
if (linkedMessage) {
  link.href = "#";
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.getElementById("message-exact-id").value = linkedMessage;
    document.getElementById("message-exact-form").requestSubmit();
  });
}
