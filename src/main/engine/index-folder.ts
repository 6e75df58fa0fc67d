import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import type { ReadableStore } from '../../shared/index/directory';
import { INDEX_VERSION, type Manifest } from '../../shared/index/manifest';
import { CheckedReader, writeCheckedFile } from './checked-file';

/** Where an index's files are. It crosses threads with every job. */
export interface IndexFolder {
  path: string;
  /** Written by this process, so it needs no checking. */
  trusted: boolean;
  /** By block: those that are in shared memory, because the disk refused them. */
  held: Record<number, Uint8Array>;
}

const MANIFEST = 'idlewave-manifest';

export const manifestPath = (folder: string) => join(folder, MANIFEST);
export const blockPath = (folder: string, block: number) => join(folder, `block-${block}`);
export const isIndexFolder = (folder: string) => existsSync(manifestPath(folder));
/** Names what an index was made from, so that a second launch can tell that nothing is left to do. */
export const SOURCE_ID = 'source-id';
/** Whole, or left unfinished by a killed process. */
export const isLayerFile = (name: string) => /^layer-[0-9a-f]{40}(\.[\w-]+\.part)?$/.test(name);
export const isIndexFile = (name: string) =>
  name === MANIFEST || name === SOURCE_ID || /^block-\d+$/.test(name) || isLayerFile(name);

export function storeOf(folder: IndexFolder, block: number): ReadableStore {
  const held = folder.held[block];
  if (held) return { read: (offset, length) => held.slice(offset, offset + length) };
  return new CheckedReader(blockPath(folder.path, block), folder.trusted);
}

/** JSON, so that any later Node can read it. */
export function encodeManifest(manifest: Manifest): Uint8Array {
  const communicators = manifest.definitions.communicators.map(({ members, remoteMembers, ...rest }) => ({
    ...rest,
    members: [...members],
    remoteMembers: remoteMembers && [...remoteMembers],
  }));
  return new TextEncoder().encode(
    JSON.stringify({ ...manifest, definitions: { ...manifest.definitions, communicators } }),
  );
}

export function decodeManifest(bytes: Uint8Array): Manifest {
  const manifest: Manifest = JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString());
  if (manifest.version !== INDEX_VERSION) {
    throw new InputError(
      'This index was written by another version of idlewave; run "idlewave index" on the trace again.',
    );
  }
  for (const communicator of manifest.definitions.communicators) {
    communicator.members = Int32Array.from(communicator.members);
    if (communicator.remoteMembers) communicator.remoteMembers = Int32Array.from(communicator.remoteMembers);
  }
  return manifest;
}

export function writeManifest(folder: string, bytes: Uint8Array): void {
  writeCheckedFile(manifestPath(folder), (store) => store.append(bytes));
}

export function readManifest(folder: string): Uint8Array {
  return new CheckedReader(manifestPath(folder)).readAll();
}
