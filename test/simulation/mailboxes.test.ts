import { expect, it } from 'vitest';
import { Mailboxes } from '../../src/shared/simulation/skeleton/mailboxes';
import { NONE } from '../../src/shared/trace/definitions';
import { seededRandom } from '../support/random';

it('gives the oldest message of a communicator and tag, as a plain search does', () => {
  const random = seededRandom(1);
  const mailboxes = new Mailboxes();
  const { sends } = mailboxes.channel(0, 1);
  const waiting = [];
  for (let signal = 0; signal < 20_000; signal++) {
    const [communicator, tag] = [random.below(2), random.below(4)];
    if (random.below(9) < 4) {
      mailboxes.put(sends, communicator, tag, signal, NONE, true);
      waiting.push({ communicator, tag, signal });
      continue;
    }
    const at = waiting.findIndex((each) => each.communicator === communicator && each.tag === tag);
    const end = mailboxes.take(sends, communicator, tag);
    expect(mailboxes.ends.rows.signal[end]).toBe(at < 0 ? undefined : waiting.splice(at, 1)[0].signal);
  }
  expect(mailboxes.unreceived).toBe(waiting.length);
});

it('looks at each message only a few times, however they are taken', () => {
  const count = 2000;
  const mailboxes = new Mailboxes();
  const { sends } = mailboxes.channel(0, 1);
  for (let tag = 0; tag < count; tag++) mailboxes.put(sends, 0, tag, tag, NONE, true);
  const { rows } = mailboxes.ends;
  let looks = 0;
  rows.tag = new Proxy(rows.tag, { get: (tags, end) => ++looks && tags[end] });
  for (let tag = count - 1; tag >= 0; tag--) expect(rows.signal[mailboxes.take(sends, 0, tag)]).toBe(tag);
  expect(looks).toBeLessThan(5 * count);
});
