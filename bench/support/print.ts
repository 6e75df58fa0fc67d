const three = (value) => Number(value.toPrecision(3));

export const seconds = (value) => (value < 1 ? `${three(value * 1000)} ms` : `${three(value)} s`);
export const gigabytes = (bytes) => `${three(bytes / 1e9)} GB`;
export const perEvent = (bytes, events) => `${three(bytes / events)} bytes an event`;

/** A time beside a peer's from the same run: "2.1 s = 0.53 R". */
export const ratio = (value, peer, name = 'R') => `${seconds(value)} = ${three(value / peer)} ${name}`;

export function print(title, rows) {
  const width = Math.max(...Object.keys(rows).map((name) => name.length));
  console.log(
    [`\n${title}`, ...Object.entries(rows).map(([name, value]) => `  ${name.padEnd(width)}  ${value}`)].join('\n'),
  );
}
