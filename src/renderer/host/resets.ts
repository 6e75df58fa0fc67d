import type { Host } from './host';

/** Asks again if the engine is restarted or reconnected meanwhile. By then the open traces are being opened again. */
export async function despiteResets<Result>(host: Host, ask: () => Promise<Result>): Promise<Result> {
  let wasReset = false;
  const unsubscribe = host.onEngineReset(() => {
    wasReset = true;
  });
  return ask()
    .finally(unsubscribe)
    .catch((error) => (wasReset ? despiteResets(host, ask) : Promise.reject(error)));
}
