import { type Candidate, textOf } from '../format';

export const isSqlite = (head: Uint8Array): boolean => textOf(head.subarray(0, 16)) === 'SQLite format 3\0';

const REPORT_ENDING = /\.(nsys-rep|qdrep)$/i;

/** As one word of a POSIX shell, which also cannot be taken for an option. */
function shellWord(text: string): string {
  const path = text.startsWith('-') ? `./${text}` : text;
  return /^[\w./:@%+,-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

/** Blobs hold the communicators and sizes of NCCL's calls. */
const EXPORT = 'nsys export --type sqlite --include-blobs=true --output';

/** What to do with a GPU profiler's file that cannot be read as it is, or null for any other. */
export function howToExport({ path, entries, head }: Candidate): string | null {
  const ending = entries?.map((name) => REPORT_ENDING.exec(name)?.[0]).find(Boolean);
  if (ending)
    return `${path} holds reports of Nsight Systems, which only that tool can read. Export them, and open the folder again:\n  for report in ${shellWord(path)}/*${ending}; do ${EXPORT} "\${report%.*}.sqlite" "$report"; done`;
  if (entries) return null;
  if (REPORT_ENDING.test(path) || textOf(head).startsWith('NVIDIA Tegra Profiler Report'))
    return `${path} is a report of Nsight Systems, which only that tool can read. Export it, and open the .sqlite file:\n  ${EXPORT} ${shellWord(`${path.replace(REPORT_ENDING, '')}.sqlite`)} ${shellWord(path)}`;
  if (!isSqlite(head)) return null;
  return textOf(head).includes('rocpd_')
    ? `${path} is a rocpd database, which idlewave cannot read; record the run with "rocprofv3 --output-format json".`
    : `${path} is an SQLite database, but it was not exported by Nsight Systems.`;
}
