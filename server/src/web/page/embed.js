// Puts a button that opens the chat on another site's page. It is a classic script, which needs no CORS, so a block
// keeps its names from the site's.

{
  const STYLE = `
    :host { all: initial; }
    button, dialog { position: fixed; z-index: 2147483000; inset-inline-end: 1rem; box-shadow: 0 4px 24px rgb(0 0 0 / 25%); }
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
    dialog {
      inset-block: auto calc(1rem + 60px);
      inset-inline-start: auto;
      width: min(400px, 100vw - 2rem);
      height: min(640px, 100dvh - 2rem - 60px);
      margin: 0;
      padding: 0;
      overflow: hidden;
      border: 0;
      border-radius: 16px;
      background: Canvas;
    }
    dialog:modal { inset: 0; width: 100%; max-width: none; height: 100dvh; max-height: none; border-radius: 0; }
    iframe { display: block; width: 100%; height: 100%; border: 0; }`;
  const phone = matchMedia("(max-width: 480px), (max-height: 480px)");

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
    const frame = Object.assign(document.createElement("iframe"), { title, referrerPolicy: "no-referrer" });
    const dialog = Object.assign(document.createElement("dialog"), { ariaLabel: title });
    let isReady = false;

    // A frame that fills the screen is modal, so that neither Tab nor a screen reader reaches the page behind it. One that
    // fails to load has no "Close", so it must not cover the button.
    const fit = () => {
      const isModal = isReady && phone.matches;
      if (!dialog.open || isModal === dialog.matches(":modal")) return;
      dialog.close();
      if (isModal) dialog.showModal();
      else dialog.show();
      frame.focus();
    };

    /** @param {boolean} isOpen */
    const show = (isOpen) => {
      // No chat begins until a visitor asks for one.
      frame.src ||= address.href;
      if (isOpen) dialog.show();
      else dialog.close();
      fit();
      button.ariaExpanded = `${isOpen}`;
      (isOpen ? frame : button).focus();
    };
    button.onclick = () => show(!dialog.open);
    button.onkeydown = ({ key }) => void (key === "Escape" && dialog.open && show(false));
    dialog.oncancel = () => show(false);
    phone.onchange = fit;
    addEventListener("message", ({ source, data }) => {
      if (source !== frame.contentWindow) return;
      if (data === "gatherflow:ready") isReady = true;
      if (data === "gatherflow:close") show(false);
      fit();
    });

    const host = Object.assign(document.createElement("aside"), { ariaLabel: title });
    const [root, sheet] = [host.attachShadow({ mode: "open" }), new CSSStyleSheet()];
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    dialog.append(frame);
    root.append(button, dialog);
    document.body.append(host);
  };

  const script = document.currentScript;
  if (script instanceof HTMLScriptElement) {
    if (document.body) embed(script);
    else addEventListener("DOMContentLoaded", () => embed(script));
  }
}
