import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch';

/** Runs CI's import check on a source tree of its own. `imports` gives what each file imports a type from. */
function checkImports(root, imports) {
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
  for (const [file, targets] of Object.entries(imports)) {
    const path = join(root, 'src', file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, targets.map((target, index) => `import type { T${index} } from '${target}';\n`).join(''));
  }
  const options = ['--config', resolve('.dependency-cruiser.cjs'), '--preserve-symlinks', 'src'];
  const { status, stdout } = spawnSync(resolve('node_modules/.bin/depcruise'), options, {
    cwd: root,
    encoding: 'utf8',
  });
  return {
    status,
    broken: [...stdout.matchAll(/error (\S+): src\/(\S+)/g)].map(([, rule, from]) => `${rule} ${from}`),
  };
}

test.extend({ folder: scratchFolder })(
  'the import check fails on each kind of forbidden import, and on no other',
  ({ folder }) => {
    const { status, broken } = checkImports(folder, {
      'shared/query/downwards.ts': ['../base/plain'],
      'shared/base/plain.ts': [],
      'shared/loose.ts': [],
      'shared/trace/upwards.ts': ['../view/plain'],
      'shared/view/plain.ts': [],
      'shared/search/sideways.ts': ['../view/plain'],
      'shared/text/node.ts': ['node:fs'],
      'shared/text/react.ts': ['react'],
      'shared/index/a.ts': ['./b'],
      'shared/index/b.ts': ['./a'],
      'shared/analysis/one/a.ts': ['../two/b'],
      'shared/analysis/one/b.ts': [],
      'shared/analysis/two/a.ts': ['../one/b'],
      'shared/analysis/two/b.ts': [],
      'main/cli/loose.ts': ['../../shared/loose'],
      'main/cli/electron.ts': ['electron'],
      'main/desktop/electron.ts': ['electron'],
      'renderer/app/engine.ts': ['../../main/desktop/electron'],
    });
    expect(status).toBeGreaterThan(0);
    expect(broken.sort()).toEqual([
      'circle-of-files shared/index/a.ts',
      'circle-of-folders shared/analysis/one',
      'circle-of-folders shared/analysis/two',
      'electron main/cli/electron.ts',
      'layers renderer/app/engine.ts',
      'layers shared/search/sideways.ts',
      'layers shared/trace/upwards.ts',
      'no-layer main/cli/loose.ts',
      'node shared/text/node.ts',
      'window shared/text/react.ts',
    ]);
  },
);
