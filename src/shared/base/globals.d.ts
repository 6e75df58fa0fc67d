// The few web-standard globals that Node, browsers and workers all have. Nothing else is ambient in this folder.
declare class TextDecoder {
  constructor(label?: string, options?: { fatal?: boolean; ignoreBOM?: boolean });
  decode(bytes?: Uint8Array, options?: { stream?: boolean }): string;
}
declare class TextEncoder {
  encode(text: string): Uint8Array;
  encodeInto(text: string, into: Uint8Array): { read: number; written: number };
}
declare function btoa(latin1: string): string;
declare function structuredClone<T>(value: T): T;
