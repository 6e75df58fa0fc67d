import { inScratchFolder } from '../test/support/open-trace';
import { test, waitForMark } from '../test/window/fixtures';
import { launchElectron } from '../test/window/runtimes';
import { medians, memoryOfTree, timeReference } from './support/measure';
import { gigabytes, perEvent, print, ratio, seconds } from './support/print';
import {
  explore,
  findingsShown,
  markFindings,
  secondsOfWhatIf,
  secondsSinceLaunch,
  secondsTo,
  secondsToEverything,
} from './support/window';
import { chosenWorkloads, withWorkload } from './support/workloads';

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
  const launch = (await secondsSinceLaunch(app, page, 'first-picture')) - picture;
  await findingsShown(page);
  const storedBytes = (await page.evaluate(() => navigator.storage.estimate())).usage;
  const gestures = await explore(page);
  const whatIf = await secondsOfWhatIf(page);
  clearInterval(watch);
  await page.keyboard.press('0');
  await page.waitForTimeout(5000);
  await app.close();

  const again = await launchElectron([anchor], folder, display);
  const restarted = await again.firstWindow();
  await restarted.waitForURL(/index\.html$/, { waitUntil: 'commit' });
  await markFindings(restarted);
  const pictureAfterRestart = await secondsTo(restarted, 'first-picture');
  const afterRestart = await secondsToEverything(restarted);
  const relaunch = (await secondsSinceLaunch(again, restarted, 'first-picture')) - pictureAfterRestart;
  await restarted.keyboard.press('ControlOrMeta+w');
  await restarted.waitForTimeout(3000);
  await markFindings(restarted);
  await again.evaluate(({ app }, path) => app.emit('open-file', { preventDefault() {} }, path), anchor);
  await waitForMark(restarted, 'open', 2);
  const reopened = await secondsToEverything(restarted);
  await again.close();
  const reopening = { reopened, afterRestart, pictureAfterRestart, relaunch };
  return { reference, launch, picture, analysed, stored, storedBytes, whatIf, memory, ...reopening, ...gestures };
}

for (const name of chosenWorkloads) {
  test(`the window on ${name}`, ({ display }) =>
    withWorkload(name, async ({ anchor, truth }) => {
      const m = await medians(() => inScratchFolder((folder) => measure(anchor, folder, display)));
      print(`The window on ${name}: R = ${seconds(m.reference)}`, {
        'first picture': ratio(m.picture, m.reference),
        'first picture, from the launch': ratio(m.launch + m.picture, m.reference),
        'waves and critical path': ratio(m.analysed, m.reference),
        'stored in IndexedDB': `${ratio(m.stored, m.reference)}, ${perEvent(m.storedBytes, truth.events)}`,
        'reopened, with arrows and findings': ratio(m.reopened, m.reference),
        'the same while the app starts': ratio(m.afterRestart, m.reference),
        'the same from the launch': ratio(m.relaunch + m.afterRestart, m.reference),
        'its first picture while the app starts': ratio(m.pictureAfterRestart, m.reference),
        'script time a frame, 95%': seconds(m.script),
        'script time a gesture and its pause, mean': seconds(m.scriptOfGesture),
        'sharp after a gesture, 95%': ratio(m.sharp, m.reference),
        'sharp after a gesture, median': ratio(m.usuallySharp, m.reference),
        'What if, to its first answer': ratio(m.whatIf, m.reference),
        'peak memory, all processes': gigabytes(m.memory),
      });
    }));
}
