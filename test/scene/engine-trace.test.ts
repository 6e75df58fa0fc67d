import { expect, test, vi } from 'vitest';
import { Listeners } from '../../src/renderer/host/listeners';
import { EngineTrace } from '../../src/renderer/store/engine-trace';

function openWith(engine) {
  const resets = new Listeners();
  const host = { engine, onTraceEvent: () => () => {}, onEngineReset: resets.add };
  const listener = { onOpened: vi.fn(), onEvent: vi.fn() };
  return { trace: new EngineTrace(host, 'run.otf2', listener), listener, reset: resets.emit };
}

test('after an engine reset, the trace is opened again and a waiting request is repeated', async () => {
  const failures = [];
  const engine = {
    open: vi.fn(async () => ({ id: 'a' })),
    query: vi
      .fn(async () => Uint8Array.of(1))
      .mockImplementationOnce(() => new Promise((_, fail) => failures.push(fail))),
  };
  const { trace, listener, reset } = openWith(engine);
  const answer = trace.query('info', {}, {});
  await vi.waitUntil(() => failures.length > 0, { timeout: 30_000 });
  reset();
  failures[0](new Error('The engine stopped.'));
  expect(await answer).toEqual(Uint8Array.of(1));
  expect(engine.open).toHaveBeenCalledTimes(2);
  expect(listener.onEvent).not.toHaveBeenCalled();
});

test('any other failure is reported once', async () => {
  const { trace, listener } = openWith({ open: () => Promise.reject(new Error('No such file.')) });
  await expect(trace.query('info', {}, {})).rejects.toThrow('No such file.');
  expect(listener.onEvent.mock.calls).toEqual([[{ type: 'failed', message: 'No such file.' }]]);
});
