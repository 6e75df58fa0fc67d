import { once } from 'node:events';
import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { dirname, join } from 'node:path';
import { test as base, expect } from 'vitest';
import { WebSocket } from 'ws';
import { createUserData } from '../../src/main/user-data/user-data';
import { createPeer } from '../../src/shared/rpc/peer';
import { example, isolatedEnvironment, run, serve, served, start } from '../support/command';
import { scratchFolder } from '../support/scratch';

const test = base.extend({
  folder: scratchFolder,
  /** Serves `open`, which has a trace and three ways out to `closed`. */
  server: async ({ folder }, use) => {
    for (const copy of ['open/run', 'open/linked-events', 'closed', 'open-too'])
      cpSync(dirname(example), join(folder, copy), { recursive: true });
    symlinkSync(join(folder, 'closed'), join(folder, 'open/linked-folder'));
    mkdirSync(join(folder, 'open/linked-anchor'));
    symlinkSync(join(folder, 'closed/traces.otf2'), join(folder, 'open/linked-anchor/traces.otf2'));
    rmSync(join(folder, 'open/linked-events/traces/3.evt'));
    symlinkSync(join(folder, 'closed/traces/3.evt'), join(folder, 'open/linked-events/traces/3.evt'));
    const server = await serve(['--folder', join(folder, 'open')], folder);
    await use(server);
    await server.stop();
  },
});

async function request(address, options = {}) {
  const [response] = await once(get(address, options), 'response');
  return response.resume();
}

async function connect(address, headers = {}) {
  const socket = new WebSocket(`${address}rpc`.replace('http', 'ws'), { headers });
  const peer = createPeer({ viewer: { onTraceEvent() {} } }, (message) => socket.send(message));
  socket.on('message', peer.receive);
  await once(socket, 'open');
  return { socket, call: peer.call };
}

test('answers only with the token, from its own host and origin', async ({ server: { address } }) => {
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{36}\/$/);
  const page = await request(address);
  expect(page.statusCode).toBe(200);
  expect(page.headers['content-security-policy']).toContain("script-src 'self';");
  expect(page.headers['set-cookie']).toBeUndefined();

  const { origin } = new URL(address);
  for (const [refused, headers] of [
    [`${origin}/`, {}],
    [`${origin}/${'0'.repeat(36)}/`, {}],
    [address.replace(/\/$/, 'x/'), {}],
    [address, { host: 'rebound.example' }],
    [address, { host: 'localhost.rebound.example' }],
    [address, { origin: 'http://other.example' }],
    [address, { origin: 'http://127.0.0.1:1' }],
  ]) {
    expect((await request(refused, { headers })).statusCode).toBe(403);
    await expect(connect(refused, headers)).rejects.toThrow('403');
  }

  const throughTunnel = { host: 'localhost:9000', origin: 'http://localhost:9000' };
  expect((await request(address, { headers: throughTunnel })).statusCode).toBe(200);
  expect((await connect(address, throughTunnel)).socket.extensions).toBe('permessage-deflate');
});

test('serves nothing outside its folders', async ({ server: { address }, folder }) => {
  const { call } = await connect(address);
  const open = (path) => call('engine', 'open', [path, `${folder}/${path}`]);
  expect((await call('catalogue', 'listTraces', [])).paths).toContain(join(folder, 'open/run/traces.otf2'));
  await open('open/run');
  await open('open/run/traces.otf2');
  expect(await open('open/run#ranks=0-3')).toMatchObject({ name: 'run (ranks 0-3)' });
  for (const path of [
    'closed#ranks=0-3',
    'closed',
    'open/../closed',
    'open-too',
    'no-such-folder',
    'open/linked-folder/traces.otf2',
    'open/linked-anchor',
    'open/linked-events/traces.otf2',
  ])
    await expect(open(path), path).rejects.toThrow('not among the traces');
  await expect(call('userData', 'traceKey', [join(folder, 'closed/traces.otf2')])).rejects.toThrow('outside');
  await run(['profile', join(folder, 'closed')], folder);
  const { traces } = await call('cache', 'cachedTraces', []);
  expect(new Set(traces.map(({ name }) => name))).toEqual(new Set(['run', 'run (ranks 0-3)']));

  for (const way of ['../../package.json', '..%2f..%2fpackage.json', '%'])
    expect((await request(address, { path: new URL(address).pathname + way })).statusCode).toBe(404);
});

test('neither shows nor forgets what the user had open outside its folders', async ({ server, folder }) => {
  const [inside, outside, linked] = ['open/run', 'closed', 'open/linked-folder'].map((path) => join(folder, path));
  const own = createUserData({ folder: isolatedEnvironment(folder).IDLEWAVE_DATA });
  const tabs = [[outside], [inside, outside], [`${inside}#to=1,5`], [inside], [`${inside}#ranks=0-3`]];
  const recent = [outside, linked, inside, join(folder, 'deleted')];
  const runParameters = { [outside]: { n: 1 }, [inside]: { n: 2 } };
  await own.changeWorkspace({ tabs, activeTab: 4, recent, seriesRuns: [outside, inside], runParameters });

  const { call } = await connect(server.address);
  const { value } = await call('userData', 'readWorkspace', []);
  expect(value).toEqual({
    theme: 'system',
    tabs: tabs.slice(3),
    activeTab: 1,
    recent: [inside],
    seriesRuns: [inside],
    runParameters: { [inside]: { n: 2 } },
  });
  expect(await call('userData', 'addRecent', [inside])).toEqual([inside]);
  await call('userData', 'changeWorkspace', [{ tabs: [[inside]], activeTab: 0, seriesRuns: [], runParameters: {} }]);
  expect((await call('userData', 'readWorkspace', [])).value.tabs).toEqual([[inside]]);

  expect((await own.readWorkspace()).value).toEqual({
    theme: 'system',
    seriesRuns: [outside],
    runParameters: { [outside]: { n: 1 } },
    tabs,
    activeTab: 4,
    recent: [inside, outside, linked, join(folder, 'deleted')],
  });
});

test('a folder of event files does not give away the archive around it', async ({ folder }) => {
  cpSync(dirname(example), folder, { recursive: true });
  const server = await serve(['--folder', join(folder, 'traces')], folder);
  const { call } = await connect(server.address);
  await expect(call('engine', 'open', ['a', join(folder, 'traces')])).rejects.toThrow('not among the traces');
  await server.stop();
});

test('outlives a garbled message, and keeps its port from a second server', async ({ server: { address }, folder }) => {
  const { socket } = await connect(address);
  socket.send('not a call');
  await once(socket, 'close');
  expect((await request(address)).statusCode).toBe(200);

  const second = await run(['serve', '--port', new URL(address).port], folder);
  expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining('is in use') });
});

test('answers every request for a file, however odd', async ({ server: { address } }) => {
  for (const [headers, status] of [
    [{ range: 'bytes=500-100' }, 416],
    [{ range: 'bytes=99999999-' }, 416],
    [{ range: 'bytes=0-9' }, 206],
    [{ range: 'lines=-' }, 200],
    [{ 'if-match': '"other"' }, 412],
    [{ 'accept-encoding': ';;q=', 'if-modified-since': 'never' }, 200],
  ])
    expect((await request(address, { headers })).statusCode, JSON.stringify(headers)).toBe(status);
  for (const way of ['%00', 'assets', 'index.html/', 'a'.repeat(5000)])
    expect((await request(address + way)).statusCode).toBe(404);
  expect((await request(address, { method: 'DELETE' })).statusCode).toBe(404);
});

test('outlives calls with wrong arguments', async ({ server, folder }) => {
  const { call } = await connect(server.address);
  await call('engine', 'open', ['a', join(folder, 'open/run')]);
  const methods = {
    engine: 'chunks answersToDraw query task simulate replay packRun cancel open close',
    userData: Object.keys(createUserData({ folder })).join(' '),
    cache: 'freeCachedTrace',
    series: 'findRuns',
  };
  const tiles = [-1, 0.5, 1e308, Number.NaN, 'x'].flatMap((odd) => [
    [{ kind: 'summary', block: 0, level: odd, x: 0 }],
    [{ kind: 'summary', block: 0, level: 10, x: odd }],
    [{ kind: 'events', block: 0, tile: odd }],
    [{ kind: 'directory', block: odd }],
  ]);
  await Promise.allSettled(tiles.map((keys) => call('engine', 'chunks', ['a', keys])));
  for (const [service, names] of Object.entries(methods))
    for (const name of names.split(' '))
      await Promise.allSettled(
        [[], [null, null, null], ['a', 'search', 7, 7], ['a', {}, [{}]], [{}, []]].map((wrong) =>
          call(service, name, wrong),
        ),
      );
  expect((await request(server.address)).statusCode).toBe(200);
  expect(await server.stop()).toMatchObject({ status: 143, stderr: '' });
});

test.skipIf(process.platform === 'win32')('outlives an error that nothing catches', async ({ folder }) => {
  writeFileSync(join(folder, 'fault.cjs'), "process.on('SIGUSR2', () => Promise.reject(new Error('Unforeseen.')));");
  const started = start(['serve', '--port', '0'], folder, { NODE_OPTIONS: `--require "${join(folder, 'fault.cjs')}"` });
  const server = await served(started);
  await request(server.address);
  started.child.kill('SIGUSR2');
  expect(await once(started.child.stderr, 'data')).toEqual(['idlewave: A request failed: Unforeseen.\n']);
  expect((await request(server.address)).statusCode).toBe(200);
  await server.stop();
});
