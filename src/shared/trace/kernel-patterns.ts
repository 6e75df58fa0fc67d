import { InputError } from '../base/input-error';
import type { CollectiveOperation } from './tables';

/** What a communication kernel does. Some libraries run every operation in one kernel, whose name then tells nothing. */
export type KernelOperation = CollectiveOperation | 'send' | 'receive' | 'unknown';

/** Kernels whose names match it communicate with other ranks. */
export interface KernelPattern {
  library: string;
  name: RegExp;
  /** If missing, it is looked for in the kernel's name. */
  operation?: KernelOperation;
}

/** The first that matches decides. A bare "reduce", "gather" or "scatter" would match many kernels that only compute. */
const builtInPatterns: KernelPattern[] = [
  { library: 'MSCCL', name: /msccl/i },
  { library: 'NCCL', name: /[nr]ccl/i },
  { library: 'DeepEP', name: /(deep_ep|::ep)::(inter|intra)node(?!\w*::get_dispatch_layout)/, operation: 'alltoall' },
  { library: 'Symmetric memory', name: /multimem_all_|(one|two)_shot_all_reduce/ },
  { library: 'vLLM', name: /cross_device_reduce|quickreduce::/, operation: 'allreduce' },
  { library: 'TensorRT-LLM', name: /(one|two)shotAllReduce/i, operation: 'allreduce' },
  { library: 'XLA', name: /RaggedAllToAllKernel/, operation: 'alltoall' },
];

/** In lower case and without separators. Longer names come before those that they contain. */
const operationWords: [word: RegExp, operation: KernelOperation][] = [
  [/reducescatter/, 'reduceScatter'],
  [/allreduce/, 'allreduce'],
  [/allgather/, 'allgather'],
  // An all-to-all runs as a kernel of sends and receives.
  [/alltoall|sendrecv/, 'alltoall'],
  [/broadcast|bcast/, 'bcast'],
  [/barrier/, 'barrier'],
  [/reduce/, 'reduce'],
  [/gather/, 'gather'],
  [/scatter/, 'scatter'],
  [/send/, 'send'],
  [/recv|receive/, 'receive'],
];

/** The operation in a name such as "ncclDevKernel_AllReduce_Sum_f32", "gloo:all_reduce" or "_allgather_base". */
export function operationIn(name: string): KernelOperation {
  const letters = name.toLowerCase().replace(/[_-]/g, '');
  return operationWords.find(([word]) => word.test(letters))?.[1] ?? 'unknown';
}

export interface Communicating {
  library: string;
  operation: KernelOperation;
}

/** Null for a kernel that does not communicate. A user's patterns come before the built-in ones. */
export function communicationOfKernel(kernel: string, usersPatterns: KernelPattern[] = []): Communicating | null {
  const pattern = [...usersPatterns, ...builtInPatterns].find(({ name }) => name.test(kernel));
  return pattern ? { library: pattern.library, operation: pattern.operation ?? operationIn(kernel) } : null;
}

/** ROCm does some copies in kernels. */
export const isCopyKernel = (kernel: string): boolean => /^__amd_rocclr_(copy|fill)Buffer/.test(kernel);

/** Each line holds an operation, or "unknown", and then a part of the kernels' names. `file` is for messages. */
export function parseKernelPatterns(text: string, file: string): KernelPattern[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const [, word, part] = /^([^#\s]\S*)\s*(.*)$/.exec(line.trim()) ?? [];
    if (word === undefined) return [];
    const operation = operationIn(word);
    if (!part || (operation === 'unknown' && word.toLowerCase() !== 'unknown'))
      throw new InputError(
        `Line ${index + 1} of ${file} must hold an operation and then a part of a kernel's name, as in "allreduce my_ring_kernel".`,
      );
    return { library: part, name: new RegExp(part.replace(/[^\w\s]/g, '\\$&'), 'i'), operation };
  });
}
