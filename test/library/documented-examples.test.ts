import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { example, isolatedEnvironment } from '../support/command';
import { inScratchFolder } from '../support/open-trace';

const examples = [
  ...readFileSync('docs/library.md', 'utf8').matchAll(
    /^## (.+)\n\n```js\n([^`]*(?:`[^`]+`[^`]*)*?)```\n\n```text\n([^`]+)```/gm,
  ),
];

it('finds every example', () => {
  expect(examples).toHaveLength(readFileSync('docs/library.md', 'utf8').split('```js').length - 1);
});

it.each(examples.map((match) => match.slice(1)))('%s', (_, script, printed) =>
  inScratchFolder((folder) => {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(resolve('.'), join(folder, 'node_modules/idlewave'), 'junction');
    writeFileSync(join(folder, 'script.mjs'), script);
    const env = isolatedEnvironment(folder);
    expect(execFileSync(process.execPath, [join(folder, 'script.mjs'), example], { env, encoding: 'utf8' })).toBe(
      printed,
    );
  }),
);
