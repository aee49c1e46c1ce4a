// Talks to the server that served the page.

export class Problem extends Error {
  /**
   * @param {string} code
   * @param {string} detail
   */
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }

  /** @param {unknown} error */
  static from(error) {
    return error instanceof Problem ? error : new Problem("page", error instanceof Error ? error.message : `${error}`);
  }
}

/**
 * Gets `path`, or posts `body` to it. It throws a `Problem`.
 * @template Answer
 * @param {string} path Relative, so that a proxy may serve the page under a prefix.
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
export async function request(path, body, signal) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(path, { ...(body && post), signal });
    answer = await response.json();
  } catch {
    throw new Problem("unreachable", "The server cannot be reached.");
  }
  if (response.ok) return answer;
  throw new Problem(answer.code, answer.detail);
}
