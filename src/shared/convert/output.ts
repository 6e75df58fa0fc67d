export interface OutputFile {
  /** Takes the bytes at once, so the caller may reuse them. */
  append(bytes: Uint8Array): void;
  close(): void;
}

/** Creates a file, and the folders above it. The path is relative, with "/". */
export type Output = (path: string) => OutputFile;
