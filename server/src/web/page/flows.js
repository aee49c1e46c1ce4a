// The address names the flow, so that a link leads straight to it.

/**
 * The flow that the address names, else the only one.
 * @param {string[]} names
 */
export function chosenFlow(names) {
  const named = new URLSearchParams(location.search).get("flow");
  return names.find((name) => name === named || names.length === 1);
}

/**
 * The rest of the address stays, since it may hold the looks of an embedded chat.
 * @param {string} name Empty for none.
 */
export function flowAddress(name) {
  const query = new URLSearchParams(location.search);
  if (name) query.set("flow", name);
  else query.delete("flow");
  return `?${query}`;
}

/**
 * `table-booking` is "Table booking".
 * @param {string} name
 */
export function flowTitle(name) {
  return name.replace(/[-_]+/g, " ").replace(/^./u, (first) => first.toUpperCase());
}
