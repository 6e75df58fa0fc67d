import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test as base, expect, vi } from 'vitest';
import { example, run } from '../support/command';
import { scratchFolder } from '../support/scratch';

const test = base.extend({ folder: scratchFolder });
const hostileNames = resolve('test/fixtures/hostile-names/traces.otf2');
vi.setConfig({ testTimeout: 60_000 });

test('render draws a saved view, also of another run, and options override it', async ({ folder }) => {
  const view = join(folder, 'wave.idlewave');
  const saved = { seconds: { from: 0.62, to: 0.7 }, ranks: [4, 5, 6], search: 'injected' };
  writeFileSync(view, JSON.stringify({ format: 'idlewave view', version: 1, view: saved }));
  const ranksIn = ({ stdout }) => stdout.match(/(?<=>Rank )\d+/g).map(Number);
  const render = (...words) => run(['render', ...words, '--view', view, '-o', '-'], folder);

  const own = await render(example);
  expect(ranksIn(own)).toEqual([4, 5, 6]);
  expect(own.stdout).toMatch(/>650 ms<.*Short matches of injected/s);
  const overridden = await render(example, '--ranks', '0-1', '--overlays', 'none');
  expect(ranksIn(overridden)).toEqual([0, 1]);
  expect(overridden.stdout).not.toContain('Critical path');
  const other = await render(hostileNames);
  expect(ranksIn(other)).toEqual([0, 1, 2, 3]);
  expect(other.stderr).toMatch(/lies outside this run.*none of the view's ranks/s);
});

test('render replaces only its own figures, and a failure leaves them as they were', async ({ folder }) => {
  const path = join(folder, 'figure.svg');
  const render = (...words) => run(['render', example, '-o', path, ...words], folder);
  writeFileSync(path, '<svg>my drawing</svg>');
  expect(await render()).toMatchObject({ status: 1, stderr: expect.stringContaining('--force') });
  expect(readFileSync(path, 'utf8')).toBe('<svg>my drawing</svg>');
  expect((await render('--force')).status).toBe(0);
  expect((await render('--title', 'Second')).status).toBe(0);
  expect((await render('--ranks', '99')).status).toBe(1);
  expect(readFileSync(path, 'utf8')).toContain('>Second<');
  expect((await render('-o', join(folder, 'figure.png'))).status).toBe(2);
  expect(readdirSync(folder).sort()).toEqual(['cache', 'figure.svg']);
});

test('analyze --html writes one page with a picture of each finding', async ({ folder }) => {
  const path = join(folder, 'report.html');
  const { stdout } = await run(['analyze', example, '--html', path, '--json'], folder);
  const page = readFileSync(path, 'utf8');
  const articles = page.slice(page.indexOf('<h2>Findings')).match(/<article.*?<\/article>/gs);
  expect(articles).toHaveLength(JSON.parse(stdout).findings.length);
  expect(articles[0]).toMatch(/Idle wave from rank 5.*<svg.*injected_delay/s);
  expect(page).not.toMatch(/<script|<link|\bsrc="|href="(?!data:|#)|url\(/);

  const { stdout: hostile } = await run(['analyze', hostileNames, '--html'], folder);
  expect(hostile).toMatch(/^<!doctype html>.*&#60;img src=x onerror=alert\(1\)&#62;.*<\/html>\n$/s);
  expect(hostile).not.toContain('<img');
});

test('a trace without messages gets its page too, with the reasons for what is missing', async ({ folder }) => {
  const trace = join(folder, 'trace.json');
  writeFileSync(trace, JSON.stringify([{ name: 'solve', ph: 'X', ts: 0, dur: 100, pid: 0, tid: 0 }]));
  const { status, stdout } = await run(['analyze', trace, '--html'], folder);
  expect(status).toBe(0);
  expect(stdout).toMatch(/<svg.*>solve<.*Not available/s);
});
