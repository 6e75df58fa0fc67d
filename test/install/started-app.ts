import { once } from 'node:events';
import { expect } from '@playwright/test';
import { WebSocket } from 'ws';

export const DEBUGGING = '--remote-debugging-port=0';

const ANALYSED_TEXT = `performance.getEntriesByName('idlewave:analysed').length > 0 ? document.body.innerText : ''`;

/**
 * Reads the page through its own debugging socket. Playwright's `connectOverCDP` attaches to every target and waits for
 * each, which can hang on a window that is still starting.
 */
async function analysedText(host) {
  const signal = AbortSignal.timeout(5000);
  const targets = await (await fetch(`http://${host}/json/list`, { signal })).json();
  const page = targets.find(({ type, url }) => type === 'page' && /^(idlewave|http):/.test(url));
  const socket = new WebSocket(page.webSocketDebuggerUrl).on('error', () => {});
  try {
    await once(socket, 'open', { signal });
    socket.send(JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression: ANALYSED_TEXT } }));
    const [reply] = await once(socket, 'message', { signal });
    return JSON.parse(reply).result.result.value;
  } finally {
    socket.terminate();
  }
}

/** Waits until an app that was started with `DEBUGGING` shows the example's analysis, and ends it. */
export async function expectAnalysedWindow(child, meanwhile = () => {}) {
  const exited = once(child, 'exit');
  let output = '';
  // Read to the end, since a full pipe would block the app.
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (data) => {
      output += data;
    });
  try {
    await expect(async () => {
      expect(output).toContain('ws://');
      expect(await analysedText(/ws:\/\/([^/]+)/.exec(output)[1]), output).toMatch(/rank 5/i);
    }).toPass({ timeout: 60_000 });
    meanwhile();
  } finally {
    child.kill();
    await exited;
  }
}
