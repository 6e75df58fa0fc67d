import { expect, test } from 'vitest';
import { EngineChannel } from '../../src/renderer/store/worker/engine-channel';
import { createPeer } from '../../src/shared/rpc/peer';
import { TRACE_CLOSED } from '../../src/shared/rpc/protocol';

const key = { kind: 'directory', block: 0 };

/** Connects the channel to an engine that has only `chunks`. Resolves when that has been called. */
function connect(channel, chunks) {
  const { port1, port2 } = new MessageChannel();
  const peer = createPeer({ engine: { chunks } }, (message) => port1.postMessage(message));
  channel.connect(port2, 'handle');
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(void peer.receive(data));
  });
}

test('a request outlives an engine that is silent, and one that has closed the trace', async () => {
  const channel = new EngineChannel();
  const answer = channel.chunks([key]);
  await connect(channel, () => new Promise(() => {}));
  await connect(channel, () => Promise.reject(new Error(TRACE_CLOSED)));
  await new Promise((resolve) => setTimeout(resolve, 20));
  await connect(channel, async (handle, keys) => [handle, ...keys]);
  expect(await answer).toEqual(['handle', key]);
});

test('any other failure is passed on', async () => {
  const channel = new EngineChannel();
  connect(channel, () => Promise.reject(new Error('The trace has no block 0.')));
  await expect(channel.chunks([key])).rejects.toThrow('no block 0');
});
