import { expect } from '@playwright/test';
import { seededRandom } from '../../test/support/random';
import { openPanel } from '../../test/window/workbench-steps';
import { quantile } from './measure';

const GESTURES = 20;
const NOTCHES = 4;

/** Seconds from the latest `idlewave:open` to another of the window's marks. */
export async function secondsTo(page, mark) {
  const elapsed = await page.waitForFunction(
    (name) => {
      const [open, end] = ['open', name].map((each) => performance.getEntriesByName(`idlewave:${each}`).at(-1));
      return end?.startTime > open?.startTime && end.startTime - open.startTime;
    },
    mark,
    { polling: 250, timeout: 0 },
  );
  return (await elapsed.jsonValue()) / 1000;
}

/** Seconds from the start of the app's process to a mark. The engine begins on a trace before the window asks for it. */
export async function secondsSinceLaunch(app, page, mark) {
  const started = await app.evaluate(() => Date.now() - 1000 * process.uptime());
  const marked = await page.evaluate(
    (name) => performance.timeOrigin + performance.getEntriesByName(`idlewave:${name}`)[0].startTime,
    mark,
  );
  return (marked - started) / 1000;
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
export async function explore(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const scriptSeconds = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ScriptDuration').value;
  const random = seededRandom(1);
  const [script, sharp] = [[], []];
  const scriptAtStart = await scriptSeconds();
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
  // With the pauses, in which the panels follow the view.
  const scriptOfGesture = ((await scriptSeconds()) - scriptAtStart) / GESTURES;
  return {
    script: quantile(script, 0.94),
    scriptOfGesture,
    sharp: quantile(sharp, 0.94),
    usuallySharp: quantile(sharp, 0.5),
  };
}

/** Sets the mark `findings` when the first of them is in the page. Call it as early as possible, since it can only be late. */
export const markFindings = (page) =>
  page.evaluate(() => {
    const look = () => {
      if (!document.querySelector('.finding')) return;
      performance.mark('idlewave:findings');
      observer.disconnect();
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { childList: true, subtree: true });
    look();
  });

/** Seconds until the picture lacks nothing, its arrows included, and the findings are shown. */
export const secondsToEverything = async (page) =>
  Math.max(await secondsTo(page, 'analysed'), await secondsTo(page, 'findings'));

/** The findings come last, after the delay costs. */
export const findingsShown = (page) => page.locator('.finding').first().waitFor({ timeout: 600_000 });

export const answered = (panel) =>
  expect(panel.locator('.loading, [aria-busy=true]')).toHaveCount(0, { timeout: 120_000 });

/** Seconds until What if has predicted the run with one function scaled. */
export async function secondsOfWhatIf(page) {
  const start = performance.now();
  const panel = await openPanel(page, 'What if');
  await panel.getByLabel('Scale function').selectOption({ label: 'compute' }, { timeout: 600_000 });
  await panel.locator('.prediction[aria-busy=false] .good').waitFor({ timeout: 600_000 });
  const seconds = (performance.now() - start) / 1000;
  // The layout is kept, and a reopened trace is timed up to its findings.
  await openPanel(page, 'Findings');
  return seconds;
}
