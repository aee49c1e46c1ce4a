// The address names the flow, so that a link leads straight to it.

/**
 * The flow that the address names, else the only one.
 * @param {string[]} names
 */
export function chosenFlow(names) {
  const named = new URLSearchParams(location.search).get("flow");
  return names.find((name) => name === named || names.length === 1);
}

/** @param {string} name */
export function flowAddress(name) {
  return `?${new URLSearchParams({ flow: name })}`;
}

/**
 * `table-booking` is "Table booking".
 * @param {string} name
 */
export function flowTitle(name) {
  return name.replace(/[-_]+/g, " ").replace(/^./u, (first) => first.toUpperCase());
}
