// Requests to the engine. `src/study/request.rs` answers them.

import { request } from './backend.js';

/**
 * Hands over each answer of a long search as it comes. Aborting stops the search.
 * @template T
 * @param {string} route
 * @param {object} question
 * @param {AbortSignal | undefined} signal
 * @param {(answer: T) => void} take
 */
export function follow(route, question, signal, take) {
  return request(
    route,
    question instanceof Blob ? question : new Blob([JSON.stringify(question)]),
    take,
    signal,
  );
}

/**
 * Asks for one answer.
 * @param {string} route
 * @param {object} question
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(route, question, signal) {
  let answer;
  await follow(route, question, signal, (each) => (answer = each));
  if (answer === undefined) throw new Error('the engine gave no answer. Try again');
  return answer;
}
