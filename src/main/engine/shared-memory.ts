type TypedArray = Uint8Array | Int32Array | Float64Array;

export function sharedCopy<Array extends TypedArray>(array: Array): Array {
  // Not `array.constructor`: a Buffer's is deprecated.
  const Type = (array instanceof Uint8Array ? Uint8Array : array.constructor) as new (
    buffer: SharedArrayBuffer,
  ) => Array;
  const copy = new Type(new SharedArrayBuffer(array.byteLength));
  copy.set(array);
  return copy;
}

/** Below this, cloning an array between threads is cheaper than sharing it. */
const LEAST_SHARED_BYTES = 1 << 14;

export function allocateForThreads(bytes: number): ArrayBufferLike {
  return bytes >= LEAST_SHARED_BYTES ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
}

/** Moves the large typed arrays in plain data to shared memory, so that threads pass it on without copying. */
export function share<Value>(value: Value): Value {
  if (ArrayBuffer.isView(value)) {
    // A small view of a large buffer would be cloned with all of it.
    const isPrivate = !(value.buffer instanceof SharedArrayBuffer);
    return isPrivate && value.buffer.byteLength >= LEAST_SHARED_BYTES
      ? (sharedCopy(value as unknown as TypedArray) as Value)
      : value;
  }
  if (typeof value !== 'object' || value === null) return value;
  const fields = value as Record<string, unknown>;
  for (const key of Object.keys(fields)) if (typeof fields[key] === 'object') fields[key] = share(fields[key]);
  return value;
}
