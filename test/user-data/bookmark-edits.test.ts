import { describe, expect, test } from 'vitest';
import { withEdited, withReceived } from '../../src/shared/user-data/bookmark-edits';

const noted = (note, from = 0) => ({ id: 'a', title: 'Wave', note, seconds: { from, to: 1 } });
const texts = (bookmarks) => bookmarks.map(({ title, note }) => [title, note]);

test.each([
  ['nothing else happened', 'old', 'old', 'o', 'o'],
  ['it was made already', 'new', 'old', 'new', 'new'],
  ['it was made, and more was typed since', 'new and more', 'old', 'new', 'new and more'],
  ['another window wrote meanwhile', 'theirs', 'old', 'mine', 'theirs\n\nmine'],
  ['typing goes on after that', 'theirs\n\nmine', 'mine', 'mind', 'theirs\n\nmind'],
  ['it empties a note that another has rewritten', 'theirs', 'old', '', 'theirs'],
])('a late edit loses no text if %s', (_, stored, before, typed, result) => {
  expect(withEdited([noted(stored)], noted(before), { note: typed })).toEqual([noted(result)]);
});

describe('a corrected view file', () => {
  const received = withReceived([], [noted('rank 4')]);
  const edited = withEdited(received, received[0], { note: 'my doubts' });

  test('replaces what the first one brought', () => {
    expect(withReceived(received, [noted('rank 5', 0.5)])).toMatchObject([noted('rank 5', 0.5)]);
  });

  test('stands beside what the user wrote, once however often it is corrected', () => {
    expect(withReceived(edited, [noted('rank 4')])).toEqual(edited);
    expect(texts(withReceived(withReceived(edited, [noted('rank 5')]), [noted('rank 6')]))).toEqual([
      ['Wave', 'my doubts'],
      ['Wave (from the file)', 'rank 6'],
    ]);
  });

  test('never replaces a note of unknown origin, such as the author’s own', () => {
    expect(texts(withReceived([noted('newer')], [noted('older')]))).toEqual([
      ['Wave', 'newer'],
      ['Wave (from the file)', 'older'],
    ]);
  });
});
