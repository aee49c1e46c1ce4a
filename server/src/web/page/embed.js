// Puts a button that opens the chat on another site's page. It is a classic script, which needs no CORS, so a block
// keeps its names from the site's.

{
  const STYLE = `
    :host { all: initial; }
    button, iframe { position: fixed; z-index: 2147483000; inset-inline-end: 1rem; box-shadow: 0 4px 24px rgb(0 0 0 / 25%); }
    button {
      bottom: 1rem;
      min-height: 48px;
      padding: 0 20px;
      border: 2px solid transparent;
      border-radius: 24px;
      background: var(--color);
      color: white;
      font: 600 16px system-ui, sans-serif;
      cursor: pointer;
    }
    @supports (color: lch(from red l c h)) { button { color: lch(from var(--color) clamp(0, (49.4 - l) * 1000, 100) 0 0); } }
    button:focus-visible { outline: 2px solid black; outline-offset: 2px; box-shadow: 0 0 0 6px white; }
    iframe {
      bottom: calc(1rem + 60px);
      width: min(400px, 100vw - 2rem);
      height: min(640px, 100dvh - 2rem - 60px);
      border: 0;
      border-radius: 16px;
      background: Canvas;
    }
    @media (max-width: 480px), (max-height: 480px) { .ready { inset: 0; width: 100%; height: 100dvh; border-radius: 0; } }`;

  /** @param {HTMLScriptElement} script */
  const embed = (script) => {
    const { title = "Chat", color = "" } = script.dataset;
    const address = new URL("../chat?embedded", script.src);
    for (const name of ["flow", "title", "color", "background"]) {
      const value = script.dataset[name];
      if (value) address.searchParams.set(name, value);
    }
    const button = Object.assign(document.createElement("button"), { textContent: title, ariaExpanded: "false" });
    button.style.setProperty("--color", CSS.supports("color", color) ? color : "#3451d1");
    const frame = Object.assign(document.createElement("iframe"), { title, hidden: true, referrerPolicy: "no-referrer" });

    /** @param {boolean} isOpen */
    const show = (isOpen) => {
      // No chat begins until a visitor asks for one.
      frame.src ||= address.href;
      frame.hidden = !isOpen;
      button.ariaExpanded = `${isOpen}`;
      (isOpen ? frame : button).focus();
    };
    button.onclick = () => show(Boolean(frame.hidden));
    button.onkeydown = ({ key }) => void (key === "Escape" && !frame.hidden && show(false));
    addEventListener("message", ({ source, data }) => {
      if (source !== frame.contentWindow) return;
      // A frame that fails to load has no "Close", so it must not cover the button.
      if (data === "gatherflow:ready") frame.className = "ready";
      if (data === "gatherflow:close") show(false);
    });

    const host = Object.assign(document.createElement("aside"), { ariaLabel: title });
    const [root, sheet] = [host.attachShadow({ mode: "open" }), new CSSStyleSheet()];
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.append(button, frame);
    document.body.append(host);
  };

  const script = document.currentScript;
  if (script instanceof HTMLScriptElement) {
    if (document.body) embed(script);
    else addEventListener("DOMContentLoaded", () => embed(script));
  }
}
