import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures';
import { settled } from './timeline-tools';
import { analysed } from './workbench-steps';

test.use({ viewport: { width: 1000, height: 700 } });

test('a long legend counts what it hides, and shows all when it is pointed at', async ({ openInBrowser, folder }) => {
  const names = [...'abcdefgh'].map((letter) => `integrate_the_equations_of_motion_${letter}_over_one_time_step`);
  const events = names.map((name, at) => ({ name, ph: 'X', pid: 1, tid: 1, ts: 100 * at, dur: 100 - at }));
  writeFileSync(join(folder, 'long.json'), JSON.stringify(events));
  const page = await analysed(openInBrowser(join(folder, 'long.json')));
  await settled(page);
  const legend = page.getByRole('list', { name: 'Legend' });
  const shown = legend.locator('.name:visible');
  await expect(shown.last()).toHaveText('Critical path');
  const hidden = Number.parseInt(await legend.getByRole('button', { name: /^\+\d more$/ }).textContent(), 10);
  await expect(shown).toHaveText([...names.slice(0, -hidden), 'Critical path']);
  expect(await legend.evaluate((list) => list.scrollHeight - list.clientHeight)).toBe(0);

  await legend.hover();
  await expect(shown).toHaveText([...names, 'Critical path']);
});
