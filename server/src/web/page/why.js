// Says in words why a reply was not taken, from the trace of the turn that answered it. It quotes no reply.

/**
 * @typedef {object} Event The keys that are read here. docs/trace.md has them all.
 * @property {string} event
 * @property {string} [field]
 * @property {string} [step]
 * @property {string} [reason]
 * @property {string} [decision]
 * @property {string} [kind]
 * @property {string} [outcome]
 * @property {string} [intent]
 * @property {string[]} [intents]
 * @property {string} [message]
 * @property {number} [count]
 * @property {number} [attempts]
 * @property {number} [line]
 * @property {boolean} [passed]
 * @property {{field: string, refused?: string}[]} [readings]
 * @property {Record<string, string>} [_validation_errors]
 */

/** @typedef {Partial<Record<string, string>>} Words */

/** @type {Words} */
const DOUBTS = {
  always: "the field is always confirmed",
  convention: "it can be read in two ways",
  low_confidence: "the recogniser's confidence is below the field's floor",
  next_best: "it is the next best reading",
  one_of_two: "it is one of two readings",
  rival: "the next best transcript says the opposite",
  sound_alike: "it comes from words that only sound like it",
  spoken: "values of its kind are often misheard",
  unknown_word: "a word beside it may change its meaning",
};

/** @type {Words} */
const SECURE_FAULTS = {
  call: "its `CALL` rule did not answer `valid: true`",
  digits: "it has too few or too many digits for `digits`",
  empty: "nothing was entered",
  length: "it fails the `length` rule",
  luhn: "it fails the `luhn` check",
  not_digits: "it is not all digits",
  not_past: "it is not a month and year, MMYY, that is still to end",
  regex: "it fails the `regex` rule",
};

/** @type {Words} */
const READ_BACK_ANSWERS = {
  no: "the read-back was refused",
  unclear: "the reply is neither a clear yes nor a no",
};

/** @type {(field: string | undefined, reason: string | undefined) => string | undefined} */
const notTaken = (field, reason) => reason && `Not taken for \`${field}\`: ${reason}.`;

/** @type {Partial<Record<string, (event: Event) => string | false | undefined | (string | undefined)[]>>} */
const EXPLANATIONS = {
  dsl_collect: ({ readings = [], _validation_errors: errors = {} }) => {
    const reasons = new Map(Object.entries(errors).map(([field, reason]) => [field, reason.replaceAll("_", " ")]));
    for (const { field, refused } of readings) if (refused) reasons.set(field, refused);
    return [...reasons].map(([field, reason]) => notTaken(field, reason));
  },
  read_back: ({ field, reason = "" }) => `\`${field}\` waits for a yes: ${DOUBTS[reason] ?? reason}.`,
  read_back_answered: ({ field, decision = "" }) => notTaken(field, READ_BACK_ANSWERS[decision]),
  follow_up: ({ field, kind }) => notTaken(field, kind === "choice" ? "it fits more than one value" : "it is only part of a value"),
  inference_confirmation_interaction: ({ decision }) => decision === "unresolved" && `Not taken: ${READ_BACK_ANSWERS["unclear"]}.`,
  lookup_validation_failed: ({ field }) => notTaken(field, "it is not in the table"),
  model_proposal_refused: ({ field, reason }) => notTaken(field, `the model's value was refused (${reason})`),
  model_validation_failed: ({ field }) => notTaken(field, "the model says that it breaks the field's rule"),
  data_mutation: ({ field, reason }) => notTaken(field, `the write was dropped (${reason})`),
  secure_input_refused: ({ field, reason = "" }) => notTaken(field, SECURE_FAULTS[reason] ?? reason),
  secure_input: ({ outcome }) => outcome !== "success" && `The SECURE_INPUT ended in \`${outcome}\`.`,
  flow_input_unmatched: () => "Not taken: it matches no button and no `ON_INPUT` branch.",
  routing_no_match: () => "Not taken: no field and no route wants it.",
  digression: ({ intent }) => `Taken by the digression \`${intent}\`, and not as an answer.`,
  sub_intent: ({ intent }) => `Taken by the sub-intent \`${intent}\`, and not as an answer.`,
  repair: ({ kind }) => `Taken as a request to the line (${kind}), and not as an answer.`,
  constraint_check: ({ line, passed }) => !passed && `The constraint at line ${line} does not hold.`,
  flow_check_failed: ({ step }) => `The \`CHECK\` of \`${step}\` is false.`,
  validation_max_retries: ({ field, count }) => `\`${field}\` has reached its \`max_retries\` of ${count}.`,
  flow_step_attempts_exhausted: ({ step, attempts }) => `\`${step}\` has used up its \`MAX_ATTEMPTS\` of ${attempts}.`,
  no_input_exhausted: () => "That is one silence more than the flow allows.",
  expression_error: ({ line, message }) => `The expression at line ${line} failed: ${message}.`,
};

/**
 * @param {Event[]} trace
 * @returns {string[]}
 */
export function why(trace) {
  const sentences = trace.flatMap((event) => EXPLANATIONS[event.event]?.(event) || []);
  return [...new Set(sentences.flatMap((sentence) => sentence ?? []))];
}

/**
 * Why a menu asks again after the exchange at `index`, where no one event says so.
 * @param {import("./transcript.js").Exchange[]} exchanges
 * @param {number} index
 * @returns {string[]}
 */
export function whyAskedAgain(exchanges, index) {
  const [menu, answer] = [menuOf(exchanges[index - 1]?.turn), exchanges[index]];
  if (!menu || !answer || menu !== menuOf(exchanges.slice(index).find((it) => !it.turn.tool)?.turn)) return [];
  const find = (/** @type {string} */ name) => answer.turn.trace.find((it) => it.event === name);
  if (find("no_input")) return [];
  if (answer.took_else) return ["Not taken: it matches no branch but the `ELSE`, which leads back here."];
  const intents = find("intent_scores")?.intents ?? [];
  if (intents.length < 2 || find("flow_transition")) return [];
  return [`Not taken: it fits more than one intent (${intents.map((it) => `\`${it}\``).join(", ")}).`];
}

/**
 * Names the place where `turn` waits for a message that is no field's value.
 * @param {import("./transcript.js").Turn} [turn]
 */
function menuOf(turn) {
  return turn?.status === "waiting" && !turn.asking && JSON.stringify([turn.agent, turn.step]);
}
