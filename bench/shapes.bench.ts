import { join } from 'node:path';
import { inScratchFolder } from '../test/support/open-trace';
import { test } from '../test/window/fixtures';
import { openPanel } from '../test/window/workbench-steps';
import { shapes } from './inputs/shapes';
import { timeCommand, timeReference } from './support/measure';
import { print, ratio, seconds } from './support/print';
import { answered, explore, findingsShown, secondsTo } from './support/window';

const commandsOn = (run, folder) => ({
  analyze: ['analyze', run, '--json'],
  profile: ['profile', run],
  search: ['search', run, 'dur>1us'],
  render: ['render', run, '-o', join(folder, 'figure.svg')],
  replay: ['replay', run, '--json'],
  compare: ['compare', run, run],
  convert: ['convert', run, '-o', join(folder, 'copy/traces.otf2')],
});

const panels = [
  ...['Functions', 'Call tree', 'Flame graph', 'Rank summary', 'Activity', 'Histogram', 'Message matrix'],
  ...['Message sizes', 'Waits', 'Wait matrix', 'Critical path', 'Delay costs', 'Iterations', 'Efficiency', 'Colours'],
];

// Every feature on runs that nothing was tuned to. Each command starts with an empty cache.
for (const [name, write] of Object.entries(shapes)) {
  test(`every feature on ${name}`, async ({ folder, openInBrowser }) => {
    await write(folder);
    const run = join(folder, 'run');
    const reference = await timeReference(join(run, 'traces.otf2'));
    const rows = {};
    for (const [command, words] of Object.entries(commandsOn(run, folder)))
      rows[command] = ratio((await inScratchFolder((cache) => timeCommand(words, cache))).seconds, reference);

    const page = await openInBrowser(run);
    for (const mark of ['first-picture', 'analysed']) rows[mark] = ratio(await secondsTo(page, mark), reference);
    await findingsShown(page);
    const { script, sharp } = await explore(page);
    rows['a gesture, 95%'] = `sharp after ${seconds(sharp)}, ${seconds(script)} of script a frame`;
    await page.keyboard.press('0');
    for (const title of panels) {
      const start = performance.now();
      await answered(await openPanel(page, title));
      rows[title] = seconds((performance.now() - start) / 1000);
    }
    print(`Every feature on ${name}, R = ${seconds(reference)}`, rows);
  });
}
