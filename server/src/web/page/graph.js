// The server's drawing of the flow, with the path taken lit.

import { byId, fill } from "./dom.js";

/** Smaller than this, labels cannot be read, so a large drawing scrolls. */
const SMALLEST_FIT = 0.7;
const ZOOM_STEP = 1.25;

export class Graph {
  #frame = byId("graph", HTMLElement);
  #version = "";
  /** @type {SVGSVGElement | undefined} */
  #drawing;
  /** @type {number | undefined} Until the author zooms, it follows the frame's size. */
  #zoom;

  constructor() {
    byId("zoom-in", HTMLElement).onclick = () => this.#resize(this.#scale() * ZOOM_STEP);
    byId("zoom-out", HTMLElement).onclick = () => this.#resize(this.#scale() / ZOOM_STEP);
    byId("zoom-fit", HTMLElement).onclick = () => this.#resize(this.#fit());
    addEventListener("resize", () => this.#resize(this.#zoom));
  }

  /** @param {import("./transcript.js").Play} play */
  async show({ version, nodes, edges, current }) {
    if (version !== this.#version) {
      this.#drawing = await fetchDrawing(version);
      this.#version = this.#drawing ? version : "";
      fill(this.#frame, this.#drawing);
      this.#resize(this.#zoom);
    }
    const taken = new Set([...nodes.map((index) => `n${index}`), ...edges.map((index) => `e${index}`)]);
    for (const part of this.#frame.querySelectorAll(".node, .edge")) {
      part.classList.toggle("taken", taken.has(part.id));
      part.classList.toggle("current", part.id === `n${current}`);
    }
    this.#reveal();
  }

  #fit() {
    const { width = 1, height = 1 } = this.#drawing?.viewBox.baseVal ?? {};
    return Math.min(1.15, this.#frame.clientWidth / width, this.#frame.clientHeight / height) * 0.99;
  }

  #scale() {
    return this.#zoom ?? Math.max(SMALLEST_FIT, this.#fit());
  }

  /** @param {number | undefined} zoom */
  #resize(zoom) {
    this.#zoom = zoom;
    if (!this.#drawing) return;
    const { width, height } = this.#drawing.viewBox.baseVal;
    const scale = this.#scale();
    this.#drawing.setAttribute("width", `${width * scale}`);
    this.#drawing.setAttribute("height", `${height * scale}`);
    this.#reveal();
  }

  /** Scrolls the frame alone, where `scrollIntoView` would move a narrow page too. */
  #reveal() {
    const node = this.#frame.querySelector(".current")?.getBoundingClientRect();
    if (!node) return;
    const frame = this.#frame.getBoundingClientRect();
    const across = node.x + node.width / 2 - (frame.x + frame.width / 2);
    this.#frame.scrollBy(across, node.y + node.height / 2 - (frame.y + frame.height / 2));
  }
}

/**
 * The browser parses the response itself, since the page's policy lets no script parse a string.
 * @param {string} version
 * @returns {Promise<SVGSVGElement | undefined>}
 */
function fetchDrawing(version) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("GET", `dev/graphs/${version}`);
    request.onloadend = () => resolve(request.responseXML?.querySelector("svg") ?? undefined);
    request.send();
  });
}
