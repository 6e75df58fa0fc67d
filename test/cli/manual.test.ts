import { readdirSync, readFileSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { commands } from '../../src/main/cli/commands';

const pages = readdirSync('docs').filter((name) => name.endsWith('.md'));
const documented = new Set(pages.flatMap((name) => readFileSync(`docs/${name}`, 'utf8').match(/--[a-z-]+/g) ?? []));

test.each(commands)('the manual names every option of $name', { timeout: 60_000 }, async ({ name, load }) => {
  const command = new Command(name);
  (await load()).define(command);
  const options = command.createHelp().visibleOptions(command);
  expect(options.filter(({ long }) => !documented.has(long)).map(({ long }) => long)).toEqual([]);
});
