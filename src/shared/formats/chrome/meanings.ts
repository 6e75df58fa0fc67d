import type { RegionIndex } from '../../trace/definitions';
import type { KernelPattern } from '../../trace/kernel-patterns';
import type { NameId } from '../bytes/names';
import type { UnsortedTrace } from '../sorting/unsorted-trace';
import type { TraceEvent } from './event';
import { kindOfOperation, type PipelineTimeline } from './pipeline-timeline';
import { categoryNamed, isOnlyPyTorchs, meaningOf, type PyTorchMeaning } from './pytorch';

/** What a name means in a category. */
interface Meaning {
  categoryName: NameId;
  region: RegionIndex;
  /** Null in other files than the PyTorch profiler's. */
  pytorch: PyTorchMeaning | null;
  /** Whether it is an operation of a `PipelineTimeline`. */
  isOperation: boolean;
}

/** Learns what the names of one file mean, when each first appears. */
export class Meanings {
  /** Whether the PyTorch profiler wrote the file, as far as it has been read. */
  isPyTorch = false;
  /** By name plus one: the meaning that it had last. */
  private readonly known: (Meaning | undefined)[] = [];

  constructor(
    private readonly run: { unsorted: UnsortedTrace; kernelPatterns?: KernelPattern[] },
    private readonly event: TraceEvent,
    private readonly pipeline: PipelineTimeline,
  ) {}

  ofEvent(): Meaning {
    const known = this.known[this.event.name + 1];
    return known !== undefined && known.categoryName === this.event.category ? known : this.learn();
  }

  private learn(): Meaning {
    const { name, category: categoryName } = this.event;
    const [text, category] = [this.event.text(name).trim(), this.event.text(categoryName)];
    this.isPyTorch ||= isOnlyPyTorchs(category);
    const isKnown = this.isPyTorch || text.startsWith('gloo:');
    const pytorch = isKnown ? meaningOf(text, categoryNamed(category), this.run.kernelPatterns) : null;
    // A program may be called "mpi_allreduce", and only its category tells it from that function.
    const isProgram = text.startsWith('mpi_') && category === 'user';
    const kind = text === category ? kindOfOperation(text) : undefined;
    const operation = kind && this.pipeline.holdsOperation ? kind : undefined;
    const region = this.run.unsorted.region(
      pytorch?.name ?? text,
      isProgram ? { paradigm: 'user', role: 'function' } : (operation ?? pytorch?.declared),
    );
    while (this.known.length <= name + 1) this.known.push(undefined);
    const meaning = { categoryName, region, pytorch, isOperation: operation !== undefined };
    this.known[name + 1] = meaning;
    return meaning;
  }
}
