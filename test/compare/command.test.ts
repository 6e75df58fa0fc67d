import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { example, run } from '../support/command';
import { inScratchFolder } from '../support/open-trace';

function writeRun(folder, name, length) {
  const call = (name, ts, dur) => ({ name, ph: 'X', pid: 1, tid: 1, ts, dur });
  const path = join(folder, `${length}.json`);
  writeFileSync(
    path,
    JSON.stringify([call('read', 0, 900), call(name, 1000, length), call('write', 1100 + length, 900)]),
  );
  return path;
}

test('compare prints the documented JSON, and says when nothing differs', { timeout: 60_000 }, () =>
  inScratchFolder(async (folder) => {
    const [a, b] = [writeRun(folder, 'operator=', 500), writeRun(folder, 'assign', 2500)];
    const [paired, refused, same] = await Promise.all([
      run(['compare', a, b, '--pair', 'operator==assign', '--json'], folder),
      run(['compare', a, b, '--pair', 'read=write'], folder),
      run(['compare', example, example], folder),
    ]);
    const result = JSON.parse(paired.stdout);
    expect(result.seconds).toEqual([0.0025, 0.0045]);
    expect(result.regions[0]).toMatchObject({ name: 'operator=', exclusive: [0.0005, 0.0025] });
    expect(result.firstDivergence).toMatchObject({ rank: 0, region: 'operator=', start: [0.001, 0.001] });
    expect(refused).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('cannot apply') });
    expect(same.stdout).toMatch(/No single call stands out.*No function differs/s);
  }),
);

test('--fail-above prints the causes, and has a status of its own', { timeout: 60_000 }, () =>
  inScratchFolder(async (folder) => {
    const runs = [writeRun(folder, 'solve', 500), writeRun(folder, 'solve', 750)];
    const [above, below, bare] = await Promise.all(
      ['9%', '11 %', '9'].map((limit) => run(['compare', ...runs, '--fail-above', limit], folder)),
    );
    expect(above).toMatchObject({ status: 3, stdout: expect.stringContaining('B spends more time in solve') });
    expect(above.stderr).toContain('above the limit of 9%');
    expect([below.status, bare.status]).toEqual([0, 2]);
  }),
);

test('render stacks two runs on an axis that is long enough for both', { timeout: 60_000 }, () =>
  inScratchFolder(async (folder) => {
    const { stdout } = await run(
      ['render', writeRun(folder, 'solve', 500), writeRun(folder, 'solve', 2500), '-o', '-'],
      folder,
    );
    expect(stdout).toMatch(/A: 500\.json.*B: 2500\.json/s);
    expect(stdout).toMatch(/>4(\.0)? ms</);
  }),
);
