// The page within another site's. Only a site that the operator has listed can frame it, so only that sets its looks.

import { byId } from "./dom.js";

const settings = new URLSearchParams(parent === window ? "" : location.search);

/** The site's name for the chat. */
export const ownTitle = settings.get("title");

if (settings.has("embedded")) {
  for (const name of ["color", "background"]) {
    const colour = settings.get(name);
    if (!colour || !CSS.supports("color", colour)) continue;
    document.documentElement.style.setProperty(`--site-${name}`, colour);
    document.documentElement.classList.add(`site-${name}`);
  }
  const close = () => parent.postMessage("gatherflow:close", "*");
  Object.assign(byId("close", HTMLButtonElement), { hidden: false, onclick: close });
  parent.postMessage("gatherflow:ready", "*");
  addEventListener("keydown", (event) => event.key === "Escape" && !document.querySelector("dialog[open]") && close());
  addEventListener("focus", () => {
    if (document.activeElement !== document.body) return;
    /** @type {HTMLElement | null} */ (document.querySelector(".composer input:enabled"))?.focus();
  });
}
