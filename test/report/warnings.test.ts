import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { example, run } from '../support/command';
import { writeDamagedExample } from '../support/damaged-example';

vi.setConfig({ testTimeout: 60_000 });

const folder = mkdtempSync(join(tmpdir(), 'idlewave-'));
const damaged = writeDamagedExample(folder);
const BOTH = /Event files are missing.*The trace is cut short/s;

afterAll(() => rmSync(folder, { recursive: true }));

async function warningsOf(...words) {
  const { status, stdout, stderr } = await run([...words, '--json'], folder);
  expect(status, stderr).toBe(0);
  const { warnings } = JSON.parse(stdout);
  for (const warning of warnings) expect(stderr.split(`Warning: ${warning}\n`)).toHaveLength(2);
  return warnings;
}

test.each([
  ['info'],
  ['analyze'],
  ['profile'],
  ['search', 'compute'],
  ['series', example],
  ['model', example, '--set', 'n=1,2'],
  ['compare', example],
  ['bounds'],
  ['index', '-o', join(folder, 'index')],
])('%s gives the warnings of a damaged trace, on standard error and in its JSON', async (command, ...words) => {
  expect((await warningsOf(command, damaged, ...words)).join('\n')).toMatch(BOTH);
});

test('a whole trace has no warnings, and those of several traces name their trace', async () => {
  expect(await warningsOf('profile', example)).toEqual([]);
  const warnings = await warningsOf('compare', example, damaged);
  expect(warnings.filter((warning) => !warning.startsWith(`${damaged}: `))).toEqual([]);
  expect(warnings.join()).toContain('Unmatched messages');
});

test('the text and the HTML of analyze have the warnings once', async () => {
  const page = join(folder, 'report.html');
  const { stdout, stderr } = await run(['analyze', damaged, '--html', page], folder);
  expect(stderr).toBe('');
  for (const report of [stdout, readFileSync(page, 'utf8')]) {
    expect(report).toMatch(BOTH);
    expect(report).not.toContain(folder);
    expect(report.split('Event files are missing')).toHaveLength(2);
  }
});

test('a figure shows the warnings, within the height that was asked for', async () => {
  const { stdout, stderr } = await run(['render', damaged, '-o', '-', '--height', '300'], folder);
  expect(stderr).toMatch(BOTH);
  expect(stdout).toMatch(/height="300".*<text[^>]*>Warning: Missing files.*<text[^>]*>Warning: Truncated files/s);
  expect((await run(['render', example, '-o', '-'], folder)).stdout).not.toContain('Warning');
});

test('a written trace keeps the warnings of its source, also when it is cut or converted again', async () => {
  const [otf2, json, part] = ['copy', 'copy.json', 'part'].map((name) => join(folder, name));
  for (const [source, target, ...cut] of [
    [damaged, otf2, '--from', '0.6'],
    [otf2, json],
    [json, part, '--from', '0.1', '--ranks', '0-1'],
  ]) {
    expect((await warningsOf('convert', source, '-o', target, ...cut)).join('\n')).toMatch(BOTH);
    const carried = await warningsOf('profile', target);
    expect(carried.join('\n')).toMatch(BOTH);
    expect(carried.filter((warning) => warning.includes('Event files are missing'))).toHaveLength(1);
  }
});

test('a replayed run keeps the warnings of the measured one', async () => {
  const replayed = join(folder, 'replayed');
  expect((await warningsOf('replay', damaged, '-o', replayed)).join('\n')).toMatch(BOTH);
  expect((await warningsOf('profile', replayed)).join('\n')).toMatch(BOTH);
});
