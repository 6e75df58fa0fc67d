/** Numbers and words at which parsers tend to go wrong. */
const words = [
  '-1',
  '0',
  '1e308',
  '99999999999999999999',
  '4294967296',
  'NaN',
  '"',
  '\\',
  '{',
  '}',
  '[',
  ']',
  ':',
  ',',
  '\n',
  '\0',
  '%',
].map((word) => Buffer.from(word));
const patterns = [
  [0xff],
  [0xff, 0xff, 0xff, 0x7f],
  Array(9).fill(0xff),
  [0, 0, 0, 0],
  [0x80],
  [8, ...Array(8).fill(0x7f)],
].map((bytes) => Buffer.from(bytes));

const pick = (random, items) => items[random.below(items.length)];
const replaced = (bytes, from, to, others) => Buffer.concat([bytes.subarray(0, from), others, bytes.subarray(to)]);

function endOfNumber(bytes, at) {
  while (bytes[at] >= 48 && bytes[at] <= 57) at++;
  return at;
}

const mutations = [
  (bytes, at, random) => replaced(bytes, at, at + 1, Buffer.of(bytes[at] ^ (1 << random.below(8)))),
  (bytes, at, random) => replaced(bytes, at, at + 1, Buffer.of(random.below(256))),
  (bytes, at, random) => replaced(bytes, at, at + 1, Buffer.of(48 + random.below(10))),
  (bytes, at, random) => replaced(bytes, at, endOfNumber(bytes, at), pick(random, words)),
  (bytes, at, random) => {
    const pattern = pick(random, patterns);
    return replaced(bytes, at, at + pattern.length, pattern);
  },
  (bytes, at, random) => replaced(bytes, at, at + 1 + random.below(200), Buffer.of()),
  (bytes, at, random) =>
    replaced(bytes, at, at, bytes.subarray(random.below(bytes.length)).subarray(0, random.below(300))),
  (bytes, at, random) => (random() < 0.3 ? bytes.subarray(0, at) : bytes),
];

/** A copy with a few changes, of which some fall in the first bytes, where headers are. */
export function mutated(bytes, random) {
  let result = bytes;
  for (let count = 2 ** random.below(4); count > 0; count--)
    result = pick(random, mutations)(
      result,
      random.below(random() < 0.1 ? Math.min(200, result.length) : result.length),
      random,
    );
  return result;
}
