import { Block } from '../index/block';
import type { ChunkKey, SummaryAddress } from '../index/chunk-key';
import { type BlockInfo, extentOf, type Outline, type SkimInfo } from '../index/manifest';
import type { QueryName, QueryParameters, QueryResult } from '../query/registry/queries';
import type { Question } from '../query/timeline/question';
import { GrowingCallTree } from '../trace/call-tree';

/** The queries, and the one task, that a scene may ask. */
export type DrawingWork = QueryName | 'twinShares';

/** Something that a scene is made of: a chunk of the index, a tile of shares, or the answer to another query. */
export type Need = { kind: 'chunk'; chunk: ChunkKey } | (Question & { query: DrawingWork });

export const keyOfNeed = (need: Need): string => JSON.stringify(need);

export const chunkNeed = (chunk: ChunkKey): Need => ({ kind: 'chunk', chunk });

/** What is at hand of a trace. Nothing here waits: drawing takes what there is, and lists what it lacks. */
export class SceneSource {
  /** Those that are indexed so far. */
  readonly blocks: (BlockInfo | undefined)[] = [];
  /** Those that were skimmed before that. */
  readonly skims: (SkimInfo | undefined)[] = [];
  extent = extentOf([]);
  /** The last answer that was drawn for each query. */
  lastAnswers = new Map<QueryName, unknown>();
  private isIndexed = false;
  private readonly tree = new GrowingCallTree();
  private readonly directories: Block[] = [];

  constructor(
    readonly outline: Pick<Outline, 'definitions' | 'plans'>,
    /** Undefined if it is not loaded, and null if it cannot be had. */
    readonly peek: (need: Need) => unknown,
  ) {}

  addBlocks(blocks: BlockInfo[], firstIndex = 0): void {
    for (const [offset, block] of blocks.entries()) this.blocks[firstIndex + offset] = block;
    const indexed = this.blocks.filter((block) => block !== undefined);
    this.extent = extentOf(indexed);
    this.isIndexed = indexed.length === this.outline.plans.length;
  }

  get isSkimmed(): boolean {
    return this.outline.plans.every((_, block) => this.skims[block]);
  }

  /** Loading tiles anew takes time from indexing, so until that ends a skim serves wherever it is sharp enough. */
  summaryNeed = ({ block, level, x }: SummaryAddress): Need => {
    const skim = this.isIndexed ? undefined : this.skims[block];
    const usesSkim = skim && (level >= skim.level || !this.blocks[block]);
    return chunkNeed({ kind: usesSkim ? 'skim' : 'summary', block, level, x });
  };

  /** The skim's tile, if it is at hand, to stand in for a summary tile that is on its way. */
  peekSkim(need: Need): unknown {
    if (need.kind !== 'chunk' || need.chunk.kind !== 'summary' || !this.skims[need.chunk.block]) return undefined;
    return this.peek(chunkNeed({ ...need.chunk, kind: 'skim' }));
  }

  /** Decodes a block's directory once. */
  directory(block: number, bytes: Uint8Array): Block {
    this.directories[block] ??= new Block(this.outline.plans[block], bytes, this.tree);
    return this.directories[block];
  }
}

/** Reads a source for one scene. Load what is `missing` and plan again, until nothing is. */
export class Lookup {
  readonly missing = new Map<string, Need>();

  constructor(readonly source: SceneSource) {}

  want(need: Need): unknown {
    const value = this.source.peek(need);
    if (value === undefined) this.missing.set(keyOfNeed(need), need);
    return value;
  }

  chunk(chunk: ChunkKey): Uint8Array | undefined {
    return (this.want(chunkNeed(chunk)) as Uint8Array | null) ?? undefined;
  }

  directory(block: number): Block | undefined {
    const bytes = this.chunk({ kind: 'directory', block });
    return bytes && this.source.directory(block, bytes);
  }

  answer<Name extends QueryName>(query: Name, parameters: QueryParameters<Name>): QueryResult<Name> | undefined {
    return (this.want({ kind: 'answer', query, parameters }) as QueryResult<Name> | null) ?? undefined;
  }

  /** For answers in times and locations, which stay true when the view moves: the last one stands in for the next. */
  latestAnswer<Name extends QueryName>(query: Name, parameters: QueryParameters<Name>): QueryResult<Name> | undefined {
    const answer = this.want({ kind: 'answer', query, parameters });
    if (answer !== undefined) this.source.lastAnswers.set(query, answer);
    return (this.source.lastAnswers.get(query) as QueryResult<Name> | null) ?? undefined;
  }
}
