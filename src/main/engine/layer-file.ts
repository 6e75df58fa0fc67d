import { Deserializer, Serializer } from 'node:v8';
import { CheckedReader, writeCheckedFile } from './checked-file';
import { allocateForThreads } from './shared-memory';

// A stored layer is the length of its outline, the outline as V8 serialises it, and then its typed arrays. They go
// straight between the file and shared memory: a second copy of a large layer would set the engine's peak memory.

const arrayTypes = [
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
];
const PIECE_BYTES = 4 << 20;

const bytesOf = (array: ArrayBufferView) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

class OutlineWriter extends Serializer {
  readonly arrays: Uint8Array[] = [];
  declare _setTreatArrayBufferViewsAsHostObjects: (flag: boolean) => void;

  _writeHostObject(array: ArrayBufferView): void {
    this.writeUint32(arrayTypes.findIndex((type) => array instanceof type));
    this.writeDouble(array.byteLength);
    this.arrays.push(bytesOf(array));
  }
}

class OutlineReader extends Deserializer {
  constructor(
    outline: Uint8Array,
    private readonly next: (length: number) => Uint8Array,
  ) {
    super(outline);
  }

  _readHostObject(): ArrayBufferView {
    const Type = arrayTypes[this.readUint32()] as new (buffer: ArrayBufferLike) => ArrayBufferView;
    const bytes = new Uint8Array(allocateForThreads(this.readDouble()));
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      bytes.set(this.next(Math.min(PIECE_BYTES, bytes.length - at)), at);
    return new Type(bytes.buffer);
  }
}

export function storeLayer({ path, result }: { path: string; result: unknown }): void {
  const writer = new OutlineWriter();
  writer._setTreatArrayBufferViewsAsHostObjects(true);
  writer.writeHeader();
  writer.writeValue(result);
  const outline = writer.releaseBuffer();
  writeCheckedFile(path, (store) => {
    for (const bytes of [bytesOf(Float64Array.of(outline.length)), outline, ...writer.arrays]) store.append(bytes);
  });
}

export function loadLayer({ path }: { path: string }): unknown {
  const file = new CheckedReader(path);
  let position = 0;
  const next = (length: number) => {
    position += length;
    return file.read(position - length, length);
  };
  const reader = new OutlineReader(next(new Float64Array(next(8).slice().buffer)[0]).slice(), next);
  reader.readHeader();
  return reader.readValue();
}
