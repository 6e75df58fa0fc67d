const BYTES_PER_FIELD = 16;

/** About how much room a chunk or an answer takes. */
export function byteSizeOf(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength + BYTES_PER_FIELD;
  if (typeof value !== 'object' || value === null) return BYTES_PER_FIELD;
  return Object.values(value).reduce((sum: number, field) => sum + byteSizeOf(field), BYTES_PER_FIELD);
}

/** Catches a record that was cut short or altered. */
export function checksumOf(value: Uint8Array): number {
  const view = new DataView(value.buffer, value.byteOffset, value.length);
  let [sum, at] = [value.length, 0];
  for (; at + 4 <= value.length; at += 4) sum = (Math.imul(sum, 31) + view.getInt32(at, true)) | 0;
  for (; at < value.length; at++) sum = (Math.imul(sum, 31) + value[at]) | 0;
  return sum;
}
