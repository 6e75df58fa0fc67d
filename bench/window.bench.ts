import { inScratchFolder } from '../test/support/open-trace';
import { seededRandom } from '../test/support/random';
import { expect, test } from '../test/window/fixtures';
import { launchElectron } from '../test/window/runtimes';
import { medians, memoryOfTree, quantile, timeReference } from './support/measure';
import { gigabytes, perEvent, print, ratio, seconds } from './support/print';
import { chosenWorkloads, withWorkload } from './support/workloads';

const GESTURES = 20;
const NOTCHES = 4;

/** Seconds from `idlewave:open` to another of the window's marks. */
async function secondsTo(page, mark) {
  const elapsed = await page.waitForFunction(
    (name) => {
      const [open, end] = ['open', name].map((each) => performance.getEntriesByName(`idlewave:${each}`)[0]);
      return end && end.startTime - open.startTime;
    },
    mark,
    { polling: 250, timeout: 0 },
  );
  return (await elapsed.jsonValue()) / 1000;
}

/** Runs in the page: turns the wheel once a frame, and gives the milliseconds from the last notch to a sharp picture. */
async function turnWheel({ at, deltaY, shiftKey, notches }) {
  const rows = document.querySelector('.timeline-rows');
  const { left, top, width, height } = rows.getBoundingClientRect();
  const nextFrame = () => new Promise(requestAnimationFrame);
  const event = {
    clientX: left + at * width,
    clientY: top + height / 2,
    deltaY,
    shiftKey,
    bubbles: true,
    cancelable: true,
  };
  let last = 0;
  for (let notch = 0; notch < notches; notch++) {
    last = performance.now();
    rows.dispatchEvent(new WheelEvent('wheel', event));
    await nextFrame();
  }
  if (rows.ariaBusy === 'true')
    await new Promise((resolve) =>
      new MutationObserver(() => rows.ariaBusy === 'false' && resolve()).observe(rows, { attributes: true }),
    );
  return performance.now() - last;
}

/** Zooms in by 4 at a random place and pans, by turns, from the whole run to a millionth of it. */
async function explore(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const scriptSeconds = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ScriptDuration').value;
  const random = seededRandom(1);
  const [script, sharp] = [[], []];
  for (let gesture = 0; gesture < GESTURES; gesture++) {
    const shiftKey = gesture % 2 === 1;
    const before = await scriptSeconds();
    sharp.push(
      (await page.evaluate(turnWheel, {
        at: 0.1 + 0.8 * random(),
        deltaY: shiftKey ? 150 : -125,
        shiftKey,
        notches: NOTCHES,
      })) / 1000,
    );
    // The notches' frames, and the one that shows the sharp picture.
    script.push(((await scriptSeconds()) - before) / (NOTCHES + 1));
    await page.waitForTimeout(400);
  }
  return { script: quantile(script, 0.94), sharp: quantile(sharp, 0.94), usuallySharp: quantile(sharp, 0.5) };
}

async function measure(anchor, folder, display) {
  const reference = await timeReference(anchor);
  const app = await launchElectron([anchor], folder, display);
  let memory = 0;
  const watch = setInterval(() => {
    memory = Math.max(memory, memoryOfTree(app.process().pid));
  }, 1000);
  const page = await app.firstWindow();
  const [picture, analysed, stored] = [
    await secondsTo(page, 'first-picture'),
    await secondsTo(page, 'analysed'),
    await secondsTo(page, 'stored'),
  ];
  await expect(page.getByText(/Idle wave from|This run is healthy/).first()).toBeVisible({ timeout: 600_000 });
  const storedBytes = (await page.evaluate(() => navigator.storage.estimate())).usage;
  const gestures = await explore(page);
  clearInterval(watch);
  await page.keyboard.press('0');
  await page.waitForTimeout(1500);
  await app.close();

  const again = await launchElectron([anchor], folder, display);
  const reopened = await secondsTo(await again.firstWindow(), 'first-picture');
  await again.close();
  return { reference, picture, analysed, stored, storedBytes, memory, reopened, ...gestures };
}

for (const name of chosenWorkloads) {
  test(`the window on ${name}`, ({ display }) =>
    withWorkload(name, async ({ anchor, truth }) => {
      const m = await medians(() => inScratchFolder((folder) => measure(anchor, folder, display)));
      print(`The window on ${name}: R = ${seconds(m.reference)}`, {
        'first picture': ratio(m.picture, m.reference),
        'waves and critical path': ratio(m.analysed, m.reference),
        'stored in IndexedDB': `${ratio(m.stored, m.reference)}, ${perEvent(m.storedBytes, truth.events)}`,
        reopened: ratio(m.reopened, m.reference),
        'script time a frame, 95%': seconds(m.script),
        'sharp after a gesture, 95%': ratio(m.sharp, m.reference),
        'sharp after a gesture, median': ratio(m.usuallySharp, m.reference),
        'peak memory, all processes': gigabytes(m.memory),
      });
    }));
}
