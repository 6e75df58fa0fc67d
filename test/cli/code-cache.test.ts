import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { isolatedEnvironment } from '../support/command';
import { inScratchFolder } from '../support/open-trace';

/** Prints, for each module that comes with bytecode, whether V8 refused it. */
const watcher = `
  const vm = require('node:vm');
  vm.Script = class extends vm.Script {
    constructor(source, options) {
      super(source, options);
      if (options?.cachedData) require('node:fs').writeSync(1, 'refused: ' + this.cachedDataRejected + '\\n');
    }
  };`;

test('a command runs on the bytecode of the build, and without it if that is damaged', () =>
  inScratchFolder((folder) => {
    for (const path of ['bin', 'out/main']) cpSync(path, join(folder, path), { recursive: true });
    writeFileSync(join(folder, 'watcher.cjs'), watcher);
    const info = () => {
      const words = ['-r', './watcher.cjs', 'bin/idlewave.js', 'profile', resolve('examples/halo-chain')];
      const output = execFileSync(process.execPath, words, {
        cwd: folder,
        env: isolatedEnvironment(folder),
      }).toString();
      const marks = /^refused: \w+\n/gm;
      return { verdicts: new Set(output.match(marks)), report: output.replace(marks, '') };
    };
    const { verdicts, report } = info();
    expect(verdicts).toEqual(new Set(['refused: false\n']));
    expect(report).toContain('MPI_');

    for (const name of readdirSync(join(folder, 'out/main')))
      if (name.endsWith('.cache')) writeFileSync(join(folder, 'out/main', name), 'x'.repeat(100));
    expect(info()).toEqual({ verdicts: new Set(['refused: true\n']), report });
  }));
