import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join, resolve } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { test as base, expect } from 'vitest';
import { watchedFetch } from '../../src/main/cli/window/watched-fetch';
import { run, served, start, watched } from '../support/command';
import { scratchFolder } from '../support/scratch';

const test = base
  .extend({
    folder: scratchFolder,
    /** `await listen(handler)` gives a server on this machine, with its `address`. */
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    listen: async ({}, use) => {
      const servers = [];
      await use(async (handler) => {
        const server = createServer(handler);
        servers.push(server);
        await once(server.listen(0, '127.0.0.1'), 'listening');
        return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}/` });
      });
      for (const server of servers) server.close().closeAllConnections();
    },
  })
  .skipIf(process.platform !== 'linux');

const script = (text) => `#!/bin/sh\n${text}\n`;

function withElectron(folder, text) {
  writeFileSync(join(folder, 'electron'), script(text), { mode: 0o755 });
  return { DISPLAY: ':0', ELECTRON_OVERRIDE_DIST_PATH: folder };
}

/** An installation with the real electron package and its installer, which expects `zip` as the binary. */
function install(folder, zip) {
  const electron = join(folder, 'node_modules/electron');
  mkdirSync(electron, { recursive: true });
  for (const path of ['bin', 'out/main']) cpSync(path, join(folder, path), { recursive: true });
  for (const name of ['index.js', 'install.js', 'package.json'])
    cpSync(join('node_modules/electron', name), join(electron, name));
  for (const path of [
    'out/renderer',
    'examples',
    ...['piscina', '@electron', '@electron-internal'].map((name) => `node_modules/${name}`),
  ])
    symlinkSync(resolve(path), join(folder, path));
  const { version } = JSON.parse(readFileSync(join(electron, 'package.json'), 'utf8'));
  const checksums = {
    [`electron-v${version}-linux-${process.arch}.zip`]: createHash('sha256').update(zip).digest('hex'),
  };
  writeFileSync(join(electron, 'checksums.json'), JSON.stringify(checksums));
  return (environment, ...words) =>
    watched(
      spawn(process.execPath, [join(folder, 'bin/idlewave.js'), ...words], {
        env: { PATH: process.env.PATH, HOME: folder, DISPLAY: ':0', ...environment },
      }),
    );
}

test('a failed download says why and is not repeated, until a proxy is set', async ({ folder, listen }) => {
  const zip = zipSync({ electron: [strToU8(script('echo the window')), { os: 3, attrs: 0o100755 << 16 }] });
  const idlewave = install(folder, zip);
  let tries = 0;
  const mirror = await listen((request) => ++tries && request.socket.destroy());
  const fallBack = async (...words) =>
    (await (await served(idlewave({ ELECTRON_MIRROR: mirror.url }, ...words))).stop()).stderr;
  expect(await fallBack()).toMatch(/The download of Electron failed: other side closed\. .*HTTPS_PROXY/);
  expect([await fallBack(), tries]).toEqual([expect.stringContaining('last download of Electron failed: other'), 1]);
  await fallBack('--download-electron');
  expect(tries).toBe(2);

  const file = join(folder, '.cache/idlewave/traces/electron-download.json');
  for (const [hours, expected] of [
    [23, 2],
    [25, 3],
  ]) {
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), time: Date.now() - hours * 36e5 }));
    await fallBack();
    expect(tries).toBe(expected);
  }

  const proxy = await listen((_, response) => response.end(zip));
  proxy.on('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(proxy.address().port, '127.0.0.1')).pipe(socket.on('error', () => {}));
  });
  expect(await idlewave({ ELECTRON_MIRROR: mirror.url, http_proxy: proxy.url }).finished).toMatchObject({
    status: 0,
    stdout: 'the window\n',
  });
});

test('a download may be slow, but not silent', async ({ listen }) => {
  const { url } = await listen(async (request, response) => {
    for (const _ of 'slowly') await new Promise((done) => response.write('.', () => setTimeout(done, 100)));
    if (request.url === '/whole') response.end();
  });
  const text = async (path) => (await watchedFetch(fetch, 500)(url + path)).text();
  await Promise.all([
    expect(text('whole')).resolves.toBe('......'),
    expect(text('stuck')).rejects.toThrow('nothing arrived for 0.5 s'),
  ]);
});

test('a missing library is named', async ({ folder }) => {
  const loader = 'echo "electron: error while loading shared libraries: libnss3.so: cannot open" >&2; exit 127';
  const { stderr } = await (await served(start([], folder, withElectron(folder, loader)))).stop();
  expect(stderr).toContain('Electron needs the library libnss3.so, which is missing, so open this address');
});

test('Electron gets no address on its command line, and nothing but paths after "--"', async ({ folder }) => {
  const environment = withElectron(folder, 'echo "$@"; echo "$IDLEWAVE_ADDRESSES"');
  const { stdout } = await run(['http://127.0.0.1:1/token/', folder], folder, environment);
  const [words, addresses] = stdout.split('\n');
  expect(words).not.toContain('token');
  expect([words.split(' -- ')[1], addresses]).toEqual([folder, 'http://127.0.0.1:1/token/']);
});
