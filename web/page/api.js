// Requests to the engine. `crates/study` answers them.

import { request } from './backend.js';

/** @type {(route: string, question: object, take: (answer: any) => void, signal?: AbortSignal) => Promise<void>} */
async function follow(route, question, take, signal) {
  const body = question instanceof Blob ? question : new Blob([JSON.stringify(question)]);
  let refusal = 'the engine gave no answer. Try again';
  const hear = (/** @type {string} */ line) => {
    const answer = JSON.parse(line);
    refusal = answer?.error;
    if (!refusal) take(answer);
  };
  await request(route, body, hear, signal);
  if (refusal) throw new Error(refusal);
}

/** @type {(route: string, question: object) => Promise<any>} */
export async function ask(route, question) {
  let answer;
  await follow(route, question, (each) => (answer = each));
  return answer;
}

/** One search at a time: each stops the one before. */
export class Search {
  #latest = new AbortController();

  stop() {
    this.#latest.abort();
  }

  /**
   * Hands over each answer as it comes, and resolves to whether it ran to its end.
   * @param {string} route
   * @param {object} question
   * @param {(answer: any) => void} take
   * @param {(error: unknown) => void} fail
   */
  async run(route, question, take, fail) {
    this.stop();
    const { signal } = (this.#latest = new AbortController());
    try {
      await follow(route, question, (answer) => signal.aborted || take(answer), signal);
      return !signal.aborted;
    } catch (error) {
      if (!signal.aborted) fail(error);
      return false;
    }
  }
}
