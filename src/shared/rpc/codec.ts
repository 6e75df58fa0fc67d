import { Encoder } from 'cbor-x';

// Maps are tagged, so they stay apart from plain objects. Copies are aligned and do not pin the whole message.
const cbor = new Encoder({ useRecords: false, mapsAsObjects: true, tagUint8Array: false, copyBuffers: true });

/**
 * Both transports carry these bytes. A MessagePort could clone values itself, but it refuses shared memory and sends
 * the whole buffer behind a view.
 */
export function encode(value: unknown): Uint8Array<ArrayBuffer> {
  return new Uint8Array(cbor.encode(value));
}

export function decode(bytes: Uint8Array): unknown {
  return cbor.decode(bytes);
}
