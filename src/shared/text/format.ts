/** Made on first use: loading the locale's data costs a command a tenth of its time. */
function lazyFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let format: Intl.NumberFormat | undefined;
  return (value) => {
    format ??= new Intl.NumberFormat('en-US', options);
    return format.format(value);
  };
}

const significant = lazyFormat({ maximumSignificantDigits: 3 });
const whole = lazyFormat({ maximumFractionDigits: 0 });

/** Three significant digits, but never fewer than the whole part has. */
export function formatNumber(value: number): string {
  return (Math.abs(value) >= 1000 ? whole : significant)(value);
}

function withUnit(value: number, units: readonly (readonly [size: number, name: string])[]): string {
  // 0.9995 rounds up to 1 at three digits, so it belongs to the larger unit.
  const [size, name] = units.find(([size]) => Math.abs(value) >= size * 0.9995) ?? units[units.length - 1];
  return `${formatNumber(value / size)} ${name}`;
}

export function formatSeconds(seconds: number): string {
  if (seconds === 0) return '0 s';
  return withUnit(seconds, [
    [1, 's'],
    [1e-3, 'ms'],
    [1e-6, 'µs'],
    [1e-9, 'ns'],
  ]);
}

export function formatBytes(bytes: number): string {
  return withUnit(bytes, [
    [2 ** 40, 'TiB'],
    [2 ** 30, 'GiB'],
    [2 ** 20, 'MiB'],
    [2 ** 10, 'KiB'],
    [1, 'B'],
  ]);
}

/** A limit such as the eager one is a matter of single bytes. */
export function formatExactBytes(bytes: number): string {
  const [rounded, exact] = [formatBytes(bytes), `${formatNumber(bytes)} B`];
  return rounded === exact ? exact : `${rounded} (${exact})`;
}

export function formatShare(share: number): string {
  return share > 0 && share < 1e-4 ? '<0.01%' : `${formatNumber(share * 100)}%`;
}

/** Two digits, for estimates. */
export function formatRoughShare(share: number): string {
  return formatShare(Number(share.toPrecision(2)));
}

/** "1 rank", "1,024 ranks". */
export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${whole(count)} ${count === 1 ? singular : plural}`;
}

/** "a, b and c". */
export function listOf(items: string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}
