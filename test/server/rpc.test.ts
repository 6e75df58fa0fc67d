import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decode, encode } from '../../src/shared/rpc/codec';
import { createPeer } from '../../src/shared/rpc/peer';

const roundTrip = (value) => decode(encode(value));

describe('the codec', () => {
  test('keeps what queries return', () => {
    const value = {
      times: Float64Array.of(0.1, Number.NaN, 2 ** 53 - 1),
      ranks: Int32Array.of(-1, 7),
      bytes: Uint8Array.of(1, 2, 3),
      range: { from: Number.NEGATIVE_INFINITY, to: Number.POSITIVE_INFINITY },
      byName: new Map([['größe', new Set([1])]]),
      nothing: [null, undefined, new Map(), {}],
    };
    expect(roundTrip(value)).toEqual(value);
  });

  test('keeps every number exactly, as a number', () => {
    const number = fc.oneof(fc.double(), fc.maxSafeInteger());
    fc.assert(
      fc.property(number, (value) => Object.is(roundTrip(value + 0), value + 0)),
      { seed: 1, numRuns: 2000 },
    );
  });

  test('sends only the viewed part of shared memory', () => {
    const column = new Uint32Array(new SharedArrayBuffer(1 << 20)).fill(5).subarray(10, 13);
    expect(encode(column).length).toBeLessThan(30);
    expect([...roundTrip(column)]).toEqual([5, 5, 5]);
  });

  test('gives a chunk a buffer of its own, so that it can be read as words', () => {
    const { chunk } = roundTrip({ a: 1, chunk: new Uint8Array(new SharedArrayBuffer(64)) });
    expect([chunk.byteOffset, chunk.buffer.byteLength]).toEqual([0, 64]);
  });
});

describe('two peers', () => {
  const connect = (services) => {
    const server = createPeer(services, (message) => client.receive(message));
    const client = createPeer({}, (message) => server.receive(message));
    return client;
  };

  test("pass on an error's message", async () => {
    const client = connect({ files: { read: () => Promise.reject(new Error('No such trace.')) } });
    await expect(client.call('files', 'read', [])).rejects.toThrow('No such trace.');
  });

  test("offer nothing but the services' methods", async () => {
    const client = connect({ files: { name: 'x' } });
    for (const [service, method] of [
      ['files', 'constructor'],
      ['files', 'name'],
      ['constructor', 'keys'],
    ])
      await expect(client.call(service, method, [])).rejects.toThrow('not found');
  });

  test('reject waiting calls when they part', async () => {
    const client = connect({ files: { read: () => new Promise(() => {}) } });
    const answer = client.call('files', 'read', []);
    client.close(new Error('Gone.'));
    await expect(answer).rejects.toThrow('Gone.');
  });
});
