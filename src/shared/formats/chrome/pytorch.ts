import type { Region } from '../../trace/definitions';
import { isStep, kindOfKernel, STEP_FUNCTION } from '../../trace/devices';
import {
  type Communicating,
  communicationOfKernel,
  type KernelPattern,
  operationIn,
} from '../../trace/kernel-patterns';
import { mayLaunchOrWait } from '../gpu/device-links';

/** What the PyTorch profiler means by a category. */
export type Category =
  | 'other'
  | 'operator'
  | 'annotation'
  | 'runtimeCall'
  | 'kernel'
  | 'transfer'
  /** The device's copy of an annotation. */
  | 'deviceAnnotation'
  | 'syncRecord'
  /** What the profiler itself costs, and the span of its recording. */
  | 'overhead'
  | 'span'
  /** Flows from a launch to its kernel, and from an operator to its backward one. */
  | 'launchFlow'
  | 'gradientFlow';

/** The capitalised names and "async" are those of 2021. */
const namesOfCategories: Partial<Record<Category, string[]>> = {
  operator: ['cpu_op', 'Operator'],
  annotation: ['user_annotation'],
  runtimeCall: ['cuda_runtime', 'cuda_driver', 'Runtime'],
  kernel: ['kernel', 'Kernel'],
  transfer: ['gpu_memcpy', 'gpu_memset', 'Memcpy', 'Memset'],
  deviceAnnotation: ['gpu_user_annotation'],
  syncRecord: ['cuda_sync'],
  overhead: ['overhead'],
  span: ['Trace'],
  launchFlow: ['ac2g', 'async_cpu_to_gpu', 'async'],
  gradientFlow: ['fwdbwd', 'forward_backward'],
};

const categories = new Map(
  Object.entries(namesOfCategories).flatMap(([category, names]) => names.map((name) => [name, category as Category])),
);

export const categoryNamed = (name: string): Category => categories.get(name) ?? 'other';

/** The keys that name the profiler may follow the events, so the first of these categories must do. */
export const isOnlyPyTorchs = (category: string): boolean =>
  /^(cpu_op|(gpu_)?user_annotation|python_function|cuda_(runtime|driver)|gpu_mem(cpy|set))$/.test(category);

/** What a name means in a category. */
export interface PyTorchMeaning {
  category: Category;
  /** The name of its function, and what that is if the name alone does not tell. */
  name: string;
  declared?: Pick<Region, 'paradigm' | 'role'>;
  step?: number;
  communication?: Communicating;
  /** Whether its correlation id can matter. Most calls into the runtime only ask for something. */
  isCorrelated?: boolean;
}

export function meaningOf(name: string, category: Category, kernelPatterns?: KernelPattern[]): PyTorchMeaning {
  if (category === 'kernel') {
    const communication = communicationOfKernel(name, kernelPatterns) ?? undefined;
    return { category, name, declared: kindOfKernel(name, kernelPatterns), communication, isCorrelated: true };
  }
  if (category === 'transfer')
    return { category, name, declared: { paradigm: 'gpu', role: 'transfer' }, isCorrelated: true };
  if (category === 'runtimeCall') return { category, name, isCorrelated: mayLaunchOrWait(name) };
  if (category === 'overhead') return { category, name, declared: { paradigm: 'measurement', role: 'management' } };
  if (isStep({ name }))
    return {
      category,
      name: STEP_FUNCTION,
      declared: { paradigm: 'user', role: 'annotation' },
      step: Number(name.split('#')[1]),
    };
  if (name.startsWith('gloo:') && category !== 'deviceAnnotation') {
    const operation = operationIn(name);
    const role = operation === 'send' || operation === 'receive' ? operation : 'collective';
    return { category, name, declared: { paradigm: 'ccl', role }, communication: { library: 'Gloo', operation } };
  }
  if (category === 'operator') return { category, name, declared: { paradigm: 'user', role: 'operator' } };
  const isRange = category === 'annotation' || category === 'deviceAnnotation';
  return { category, name, declared: isRange ? { paradigm: 'user', role: 'annotation' } : undefined };
}
