// The page's own words, which the server writes into the page in the flow's language, and sends again in a chat's own.

/** @type {Record<string, string | undefined>} */
const FIRST_WORDS = JSON.parse(document.body.dataset["words"] ?? "{}");
const FIRST_LOCALE = document.documentElement.lang;
let words = FIRST_WORDS;

/** @param {string} key */
export function word(key) {
  return words[key] ?? key;
}

/** @param {{locale: string, words: Record<string, string>}} [language] With none, the page's first. */
export function speak(language) {
  words = language?.words ?? FIRST_WORDS;
  document.documentElement.lang = language?.locale ?? FIRST_LOCALE;
}
