// The page's own words, which the server writes into the page in the flow's language.

/** @type {Record<string, string | undefined>} */
const WORDS = JSON.parse(document.body.dataset["words"] ?? "{}");

/** @param {string} key */
export function word(key) {
  return WORDS[key] ?? key;
}
