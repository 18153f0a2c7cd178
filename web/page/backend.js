// The seam between the page and the engine, which holds all the rules. This side of it is the server of `inarow gui`;
// the static site puts `site/backend.js` in its place.

/**
 * Hands over each line of the answer as it comes. Aborting stops the search.
 * @type {(route: string, question: Blob, take: (line: string) => void, signal?: AbortSignal) => Promise<void>}
 */
export async function request(route, question, take, signal) {
  /** @returns {never} */
  const lost = () => {
    throw new Error('the engine does not answer. Start “inarow gui” again on the same port, and try again');
  };
  const response = await fetch(`api/${route}`, { method: 'POST', body: question, signal }).catch(lost);
  if (!response.ok) throw new Error(await response.text().catch(lost));
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = '';
  while (reader) {
    const { done, value } = await reader.read().catch(lost);
    signal?.throwIfAborted();
    if (done) return;
    unread += value;
    if (!value.includes('\n')) continue;
    const lines = unread.split('\n');
    unread = lines.pop() ?? '';
    for (const line of lines) take(line);
  }
}
