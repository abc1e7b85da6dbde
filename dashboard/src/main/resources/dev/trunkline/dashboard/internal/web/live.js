// Live updates. htmx fetches the page again, and morph.js changes what differs.
"use strict";
(() => {
  const address = new URL(location);
  if (address.searchParams.has("done")) {
    // A reload or a bookmark should not tell of the change again.
    address.searchParams.delete("done");
    address.searchParams.delete("count");
    history.replaceState(null, "", address);
  }

  const toggle = document.getElementById("live");
  const stale = document.getElementById("stale");
  if (!toggle) return;

  const isOn = () => toggle.getAttribute("aria-pressed") === "true";
  const turn = (on) => {
    toggle.setAttribute("aria-pressed", String(on));
    toggle.textContent = on ? "Live" : "Frozen";
  };
  toggle.addEventListener("click", () => turn(!isOn()));

  // The reader is copying text, answering a question, or moving by keyboard through rows that may vanish.
  const isHeld = () =>
    !isOn() ||
    document.hidden ||
    !getSelection().isCollapsed ||
    document.querySelector(":popover-open, [data-holds-focus] :focus-visible") !== null;

  document.addEventListener("htmx:beforeRequest", (event) => {
    if (isHeld()) event.preventDefault();
  });
  document.addEventListener("htmx:beforeSwap", (event) => {
    if (isHeld()) event.detail.shouldSwap = false;
  });
  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    const gone = detail.xhr.status === 404;
    stale.hidden = detail.successful === true;
    stale.textContent = gone
      ? "This is no longer in the database. The page shows it as it last was."
      : "The page is out of date: the dashboard or its database does not answer. It keeps trying.";
    if (gone) turn(false);
  });
})();
