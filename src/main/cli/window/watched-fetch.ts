/**
 * A `fetch` for large downloads. It fails once nothing has arrived for `silenceMilliseconds`, however long the whole
 * takes, and its errors are the causes that the plain one hides behind "fetch failed".
 */
export function watchedFetch(plainFetch: typeof fetch, silenceMilliseconds: number): typeof fetch {
  return async (address, options) => {
    const controller = new AbortController();
    const giveUp = () => controller.abort(new Error(`nothing arrived for ${silenceMilliseconds / 1000} s`));
    const timer = setTimeout(giveUp, silenceMilliseconds).unref();
    const response = await plainFetch(address, { ...options, signal: controller.signal }).catch((error) => {
      throw rootCauseOf(error);
    });
    if (!response.ok || !response.body) return response;
    const watch = new TransformStream({
      transform(chunk, stream) {
        timer.refresh();
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(watch), response);
  };
}

/** A host with several addresses fails with one error for each. */
function rootCauseOf(error: Error): Error {
  const cause = error instanceof AggregateError ? error.errors[0] : error.cause;
  return cause instanceof Error ? rootCauseOf(cause) : error;
}
