// Requests to the server, which holds all the rules.

/**
 * @param {string} route
 * @param {object} question
 * @param {AbortSignal} [signal]
 */
async function post(route, question, signal) {
  const body = question instanceof Blob ? question : JSON.stringify(question);
  const response = await fetch(`/api/${route}`, { method: 'POST', body, signal }).catch((error) => {
    throw signal?.aborted
      ? error
      : new Error('the engine does not answer. Is “inarow gui” still running? Your game is saved');
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * Asks for one answer.
 * @param {string} route
 * @param {object} question
 * @param {AbortSignal} [signal]
 */
export async function ask(route, question, signal) {
  return (await post(route, question, signal)).json();
}

/**
 * Hands over each answer of a long search as it comes. Aborting stops the search.
 * @template T
 * @param {string} route
 * @param {object} question
 * @param {AbortSignal} signal
 * @param {(answer: T) => void} take
 */
export async function follow(route, question, signal, take) {
  const { body } = await post(route, question, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = '';
  while (reader) {
    const { done, value } = await reader.read();
    signal.throwIfAborted();
    if (done) return;
    const lines = (unread + value).split('\n');
    unread = lines.pop() ?? '';
    for (const line of lines) take(JSON.parse(line));
  }
}
