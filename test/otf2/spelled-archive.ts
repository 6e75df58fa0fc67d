import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const WITHOUT_LENGTH = [12, 13, 16, 17, 20, 21, 24, 28, 29, 30];

/** Spells OTF2 files byte by byte in either order, sharing no code with the product. */
export function speller(order) {
  const fixed = (value, size) => {
    const bytes = Array.from({ length: size }, (_, at) =>
      Number((BigInt.asUintN(64, BigInt(value)) >> BigInt(8 * at)) & 255n),
    );
    return order === 'little' ? bytes : bytes.reverse();
  };
  /** A compressed integer. Null is "undefined". */
  const c = (value) => {
    if (value === null) return [255];
    const size = value === 0 ? 0 : Math.ceil(BigInt.asUintN(64, BigInt(value)).toString(16).length / 2);
    return [size, ...fixed(value, size)];
  };
  const text = (value) => [...Buffer.from(value), 0];
  const doubleBits = (value) => new BigUint64Array(Float64Array.of(value).buffer)[0];
  const framed = (id, body) => [id, body.length, ...body];
  const header = [3, order === 'little' ? 0x42 : 0x23];
  const file = (records, events = 0) =>
    Buffer.from([...header, ...fixed(1, 8), ...fixed(events, 8), ...records.flat(), 2, 1]);

  function write(folder, { definitions, locations, substrate = 1, compression = 1, markers = null }) {
    const chunk = fixed(1 << 20, 8);
    const counts = [...fixed(Object.keys(locations).length, 8), ...fixed(definitions.length, 8)];
    const anchor = [...header, ...text('OTF2'), 3, 2, 3, 0, 2, ...chunk, ...chunk, substrate, compression, ...counts];
    mkdirSync(join(folder, 'run'));
    writeFileSync(join(folder, 'run.otf2'), Buffer.from([...anchor, 0, 0, 0, ...new Array(20).fill(0), 2, 1, 0]));
    writeFileSync(join(folder, 'run.def'), file(definitions));
    if (markers) writeFileSync(join(folder, 'run.marker'), file(markers));
    for (const [id, { events, local = [] }] of Object.entries(locations)) {
      writeFileSync(join(folder, `run/${id}.evt`), file(events, events.filter(([first]) => first > 6).length));
      writeFileSync(join(folder, `run/${id}.def`), file(local));
    }
    return join(folder, 'run.otf2');
  }

  return {
    c,
    fixed,
    text,
    doubleBits,
    write,
    define: (id, ...fields) => framed(id, fields.flat()),
    at: (time) => [5, ...fixed(time, 8)],
    event: (id, ...fields) => (WITHOUT_LENGTH.includes(id) ? [id, ...fields.flat()] : framed(id, fields.flat())),
  };
}
