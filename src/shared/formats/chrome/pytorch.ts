import type { Region } from '../../trace/definitions';

/** What the PyTorch profiler means by a category. */
export type Category = 'other' | 'kernel' | 'transfer' | 'annotation' | 'span';

const categories = new Map<string, Category>([
  ['kernel', 'kernel'],
  ['Kernel', 'kernel'],
  ['gpu_memcpy', 'transfer'],
  ['gpu_memset', 'transfer'],
  ['Memcpy', 'transfer'],
  ['Memset', 'transfer'],
  ['gpu_user_annotation', 'annotation'],
  ['cuda_sync', 'annotation'],
  ['Trace', 'span'],
]);

export const categoryNamed = (name: string): Category => categories.get(name) ?? 'other';

/** The operation that an NCCL kernel or a Gloo call has in its name. */
export function communicationIn(name: string, category: Category): string | undefined {
  return (category === 'kernel' ? /^[nr]ccl(?:Dev)?Kernel_?([A-Za-z]*)/ : /^gloo:(\w+)/).exec(name)?.[1];
}

export function declaredBy(name: string, category: Category): Pick<Region, 'paradigm' | 'role'> | undefined {
  if (communicationIn(name, category) !== undefined)
    return { paradigm: category === 'kernel' ? 'gpu' : 'mpi', role: 'collective' };
  return category === 'kernel' || category === 'transfer' ? { paradigm: 'gpu', role: category } : undefined;
}
