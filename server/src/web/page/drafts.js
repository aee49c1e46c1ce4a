// What the user has entered in a form, and what was wrong with it, from one turn to the next.

/**
 * @typedef {import("./form.js").Field} Field
 * @typedef {{values: string[], isSent?: boolean, mayBeSecret?: boolean, problem?: string}} Draft
 * `mayBeSecret`: it has been sent before, and the server may have found a secret in it.
 * @typedef {[key: string, values: string[]][]} Unsent
 */

/** The server has not screened an unsent entry, so one that may hold a card's number is treated as secret. */
const CARD_LIKE = /\d([ .-]*\d){12}/;
const SENSITIVE = "sensitive ";

export class Drafts {
  /** @type {Map<string, Draft>} */
  #drafts;
  /**
   * By field name. They wait here while a read-back comes before the next form.
   * @type {Map<string, string>}
   */
  #problems = new Map();

  /** @param {Unsent} [unsent] */
  constructor(unsent = []) {
    this.#drafts = new Map(unsent.map(([key, values]) => [key, { values }]));
  }

  /**
   * The entries that are neither sent nor secret.
   * @returns {Unsent}
   */
  get unsent() {
    const mayBeKept = [...this.#drafts].filter(([key, it]) => !it.isSent && !it.mayBeSecret && !key.startsWith(SENSITIVE));
    return mayBeKept.flatMap(([key, { values }]) => (values.length && !CARD_LIKE.test(values.join()) ? [[key, values]] : []));
  }

  /**
   * The caller may change it.
   * @param {Field} field
   */
  of(field) {
    const draft = this.#drafts.get(keyOf(field)) ?? { values: [] };
    this.#drafts.set(keyOf(field), draft);
    return draft;
  }

  /**
   * Begins a turn that asks `fields`. An entry that was sent comes back only to be put right, since a field that took
   * it and is asked again wants another.
   * @param {Field[]} fields
   * @param {Record<string, string>} problems
   */
  renew(fields, problems) {
    for (const [name, problem] of Object.entries(problems)) this.#problems.set(name, problem);
    if (!fields.length) return;
    const renewed = fields.map((field) => {
      const [old, problem] = [this.of(field), this.#problems.get(field.name ?? "")];
      const isKept = !old.isSent || (problem && !field.sensitive);
      const entry = isKept ? { values: old.values, mayBeSecret: old.isSent || old.mayBeSecret } : { values: [] };
      const draft = { ...entry, problem: problem ?? (old.isSent ? undefined : old.problem) };
      return /** @type {const} */ ([keyOf(field), draft]);
    });
    this.#drafts = new Map(renewed);
    this.#problems.clear();
  }

  /** What was sent may not have arrived, so it stays for as long as its field is asked. */
  takeBack() {
    for (const draft of this.#drafts.values()) if (draft.isSent) Object.assign(draft, { isSent: false, mayBeSecret: true });
  }

  get isEmpty() {
    return [...this.#drafts.values()].every((draft) => !draft.values.length);
  }
}

/**
 * What was typed in hiding never goes to a field that would show it.
 * @param {Field} field
 */
function keyOf({ name, label, sensitive }) {
  return `${sensitive ? SENSITIVE : "plain "}${name ?? label}`;
}
